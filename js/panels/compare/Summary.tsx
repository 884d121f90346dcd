import { maxIndex } from "d3-array";
import type { ComponentChildren } from "preact";
import { Chart, domainOf, Line, Rule, SERIES } from "../../charts";
import { formatFixed, formatNumber, formatPercent, formatSigned } from "../../format";
import type { MetricRow, View } from "./messages";
import { ACTUAL, Block, countRows, Dot, Letter, METRICS, Note, SideBySide } from "./parts";
import type { ViewProps } from "./types";

export function Summary({ view }: ViewProps) {
  return (
    <div class="vw-compare-grid">
      <Block title="Metrics" aside={<span class="vw-muted">{view.about}</span>}>
        <SideBySide label="Metrics" more={["B − A", "Better"]} rows={view.metrics.map(metricRow)} />
        {view.classes.length > 2 && (
          <Note>From F1 to average precision, each is a mean over the classes.</Note>
        )}
      </Block>
      <div class="vw-stack">
        <Noise view={view} />
        <Blend view={view} />
      </div>
    </div>
  );
}

function metricRow({ metric, a, b, difference, better }: MetricRow): [string, ...ComponentChildren[]] {
  if (metric === "predict_seconds") {
    // Timings wobble, so a winner needs a clear lead.
    const [first, second] = [1000 * (a ?? 0), 1000 * (b ?? 0)];
    const clear = Math.max(first, second) > 2 * Math.min(first, second);
    const cells = [formatFixed(first, 2), formatFixed(second, 2), formatSigned(second - first, 2)];
    return [`${METRICS[metric]} (ms)`, ...cells, clear && <Letter side={Number(second < first)} />];
  }
  const winner = difference && Math.abs(difference) > 1e-12 && (
    <Letter side={Number(difference > 0 === (better === "higher"))} />
  );
  return [METRICS[metric], formatFixed(a, 4), formatFixed(b, 4), formatSigned(difference, 4), winner || null];
}

function Noise({ view: { gap, training } }: { view: View }) {
  const [low, middle, high] = [gap.low, gap.difference, gap.high].map((each) => 100 * each);
  const reach = 1.15 * Math.max(-low, high);
  const interval = `95% interval ${formatSigned(low, 2)} to ${formatSigned(high, 2)} points`;
  const p = gap.p_value < 0.001 ? "p\u00a0<\u00a00.001" : `p\u00a0=\u00a0${formatNumber(gap.p_value, 2)}`;
  const color = gap.significant ? SERIES[Number(middle > 0)] : "var(--vw-muted)";
  return (
    <Block title={gap.verdict}>
      <Chart
        label={interval}
        height={66}
        left={44}
        x={{ domain: [-reach, reach], label: "Accuracy of B − A, in percentage points" }}
        y={{ domain: [-1, 1], ticks: [] }}
      >
        {(frame) => (
          <>
            <Rule frame={frame} x={0} />
            <Line frame={frame} x={[low, high]} y={[0, 0]} color={color} width={3} />
            <Dot frame={frame} x={middle} y={0} color={color} />
          </>
        )}
      </Chart>
      <Note>
        Only A is right on {countRows(gap.only_a)}, only B on {formatNumber(gap.only_b)}. {interval}; {p}{" "}
        (McNemar’s exact test).{" "}
        {training
          ? "Both were fitted on these rows, so this says little about new ones."
          : "A model picked for its score on these rows looks better here than it is."}
      </Note>
    </Block>
  );
}

function Blend({ view }: { view: View }) {
  const { weight_b: weights, acc } = view.blend;
  const [best, last] = [maxIndex(acc), acc.length - 1];
  const helps = acc[best] > Math.max(acc[0], acc[last]);
  const mix = (at: number) => `${formatPercent(weights[at], 0)} B`;
  const outcome = helps ? `best ${formatFixed(acc[best], 4)} at ${mix(best)}` : "no blend beats both";
  return (
    <Block
      title="Blended"
      aside={
        <span class="vw-muted">
          accuracy {formatFixed(acc[last / 2], 4)} at half each; {outcome}
        </span>
      }
    >
      <Chart
        label="Accuracy of the two blended"
        height={128}
        left={44}
        x={{
          domain: [-0.02, 1.02],
          ticks: [0, 0.25, 0.5, 0.75, 1],
          format: (weight) => ({ 0: "Only A", 1: "Only B" })[weight] ?? `${formatPercent(weight, 0)} B`,
        }}
        y={{ domain: domainOf([acc], 0.2) }}
        tip={(weight) => {
          const at = Math.max(0, Math.min(last, Math.round(weight * last)));
          return `${mix(at)}\nAccuracy ${formatFixed(acc[at], 4)}`;
        }}
      >
        {(frame) => (
          <>
            <Line frame={frame} x={weights} y={acc} color={ACTUAL} width={1.25} dots />
            <Dot frame={frame} x={0} y={acc[0]} color={SERIES[0]} />
            <Dot frame={frame} x={1} y={acc[last]} color={SERIES[1]} />
          </>
        )}
      </Chart>
    </Block>
  );
}
