import { maxIndex, minIndex } from "d3-array";
import type { ComponentChildren } from "preact";
import { Chart, domainOf, Line, SERIES } from "../../charts";
import { formatFixed, formatNumber, formatPercent, formatSigned } from "../../format";
import type { MetricRow, View } from "./messages";
import {
  ACTUAL,
  amountAxis,
  amountsOf,
  Block,
  countRows,
  Dot,
  Letter,
  METRICS,
  Note,
  SideBySide,
} from "./parts";
import type { ViewProps } from "./types";

export function Summary({ view }: ViewProps) {
  return (
    <div class="vw-compare-grid">
      <Block title="Metrics" aside={<span class="vw-muted">{view.about}</span>}>
        <SideBySide label="Metrics" more={["B − A"]} rows={view.metrics.map((row) => metricRow(row, view))} />
        {view.task === "regression" && <Note>A residual is the actual value less the predicted one.</Note>}
        {view.task === "classification" && view.classes.length > 2 && (
          <Note>From F1 to average precision, each is a mean over the classes.</Note>
        )}
      </Block>
      <div class="vw-stack">
        <Noise view={view} />
        <details class="vw-fold">
          <summary>Blend the two</summary>
          <Blend view={view} />
        </details>
      </div>
    </div>
  );
}

function metricRow({ metric, a, b, difference }: MetricRow, view: View): [string, ...ComponentChildren[]] {
  if (metric === "predict_seconds") {
    const [first, second] = [1000 * (a ?? 0), 1000 * (b ?? 0)];
    const cells = [formatFixed(first, 2), formatFixed(second, 2), formatSigned(second - first, 2)];
    return [`${METRICS[metric]} (ms)`, ...cells];
  }
  if (view.task === "regression" && metric !== "r2") {
    const { amount, signed } = amountsOf(view);
    return [METRICS[metric], amount(a), amount(b), signed(difference)];
  }
  return [METRICS[metric], formatFixed(a, 4), formatFixed(b, 4), formatSigned(difference, 4)];
}

function Noise({ view }: { view: View }) {
  const { gap, verdicts, training } = view;
  const quantity = view.task === "regression";
  const write = quantity ? amountsOf(view).signed : points;
  const reach = Math.max(...verdicts.flatMap(({ low, high }) => [-low, high])) || 1;
  const at = (value: number) => 50 + (48 * value) / reach;
  return (
    <Block title={gap.verdict}>
      <table class="vw-table vw-numbers vw-compare-table" aria-label="Differences with their intervals">
        <thead>
          <tr>
            <td />
            <th scope="col" colSpan={2}>
              B − A{!quantity && " in points"}, with its 95% interval
            </th>
            <th scope="col">Better</th>
          </tr>
        </thead>
        <tbody>
          {verdicts.map(({ metric, difference, low, high, winner }) => {
            const side = Number(winner === "b");
            return (
              <tr key={metric}>
                <th scope="row">{METRICS[metric] ?? gapTitle(metric)}</th>
                <td>
                  <svg
                    class="vw-compare-interval"
                    aria-hidden="true"
                    style={{ color: winner ? SERIES[side] : "var(--vw-muted)" }}
                  >
                    <line x1="50%" x2="50%" y1="0" y2="100%" />
                    <line x1={`${at(low)}%`} x2={`${at(high)}%`} y1="50%" y2="50%" stroke-width="2" />
                    <circle cx={`${at(difference)}%`} cy="50%" r="3" />
                  </svg>
                </td>
                <td>
                  {write(difference)}{" "}
                  <span class="vw-muted">{`(${write(low)}\u00a0to\u00a0${write(high)})`}</span>
                </td>
                <td>{winner ? <Letter side={side} /> : <span class="vw-muted">unclear</span>}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      <Note>
        {quantity
          ? `A is closer on ${countRows(gap.only_a)}, B`
          : `Only A is right on ${countRows(gap.only_a)}, only B`}{" "}
        on {formatNumber(gap.only_b)}.{" "}
        {training
          ? "Both were fitted on these rows, so this says little about new ones."
          : "The intervals hold even if you picked the two for their scores."}
      </Note>
    </Block>
  );
}

const GAPS: Record<string, string> = { parity: "Parity", odds: "Odds", residual: "Residual", mae: "MAE" };

/** "Odds gap by sex" for the column `sex_odds_gap`. */
const gapTitle = (column: string) =>
  column.replace(/^(.*)_([a-z]+)_gap$/s, (_, groups, gap) => `${GAPS[gap] ?? gap} gap by ${groups}`);

const points = (share: number) => formatSigned(100 * share, 1);

function Blend({ view }: { view: View }) {
  const { weight_b: weights, fit } = view.blend;
  const quantity = view.task === "regression";
  const [best, last] = [(quantity ? minIndex : maxIndex)(fit), fit.length - 1];
  const helps = [fit[0], fit[last]].every((end) => Math.abs(fit[best] - end) > 1e-12 * end);
  const measure = quantity ? "RMSE" : "Accuracy";
  const write = quantity ? amountsOf(view).amount : (share: number) => formatFixed(share, 4);
  const domain = domainOf([fit], 0.2);
  const { y, left } = quantity ? amountAxis(domain) : { y: { domain }, left: 44 };
  const mix = (at: number) => `${formatPercent(weights[at], 0)} B`;
  const outcome = helps ? `best ${write(fit[best])} at ${mix(best)}` : "no blend beats both";
  return (
    <Block
      title="Blended"
      aside={
        <span class="vw-muted">
          {quantity ? measure : "accuracy"} {write(fit[last / 2])} at half each; {outcome}
        </span>
      }
    >
      <Chart
        label={`${measure} of the two blended`}
        height={128}
        left={left}
        x={{
          domain: [-0.02, 1.02],
          ticks: [0, 0.25, 0.5, 0.75, 1],
          format: (weight) => ({ 0: "Only A", 1: "Only B" })[weight] ?? `${formatPercent(weight, 0)} B`,
        }}
        y={y}
        tip={(weight) => {
          const at = Math.max(0, Math.min(last, Math.round(weight * last)));
          return `${mix(at)}\n${measure} ${write(fit[at])}`;
        }}
      >
        {(frame) => (
          <>
            <Line frame={frame} x={weights} y={fit} color={ACTUAL} width={1.25} dots />
            <Dot frame={frame} x={0} y={fit[0]} color={SERIES[0]} />
            <Dot frame={frame} x={1} y={fit[last]} color={SERIES[1]} />
          </>
        )}
      </Chart>
    </Block>
  );
}
