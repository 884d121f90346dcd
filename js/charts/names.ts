/** Places the names of categories along an axis. They are wrapped or slanted before any is cut short. */

import { CHARACTER_WIDTH, fitted, type Tick } from "./axis";

export const LINE_HEIGHT = 12;
const MOST_LINES = 3;
const SHORT = 15 * CHARACTER_WIDTH;
const LONGEST = 34 * CHARACTER_WIDTH;
const LEAST_SLANT = Math.PI / 5;

export interface Name {
  at: number;
  lines: string[];
}

/** Lines of whole words, or null where the text does not fit that many lines of this width. */
function wrapped(text: string, width: number, most: number): string[] | null {
  const fits = (line: string) => line.trimEnd().length * CHARACTER_WIDTH <= width;
  const lines: string[] = [];
  for (const word of text.split(/(?<=[ _/]|\p{L}-)/u)) {
    if (lines.length && fits(lines.at(-1) + word)) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.length <= most && lines.every(fits) ? lines.map((line) => line.trimEnd()) : null;
}

/** Every name if each has a line's height to itself, or else every second or third, and so on. */
function spaced(ticks: Tick[], slot: number): Tick[] {
  return ticks.filter((_, i) => i % Math.ceil((LINE_HEIGHT - 1) / slot) === 0);
}

const widthOf = (lines: string[]) => CHARACTER_WIDTH * Math.max(0, ...lines.map((line) => line.length));

/** Names under a frame of this width, which may reach `left` pixels beyond it. `slant` is in degrees. */
export function namesAcross(ticks: Tick[], width: number, left: number) {
  const slot = width / ticks.length;
  const level = ticks.map(({ at, text }) => ({ at, lines: wrapped(text, slot - 4, MOST_LINES) }));
  if (level.every((name): name is Name => name.lines !== null)) {
    const height = LINE_HEIGHT * Math.max(1, ...level.map(({ lines }) => lines.length));
    return { names: level, slant: 0, height };
  }
  const most = slot >= 2 * LINE_HEIGHT + 6 ? 2 : 1;
  const names = spaced(ticks, slot).map(({ at, text }) => ({
    at,
    lines: wrapped(text, SHORT, most) ?? wrapped(text, LONGEST, most) ?? [fitted(text, LONGEST)],
  }));
  const thickness = LINE_HEIGHT * Math.max(...names.map(({ lines }) => lines.length)) + 4 * (most - 1);
  // Steep enough that no name touches the next, or runs off the left edge.
  const angle = Math.max(
    LEAST_SLANT,
    Math.asin(Math.min(1, (thickness * names.length) / width)),
    ...names.map(({ at, lines }) => Math.acos(Math.min(1, (left + at - 4) / widthOf(lines)))),
  );
  const height = Math.sin(angle) * widthOf(names.flatMap(({ lines }) => lines)) + thickness / 2;
  return { names, slant: (angle * 180) / Math.PI, height: Math.ceil(height) };
}

/** Names beside a frame of this height, each at most `room` pixels wide. */
export function namesUp(ticks: Tick[], height: number, room: number): Name[] {
  const slot = height / ticks.length;
  const most = Math.min(MOST_LINES, Math.floor(slot / LINE_HEIGHT));
  return spaced(ticks, slot).map(({ at, text }) => ({
    at,
    lines: wrapped(text, room, most) ?? [fitted(text, room)],
  }));
}
