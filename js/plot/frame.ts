/** Where things go: the plot's box, its scales and its ticks, in CSS pixels. */

import { range } from "d3-array";
import { type ScaleLinear, scaleLinear } from "d3-scale";
import type { Marks } from "../decode";
import { formatNumber, shorten } from "../format";
import type { AxisData, Extent } from "../messages";

export interface Tick {
  value: number;
  text: string;
}

export interface Frame {
  width: number;
  height: number;
  left: number;
  right: number;
  top: number;
  bottom: number;
  extent: Extent;
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
  xTicks: Tick[];
  yTicks: Tick[];
}

export const CHAR_WIDTH = 7;

const widest = (ticks: Tick[]) => Math.max(0, ...ticks.map((tick) => tick.text.length)) * CHAR_WIDTH;

export function ticksOf(low: number, high: number, count: number, whole = false): Tick[] {
  const scale = scaleLinear().domain([low, high]);
  let wanted = Math.max(2, whole ? Math.min(count, high - low) : count);
  // One tick alone is no scale.
  if (!whole && scale.ticks(wanted).length < 2) wanted *= 2;
  const size = Math.max(Math.abs(low), Math.abs(high));
  const text = scale.tickFormat(wanted, size >= 1e7 || size < 1e-4 ? "~e" : ",f");
  const values = scale.ticks(wanted).filter((value) => !whole || Number.isInteger(value));
  return values.map((value) => ({ value, text: whole || value === 0 ? formatNumber(value) : text(value) }));
}

function axisTicks({ categories }: AxisData, values: Float64Array, low: number, high: number, count: number) {
  if (!categories) return ticksOf(low, high, count, values.length > 0 && values.every(Number.isInteger));
  const step = Math.ceil((high - low) / (2 * count));
  return range(Math.max(0, Math.ceil(low)), Math.min(categories.length, high), step).map((value) => ({
    value,
    text: shorten(categories[value], 14),
  }));
}

/** `legend` and `above` are the room to leave on the right and at the top. */
export function frameOf(
  marks: Marks,
  extent: Extent,
  width: number,
  height: number,
  legend: number,
  above = 0,
): Frame {
  const [x0, x1, y0, y1] = extent;
  const [top, bottom, right] = [16 + above, height - 52, width - legend];
  const yTicks = axisTicks(marks.yAxis, marks.y, y0, y1, (bottom - top) / 75);
  // Room for ordinary ticks is always kept, so that the box holds still while zooming.
  const left = 36 + Math.max(5 * CHAR_WIDTH, 1.1 * widest(yTicks) - 4);
  const all = axisTicks(marks.xAxis, marks.x, x0, x1, (right - left) / 100);
  const x = scaleLinear([x0, x1], [left, right]);
  const every = all.length > 1 ? Math.ceil((widest(all) + 10) / (x(all[1].value) - x(all[0].value))) : 1;
  const xTicks = all.filter((_, i) => i % every === 0);
  return {
    width,
    height,
    left,
    right,
    top,
    bottom,
    extent,
    x,
    y: scaleLinear([y0, y1], [bottom, top]),
    xTicks,
    yTicks,
  };
}

/** The extent scaled about a point. It stops where floating point would lose the difference. */
export function zoomed(extent: Extent, factor: number, x: number, y: number): Extent {
  const next = extent.map((end, i) => (i < 2 ? x + (end - x) * factor : y + (end - y) * factor)) as Extent;
  const fine = [0, 2].every((i) => next[i + 1] - next[i] > 1e-13 * Math.abs(next[i]) + 1e-300);
  return fine && next.every(Number.isFinite) ? next : extent;
}

export const contains = (outer: Extent, inner: Extent) =>
  outer[0] <= inner[0] && outer[1] >= inner[1] && outer[2] <= inner[2] && outer[3] >= inner[3];
