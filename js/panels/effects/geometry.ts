/** From a feature's scale to axes and paths. */

import { scaleLinear } from "d3-scale";
import type { Axis, Domain } from "../../charts";
import { bytesOf } from "../../decode";
import type { Bundle, Scale } from "./messages";

const STEPS = 30_000;

/** Pixels for a place along a feature and a height. */
export type Place = (along: number, height: number) => [number, number];

export const unpacked = (view: DataView, { origin, unit }: { origin: number; unit: number }) =>
  Array.from(new Int16Array(bytesOf(view)), (value) => origin + (value * unit) / STEPS);

export function linesOf(bundle: Bundle): number[][] {
  const [values, size] = [unpacked(bundle.drawn, bundle), bundle.band.mean.length];
  return Array.from({ length: values.length / size }, (_, i) => values.slice(i * size, (i + 1) * size));
}

export const drawnCount = ({ drawn, band }: Bundle) => drawn.byteLength / 2 / band.mean.length;

/** The axis for a plot of this length in pixels. */
export function axisOf(scale: Scale, length: number, across = true): Axis {
  const count = Math.max(4, length / 70);
  const texts = new Map(scale.ticks);
  if (scale.domain) {
    const numbers = scaleLinear(scale.domain, [0, scale.width]);
    const size = Math.max(...scale.domain.map(Math.abs));
    const text = numbers.tickFormat(count, size >= 1e5 ? "~s" : size < 1e-4 ? "~e" : "~f");
    // No tick between two whole numbers, where each has its own bar.
    const bars = scale.counts.length - (scale.labels.length - scale.joined);
    const whole = scale.domain[1] - scale.domain[0] === bars;
    for (const value of numbers.ticks(count)) {
      if (!whole || Number.isInteger(value)) texts.set(numbers(value), value ? text(value) : "0");
    }
  }
  // Of two ticks that touch, the earlier is kept, and "missing" must not be the one to go.
  const crowds = (at: number) =>
    scale.width < 1 && at <= scale.width && (1 - at) * length < (across ? 68 : 0);
  const ticks = [...texts.keys()].filter((at) => !crowds(at)).sort((a, b) => a - b);
  return { domain: [0, 1], ticks, format: (at) => texts.get(at) ?? "", named: scale.nominal };
}

/** The corners of each unbroken piece of a line. */
function pieces(scale: Scale, line: number[], place: Place): string[][] {
  const found: string[][] = [];
  line.forEach((height, level) => {
    if (level === 0 || level >= scale.joined) found.push([]);
    for (const along of new Set([scale.starts[level], scale.ends[level]])) {
      found.at(-1)?.push(String(place(along, height).map((pixel) => pixel.toFixed(1))));
    }
  });
  return found;
}

export const linePath = (scale: Scale, line: number[], place: Place) =>
  pieces(scale, line, place)
    .map((corners) => `M${corners.join("L")}h0`)
    .join("");

export function bandPath(scale: Scale, low: number[], high: number[], place: Place): string {
  const tops = pieces(scale, high, place);
  return pieces(scale, low, place)
    .map((corners, i) => `M${[...corners.reverse(), ...tops[i]].join("L")}Z`)
    .join("");
}

/** The stretch that is nearer to a level than to its neighbours. */
export function cellOf({ starts, ends, joined, width }: Scale, level: number): Domain {
  if (level >= joined) return [starts[level], ends[level]];
  return [
    level ? (ends[level - 1] + starts[level]) / 2 : 0,
    level + 1 < joined ? (ends[level] + starts[level + 1]) / 2 : width,
  ];
}

export function levelAt(scale: Scale, along: number): number {
  const level = scale.labels.findIndex((_, each) => along <= cellOf(scale, each)[1]);
  return level < 0 ? scale.labels.length - 1 : level;
}
