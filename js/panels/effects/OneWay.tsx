/** The grid of features, and one feature in detail. */

import { useState } from "preact/hooks";
import { Chart, domainOf, Legend, Line, SERIES, useWidth } from "../../charts";
import { classColor, NO_COLOR } from "../../colors";
import { formatCount, formatFixed, formatNumber, formatPercent, listed, plural } from "../../format";
import { Button, NumberField, Select } from "../../ui";
import { Card } from "./Card";
import { axisOf } from "./geometry";
import { leftOf, useHeights } from "./heights";
import { extentOf, LinePlot, RIGHT } from "./LinePlot";
import type { Feature, Features, Mark, Plot } from "./messages";
import { SORTS } from "./Toolbar";
import type { Brushing, Tab } from "./types";

const ANY_HEIGHT = 1e120; // beyond every line, and still a number in JSON
const COUNTS_LEFT = 52;

interface Props<Body> {
  tab: Tab;
  body: Body;
  brushing: Brushing;
}

export function FeatureGrid({ tab, body, brushing }: Props<Features>) {
  const written = useHeights();
  const score = body.sort === "histogram" ? formatFixed : written;
  if (!body.plots.length) return <p class="vw-empty">No feature matches the filters.</p>;
  return (
    <div class="vw-effects-grid">
      {body.plots.map((plot) => (
        <Card
          key={plot.scale.feature}
          tab={tab}
          features={[plot.scale.feature]}
          score={score(plot.score ?? 0)}
          meaning={SORTS[body.sort].meaning}
          note={plot.scale.note}
        >
          <LinePlot
            histogram
            {...{ plot, brushing }}
            names={body.names}
            label={describe(plot, written)}
            height={150}
            domain={tab.params.scale === "shared" ? domainOf([body.extent]) : extentOf(plot.all.band)}
            centred={tab.data.drawn.style !== "standard"}
          />
        </Card>
      ))}
    </div>
  );
}

function describe({ scale, shape, all: { band } }: Plot, written: (value: number) => string): string {
  const [low, high] = [Math.min(...band.mean), Math.max(...band.mean)].map((each) => written(each));
  return `Effect of ${scale.feature}: ${shape ?? "nominal"}, with a mean between ${low} and ${high}`;
}

export function FeatureDetail({ tab, body, brushing }: Props<Feature>) {
  const { plot, actual } = body;
  const written = useHeights();
  const centred = tab.data.drawn.style !== "standard";
  return (
    <>
      <div class="vw-effects-detail">
        <div>
          <LinePlot
            histogram
            {...{ plot, brushing, centred }}
            names={body.names}
            label={describe(plot, written)}
            height={290}
            domain={extentOf(plot.all.band)}
          />
          {plot.scale.note && <small class="vw-effects-note">{plot.scale.note}</small>}
          <TypedBrush key={plot.scale.labels.join()} plot={plot} brushing={brushing} />
        </div>
        {actual ? <Actual {...{ tab, plot, actual }} /> : <Labels {...{ tab, body }} />}
      </div>
      <Clusters tab={tab} body={body} />
    </>
  );
}

/** The brush, for the keyboard and for exact heights. */
function TypedBrush({ plot: { scale }, brushing: { onBrush } }: { plot: Plot; brushing: Brushing }) {
  const [level, setLevel] = useState(0);
  const [low, setLow] = useState<number | null>(null);
  const [high, setHigh] = useState<number | null>(null);
  const at = (scale.starts[level] + scale.ends[level]) / 2;
  const disabled = !onBrush;
  return (
    <div class="vw-row vw-effects-typed">
      <span class="vw-muted">Lines at</span>
      <Select
        label="Value to highlight at"
        value={level}
        options={scale.labels.map((label, value) => ({ label, value }))}
        onChange={setLevel}
        disabled={disabled}
      />
      <NumberField
        label="Least height"
        placeholder="from"
        value={low}
        onChange={setLow}
        disabled={disabled}
      />
      <NumberField
        label="Greatest height"
        placeholder="to"
        value={high}
        onChange={setHigh}
        disabled={disabled}
      />
      <Button
        disabled={disabled}
        onClick={() =>
          onBrush?.({ feature: scale.feature, x: [at, at], y: [low ?? -ANY_HEIGHT, high ?? ANY_HEIGHT] })
        }
      >
        Highlight
      </Button>
    </div>
  );
}

/** How much a bar of a histogram holds. */
const amount = ({ data }: Tab, count: number) =>
  data.about.weighted ? `weight ${formatNumber(count)}` : plural(count, "row");

/** The mean of the quantity itself, over the rows of each bar. */
function Actual({ tab, plot: { scale }, actual }: { tab: Tab; plot: Plot; actual: (number | null)[] }) {
  const [ref, width] = useWidth();
  const written = useHeights();
  const [lefts, rights] = scale.bars;
  const domain = domainOf([actual]);
  const left = leftOf(domain, 290);
  function tip(along: number) {
    const bar = rights.findIndex((right) => along <= right);
    return scale.counts[bar] ? `${amount(tab, scale.counts[bar])}, mean ${written(actual[bar] ?? 0)}` : null;
  }
  return (
    <div ref={ref}>
      <div class="vw-row vw-effects-subhead">
        <span class="vw-heading">Mean actual value of the rows</span>
      </div>
      <Chart
        label={`Mean actual value by ${scale.feature}`}
        height={290}
        {...{ left, tip }}
        x={axisOf(scale, width - left - RIGHT)}
        y={{ domain }}
      >
        {(frame) =>
          actual.map((mean, bar) => (
            <Line key={bar} frame={frame} x={[(lefts[bar] + rights[bar]) / 2]} y={[mean]} width={3} />
          ))
        }
      </Chart>
    </div>
  );
}

