/** What a plot must say where its picture alone would mislead. */

import type { ColorScale } from "../colors";
import type { Marks, Surface } from "../decode";
import { formatCount, formatPercent } from "../format";
import type { Extent } from "../messages";
import { Button } from "../ui";
import { type Pen, TEXT_SIZE, wrapped } from "./renderer";

export interface Caution {
  text: string;
  remedy?: { label: string; apply(): void };
}

export const DEFAULT_SURFACE = { kernel: "paper", smoothing: "auto" } as const;

export const isDefaultSurface = (view: { kernel: string; smoothing: number | string }) =>
  view.kernel === DEFAULT_SURFACE.kernel && view.smoothing === DEFAULT_SURFACE.smoothing;

export function surfaceCaution(surface: Surface | null, remedy: Caution["remedy"]): Caution[] {
  if (!surface?.stray) return [];
  const share = formatPercent(surface.stray, 0);
  return [{ text: `${share} of this surface is far in colour from the models near it.`, remedy }];
}

export function rangeCaution(scale: ColorScale, reset: () => void): Caution[] {
  const [[least, greatest], [low, high]] = [scale.dataRange, scale.domain];
  if (scale.categories || least > greatest || (greatest >= low && least <= high)) return [];
  const text = `Every model shown is ${greatest < low ? "below" : "above"} the colour range.`;
  return [{ text, remedy: { label: "Reset the range", apply: reset } }];
}

/** How many models lie in a part of the plot. */
export function modelsWithin(marks: Marks, [x0, x1, y0, y1]: Extent): number {
  let count = 0;
  for (let i = 0; i < marks.length; i++) {
    if (marks.x[i] >= x0 && marks.x[i] <= x1 && marks.y[i] >= y0 && marks.y[i] <= y1) count += marks.count[i];
  }
  return count;
}

/** Counterclockwise from the right. */
const ARROWS = ["→", "↗", "↑", "↖", "←", "↙", "↓", "↘"];

/** For a view that holds none of the models. Its arrow points to the nearest. */
export function emptyViewCaution(marks: Marks, total: number, view: Extent, reset: () => void): Caution {
  const [x0, x1, y0, y1] = view;
  let [across, up] = [Infinity, Infinity];
  for (let i = 0; i < marks.length; i++) {
    const [dx, dy] = [(marks.x[i] - x0) / (x1 - x0) - 0.5, (marks.y[i] - y0) / (y1 - y0) - 0.5];
    if (Math.hypot(dx, dy) < Math.hypot(across, up)) [across, up] = [dx, dy];
  }
  const arrow = ARROWS.at(Math.round((4 * Math.atan2(up, across)) / Math.PI));
  const subject = total === 1 ? "The one model shown is" : `All ${formatCount(total)} models shown are`;
  return { text: `${subject} outside this view ${arrow}`, remedy: { label: "Zoom to fit", apply: reset } };
}

export const CautionLine = ({ text, remedy }: Caution) => (
  <p class="vw-caution">
    {text}{" "}
    {remedy && (
      <Button kind="link" onClick={remedy.apply}>
        {remedy.label}
      </Button>
    )}
  </p>
);

const [LINE, MARGIN] = [17, 14];

/** For a saved picture, in the room above the plot. */
export function drawCautions(pen: Pen, cautions: Caution[]) {
  const lines = cautions.flatMap(({ text }) => wrapped(pen, text, pen.frame.width - 2 * MARGIN, TEXT_SIZE));
  for (const [i, text] of lines.entries()) {
    pen.text(text, MARGIN, MARGIN + LINE * (i + 0.5), { color: pen.palette.danger });
  }
}
