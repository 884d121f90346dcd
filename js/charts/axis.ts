import type { ScaleLinear } from "d3-scale";
import { shorten } from "../format";

export type Scale = ScaleLinear<number, number>;
export type Domain = [number, number];
/** Python sends an undefined value as null. */
export type Values = ArrayLike<number | null>;

export interface Axis {
  domain: Domain;
  label?: string;
  /** By default, round numbers. */
  ticks?: number[];
  format?: (value: number) => string;
  /** Whether the ticks are evenly spaced names of categories. Those across make the chart as tall as they need. */
  named?: boolean;
}

export interface Tick {
  at: number;
  text: string;
}

export const CHARACTER_WIDTH = 6.4;
/** Cut short, a number would read as another. */
const NUMBER = /^[+−-]?[\d,.]{1,20}(e[+-]\d+|[kMGTPEZY])?$/;

/** The range of the finite values, padded by a share of its length, and never of length zero. */
export function domainOf(series: Values[], padding = 0.05): Domain {
  let [low, high] = [Infinity, -Infinity];
  for (const values of series) {
    for (const value of Array.from(values)) {
      if (value !== null && Number.isFinite(value))
        [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  if (low > high) return [0, 1];
  const margin = low < high ? (high - low) * padding : Math.abs(low) / 20 || 0.5;
  return [low - margin, high + margin];
}

export const fitted = (text: string, width: number) => shorten(text, width / CHARACTER_WIDTH);

/** Ticks whose texts do not touch, along an axis that runs across or up. */
export function ticksOf(axis: Axis, scale: Scale, across: boolean): Tick[] {
  const [from = 0, to = 0] = scale.range();
  const length = Math.abs(to - from);
  const count = Math.max(2, length / (across ? 70 : 40));
  const size = Math.max(...axis.domain.map(Math.abs));
  const format = axis.format ?? scale.tickFormat(count, size >= 1e6 || size < 1e-4 ? "~e" : ",f");
  const ticks = (axis.ticks ?? scale.ticks(count)).map((value) => ({
    at: scale(value),
    text: format(value),
  }));
  if (axis.named) return ticks;
  const room = across ? Math.max(56, length / ticks.length - 8) : 96;
  const kept: Tick[] = [];
  for (const { at, text } of ticks) {
    const [tick, last] = [{ at, text: NUMBER.test(text) ? text : fitted(text, room) }, kept.at(-1)];
    const needed = across && last ? ((last.text.length + tick.text.length) * CHARACTER_WIDTH) / 2 + 6 : 13;
    if (!last || Math.abs(at - last.at) >= needed) kept.push(tick);
  }
  return kept;
}