function Labels({ tab, body: { plot, byLabel } }: { tab: Tab; body: Feature }) {
  const { classes, about } = tab.data;
  const { scale } = plot;
  const [ref, width] = useWidth();
  const [lefts, rights] = scale.bars;
  const colors = byLabel.map(({ label }) =>
    classes.includes(label) ? classColor(classes.indexOf(label)) : NO_COLOR,
  );
  const below = (label: number, bar: number) =>
    byLabel.slice(0, label).reduce((sum, { counts }) => sum + counts[bar], 0);
  function tip(along: number) {
    const bar = rights.findIndex((right) => along <= right);
    if (!scale.counts[bar]) return null;
    const share = (count: number) => `${amount(tab, count)}, ${formatPercent(count / scale.counts[bar], 0)}`;
    return byLabel.map(({ label, counts }) => `${label}: ${share(counts[bar])}`).join("\n");
  }
  return (
    <div ref={ref}>
      <div class="vw-row vw-effects-subhead">
        <span class="vw-heading">Training rows by label{about.weighted && ", weighted"}</span>
        <Legend items={byLabel.map(({ label }, i) => ({ label, color: colors[i], kind: "solid" }))} />
      </div>
      <Chart
        label={`Training rows by ${scale.feature} and label`}
        height={290}
        left={COUNTS_LEFT}
        x={axisOf(scale, width - COUNTS_LEFT - RIGHT)}
        y={{ domain: [0, 1.05 * Math.max(...scale.counts)] }}
        tip={tip}
      >
        {({ x, y }) =>
          byLabel.map(({ label, counts }, i) => {
            const bars = counts.map((count, bar) => {
              const base = below(i, bar);
              return `M${x(lefts[bar]) + 0.5},${y(base)}V${y(base + count)}H${x(rights[bar]) - 0.5}V${y(base)}Z`;
            });
            return <path key={label} d={bars.join("")} style={{ fill: colors[i] }} />;
          })
        }
      </Chart>
    </div>
  );
}

function Clusters({
  tab,
  body: { plot, clusters, names, clusterOfDrawn },
}: Omit<Props<Feature>, "brushing">) {
  const noun = tab.data.drawn.lines === "models" ? "model" : "row";
  if (clusters.length < 2) return <p class="vw-muted">These lines form a single cluster.</p>;
  const domain = extentOf(...clusters.map(({ lines }) => lines.band));
  return (
    <>
      <div class="vw-row vw-effects-subhead">
        <span class="vw-heading">Clusters of centred lines</span>
        <small class="vw-muted">
          {noun === "row" ? "Share of rows" : "Importance of features"} in each, against the other clusters
        </small>
      </div>
      <div class="vw-effects-grid vw-effects-clusters">
        {clusters.map(({ lines, share, marks }, i) => (
          <section key={SERIES[i]} aria-label={`Cluster ${i + 1}`}>
            <div class="vw-effects-title">
              <span class="vw-clip">
                <strong>{plural(lines.count, noun)}</strong>{" "}
                <span class="vw-muted">{formatPercent(share, 0)}</span>
              </span>
              <Button
                kind="link"
                label={`Highlight cluster ${i + 1}`}
                disabled={!tab.live}
                onClick={() => tab.act("cluster", { feature: plot.scale.feature, cluster: i })}
              >
                Highlight
              </Button>
            </div>
            <LinePlot
              plot={{ scale: plot.scale, all: lines }}
              label={`The ${formatCount(lines.count)} lines of cluster ${i + 1}`}
              height={130}
              domain={domain}
              color={SERIES[i]}
              centred
            />
            {names?.length === plot.all.count && (
              <small class="vw-effects-note">
                {listed(names.filter((_, line) => clusterOfDrawn[line] === i))}
              </small>
            )}
            <Separating marks={marks} />
          </section>
        ))}
      </div>
    </>
  );
}

function Separating({ marks }: { marks: Mark[] }) {
  const written = useHeights();
  if (!marks.length) return <small class="vw-effects-note">No one feature sets it apart.</small>;
  return (
    <ul class="vw-effects-apart">
      {marks.map(({ feature, condition, inside, outside }) => {
        const text = (value: number) => (condition ? formatPercent(value, 0) : written(value));
        return (
          <li key={feature}>
            <span title={feature}>
              {[feature, condition].filter(Boolean).join(/^[≤≥<>]/.test(condition) ? " " : ": ")}
            </span>{" "}
            <strong>{text(inside)}</strong> <span class="vw-muted">vs {text(outside)}</span>
          </li>
        );
      })}
    </ul>
  );
}
