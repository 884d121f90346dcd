/** The scale that the rows of a table share, drawn in its heading. */

import type { ScaleLinear } from "d3-scale";
import { useWidth } from "../../charts";

export type Scale = ScaleLinear<number, number>;

export const placeOf = (at: Scale, value: number) => ({ left: `${100 * at(value)}%` });
export const spanOf = (at: Scale, low: number, high: number) => ({
  ...placeOf(at, low),
  right: `${100 - 100 * at(high)}%`,
});

export function Axis({ at, label }: { at: Scale; label: string }) {
  const [ref, width] = useWidth();
  const count = Math.max(2, width / 80);
  return (
    <th class="vw-reliance-plot" aria-label={label}>
      <div ref={ref} class="vw-reliance-axis" aria-hidden="true">
        {at.ticks(count).map((tick) => (
          <span key={tick} style={placeOf(at, tick)}>
            {at.tickFormat(count)(tick)}
          </span>
        ))}
      </div>
    </th>
  );
}
