/** Moving among the dots by key. */

import type { Point } from "../messages";
import type { Dots } from "./dots";

export const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const KEY_HELP =
  "Arrow keys move to the nearest dot; Page Down and Page Up visit every dot from left to right, and Home " +
  "and End go to the ends. Enter selects, with Shift to add or Alt to remove. Shift with a move stretches a " +
  "box, which Enter selects. Escape clears, and Control Z undoes. Plus, minus and zero zoom.";

/** The nearest dot that lies in a direction, in view or not, favouring those straight ahead. */
function dotToward(dots: Dots, from: number, [dx, dy]: Point): number {
  let [best, least] = [from, Infinity];
  for (let i = 0; i < dots.x.length; i++) {
    const across = dots.x[i] - dots.x[from];
    const down = dots.y[i] - dots.y[from];
    const ahead = across * dx + down * dy;
    const cost = ahead + 2 * Math.abs(across * dy - down * dx);
    if (ahead > 0 && cost < least) [best, least] = [i, cost];
  }
  return best;
}

/** The dot that a key moves to: null if none is in view, undefined if the key is not a move. */
export function dotAfter(key: string, dots: Dots, from: number | null): number | null | undefined {
  if (key in ARROWS) return from === null ? (dots.visible[0] ?? null) : dotToward(dots, from, ARROWS[key]);
  const step = { PageDown: 1, PageUp: -1, Home: -Infinity, End: Infinity }[key];
  if (!step) return undefined;
  const order = dots.visible.toSorted((a, b) => dots.x[a] - dots.x[b] || dots.y[b] - dots.y[a]);
  const at = from === null ? -1 : order.indexOf(from);
  return order[Math.max(0, Math.min(order.length - 1, at + step))] ?? null;
}
