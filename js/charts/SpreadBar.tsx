import type { Domain } from "./axis";
import "./charts.css";

/** How a score varies over models. */
export interface Spread {
  min: number;
  q1: number;
  median: number;
  q3: number;
  max: number;
}

/** A box plot as high as a line of text: the whole range, the middle half and the median. */
export function SpreadBar({
  spread,
  domain: [low, high],
  label,
}: {
  spread: Spread;
  domain: Domain;
  label: string;
}) {
  const percent = (length: number) => `${(100 * length) / (high - low || 1)}%`;
  const at = (value: number) => percent(value - low);
  // A width must never round to below zero: the browser would ignore it, and keep the one before.
  const span = (from: number, to: number) => ({
    left: at(from),
    width: percent(to - from),
  });
  return (
    <span class="vw-spread" role="img" aria-label={label} title={label}>
      <span class="vw-spread-range" style={span(spread.min, spread.max)} />
      <span class="vw-spread-box" style={span(spread.q1, spread.q3)} />
      <span class="vw-spread-median" style={{ left: at(spread.median) }} />
    </span>
  );
}
