/** Small charts that fit in a table's cell. */

import type { ComponentChildren } from "preact";
import { type Domain, domainOf, type Spread, SpreadBar } from "../../charts";
import { formatAmount, formatCount, formatPercent } from "../../format";

export const domainOfSpreads = (spreads: (Spread | null | undefined)[]): Domain =>
  domainOf([spreads.flatMap((each) => (each ? [each.min, each.max] : []))], 0);

const percentRange = ({ min, max }: { min: number; max: number }) =>
  min === max ? formatPercent(min) : `${formatPercent(min).slice(0, -1)} – ${formatPercent(max)}`;

/** A range of a quantity, with the digits that tell apart values `width` apart. */
export function amountRange({ min, max }: { min: number; max: number }, width: number) {
  const ends = new Set([min, max].map((end) => formatAmount(end, width)));
  return [...ends].join(min < 0 ? " to " : " – ");
}

/** A share's or an amount's range over the models, as text and as a box plot. */
export function SpreadCell(props: {
  what: string;
  spread: Spread;
  domain: Domain;
  /** It is in a quantity's units, and not a share. */
  amount?: boolean;
  children?: ComponentChildren;
}) {
  const { what, spread, domain, amount } = props;
  const range = (min: number, max: number) =>
    amount ? amountRange({ min, max }, domain[1] - domain[0]) : percentRange({ min, max });
  const whole = range(spread.min, spread.max);
  const label = `${what}: ${whole}, median ${range(spread.median, spread.median)}, middle half ${range(spread.q1, spread.q3)}`;
  return (
    <div class="vw-spread-cell" data-amount={amount || undefined}>
      <span>{whole}</span>
      <SpreadBar {...{ spread, domain, label }} />
      {props.children}
    </div>
  );
}

/** Bars side by side between two places, given as shares of the width. No count above zero vanishes. */
export function Histogram(props: { counts: number[]; from: number; to: number; chosen?: boolean }) {
  const { counts, from, to } = props;
  const [peak, step] = [Math.max(...counts), (100 * (to - from)) / counts.length];
  return (
    <span class="vw-bars" data-chosen={props.chosen}>
      {counts.map(
        (count, i) =>
          count > 0 && (
            <span
              key={i}
              style={{
                left: `${100 * from + i * step}%`,
                width: `${step}%`,
                height: `${(100 * count) / peak}%`,
              }}
            />
          ),
      )}
    </span>
  );
}

/** A count, with a bar for its share of the greatest, and a paler one for a larger count around it. */
export function CountCell({ count, around, most }: { count: number; around?: number; most: number }) {
  return (
    <div class="vw-count-cell">
      <span>{formatCount(count)}</span>
      <span>
        {[around, count].map(
          (each, i) =>
            !!each && <span key={i} data-pale={i === 0} style={{ width: `${(100 * each) / most}%` }} />,
        )}
      </span>
    </div>
  );
}
