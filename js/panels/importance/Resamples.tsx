/** The Rashomon importance distribution. The browser asks for a few resamples at a time, so it can stop. */

import { scaleLinear } from "d3-scale";
import { useEffect } from "preact/hooks";
import { domainOf, Legend } from "../../charts";
import { formatRange, formatShare } from "../../format";
import { Button, Pager, usePages } from "../../ui";
import { Histogram, useSteps } from "../common";
import { Axis, placeOf, spanOf } from "./Axis";
import type { Resampling } from "./messages";
import { nameOf, type Props, writerFor } from "./types";

const PAGE = 12;
const MEASURE = "Switched loss − loss";

export function Resamples({ tab, found }: { tab: Props; found: Resampling }) {
  const { act, live } = tab;
  const { done, total, models } = found;
  const { running, run, stop } = useSteps(() => act("resample"));

  useEffect(() => {
    if (live && !done) run();
  }, []);

  return (
    <>
      <p>
        How much the good {models} rely on each feature, when they are found again on resamples of the
        training rows.
      </p>
      {done < total && (
        <div class="vw-row">
          <progress class="vw-resampling" aria-label="Resamples" value={done} max={total} />
          <span class="vw-muted" role="status">
            {done} of {total} resamples
          </span>
          <Button disabled={!live} onClick={running ? stop : run}>
            {running ? "Stop" : done ? "Continue" : "Start"}
          </Button>
        </div>
      )}
      {found.features.length > 0 && <Distributions found={found} />}
    </>
  );
}

function Distributions({ found }: { found: Resampling }) {
  const ranked = [...found.features].sort(
    (a, b) => b.quantiles[2] - a.quantiles[2] || b.sharePositive - a.sharePositive,
  );
  const [rows, pager] = usePages(ranked, PAGE);
  const written = writerFor(ranked.map((row) => row.high));
  const at = scaleLinear(domainOf([ranked.flatMap((row) => [row.low, row.high]), [0]], 0.03), [0, 1]);
  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-reliance" aria-label="Importance over resamples">
          <thead>
            <tr>
              <th>Feature</th>
              <th data-number>Median</th>
              <Axis at={at} label={MEASURE} />
              <th data-number>Above&nbsp;0</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => {
              const [low, q1, median, q3, high] = row.quantiles;
              const label = `${nameOf(row)}: 90% within ${formatRange(low, high, 2)}`;
              return (
                <tr key={nameOf(row)}>
                  <th scope="row" title={nameOf(row)}>
                    <span class="vw-clip">{nameOf(row)}</span>
                  </th>
                  <td data-number>{written(median)}</td>
                  <td>
                    <div class="vw-reliance-strip" role="img" aria-label={label} title={label}>
                      <span class="vw-reliance-neutral" style={placeOf(at, 0)} />
                      <Histogram counts={row.counts} from={at(row.low)} to={at(row.high)} />
                      <span class="vw-reliance-interval" style={spanOf(at, low, high)} />
                      <span class="vw-reliance-middle" style={spanOf(at, q1, q3)} />
                    </div>
                  </td>
                  <td data-number>{formatShare(row.sharePositive, 1).replace(".0%", "%")}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <Legend
          items={[
            { label: "The middle 90%, and the middle half", color: "var(--vw-text)" },
            {
              label: `Good ${found.models} of ${found.done} resamples`,
              color: "var(--vw-muted)",
              kind: "area",
            },
          ]}
        />
        <span class="vw-grow" />
        <Pager {...pager} />
      </div>
      <p class="vw-note">
        {MEASURE}, on each resample’s own rows. Each resample counts equally. Filters and the selection do not
        apply here.
      </p>
    </>
  );
}
