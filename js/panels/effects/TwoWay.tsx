/** The grid of feature pairs, and one pair in detail. */

import { extent, range, rollup } from "d3-array";
import { interpolateLab, piecewise } from "d3-interpolate";
import { useMemo } from "preact/hooks";
import { CHARACTER_WIDTH, Chart, type Domain, domainOf, type Frame, useWidth } from "../../charts";
import { formatFixed } from "../../format";
import { useTheme } from "../../theme";
import { Card } from "./Card";
import { axisOf, cellOf, levelAt, type Place, unpacked } from "./geometry";
import { leftOf, useHeights } from "./heights";
import { BandArea, COLORS, extentOf, Mean } from "./LinePlot";
import type { Heatmap, Pair, Pairs, Plot, Scale } from "./messages";
import { PAIR_SORTS } from "./Toolbar";
import type { Tab } from "./types";

const SHADES = 64;
const LEFT = 78;

interface Shading {
  domain: Domain;
  ramp(share: number): string;
  signed: boolean;
}

/** Gives the colours for a range of values. Those of interactions are even about zero. */
function useShading(tab: Tab): (values: number[]) => Shading {
  const { dark, palette } = useTheme();
  const ends = dark ? ["#5b93ff", "#f2703f"] : ["#2457d6", "#d9480f"];
  return (values) => {
    const [low = 0, high = 0] = extent(values);
    if (tab.data.drawn.color === "prediction")
      return { domain: [low, high], ramp: tab.scale.ramp, signed: false };
    const most = Math.max(-low, high);
    const ramp = piecewise(interpolateLab, [ends[0], palette.grid, ends[1]]);
    return { domain: [-most, most], ramp, signed: true };
  };
}

const valuesOf = (heatmap: Heatmap) => unpacked(heatmap.values, heatmap);

/** Up to about twice `least`, so that each category up the side is named, on two lines if it lacks `room`. */
function heightFor({ up }: Heatmap, least: number, room: number): number {
  const lines = namesWidth(up) > room ? 2 : 1;
  return up.nominal ? Math.min(2.1 * least, Math.max(least, 44 + 12.5 * lines * up.labels.length)) : least;
}

/** The margin that the names of a feature's categories need, with the feature's own name. */
const namesWidth = ({ nominal, labels }: Scale) =>
  nominal ? 27 + CHARACTER_WIDTH * Math.max(...labels.map((name) => name.length)) : 0;

function Key({ shading: { domain, ramp, signed } }: { shading: Shading }) {
  const background = `linear-gradient(to right, ${range(9).map((i) => ramp(i / 8))})`;
  const written = useHeights();
  const [low, high] = domain.map((end) => written(end, signed));
  return (
    <div class="vw-effects-key" role="img" aria-label={`Colours from ${low} to ${high}`}>
      {low}
      <span style={{ background }} />
      {high}
    </div>
  );
}

export function PairGrid({ tab, body }: { tab: Tab; body: Pairs }) {
  const [shadingOf, written] = [useShading(tab), useHeights()];
  const shared = tab.params.scale === "shared" ? shadingOf(body.extent) : null;
  const sort = tab.params.pair_sort;
  if (!body.heatmaps.length) {
    const reason = tab.params.search.trim()
      ? "No pair matches the filter."
      : "No two features seem to interact.";
    return <p class="vw-empty">{reason} “Other pair…” shows any two.</p>;
  }
  return (
    <>
      {shared && <Key shading={shared} />}
      <div class="vw-effects-grid">
        {body.heatmaps.map((heatmap) => {
          const features = [heatmap.across.feature, heatmap.up.feature];
          const shading = shared ?? shadingOf(valuesOf(heatmap));
          const score =
            sort === "h"
              ? `Friedman’s H ${formatFixed(heatmap.h, 2)}`
              : `Standard deviation ${written(heatmap.deviation)}`;
          return (
            <Card key={features.join("\n")} {...{ tab, features, score }} meaning={PAIR_SORTS[sort].meaning}>
              <HeatmapPlot {...{ heatmap, shading }} height={heightFor(heatmap, 210, 2 * LEFT)} />
              {!shared && <Key shading={shading} />}
            </Card>
          );
        })}
      </div>
    </>
  );
}

interface PlotProps {
  heatmap: Heatmap;
  shading: Shading;
}

function HeatmapPlot({ heatmap, shading, height, left }: PlotProps & { height: number; left?: number }) {
  const [ref, width] = useWidth();
  const { across, up } = heatmap;
  const written = useHeights();
  const values = useMemo(() => valuesOf(heatmap), [heatmap]);
  function tip(x: number, y: number) {
    const [i, j] = [levelAt(across, x), levelAt(up, y)];
    const cell = i * up.labels.length + j;
    const rows = heatmap.occupied.getUint8(cell) ? "" : "\nno rows";
    return `${across.labels[i]} × ${up.labels[j]}\n${written(values[cell], shading.signed)}${rows}`;
  }
  return (
    <div ref={ref}>
      <Chart
        label={`Joint effect of ${across.feature} and ${up.feature}, with H ${formatFixed(heatmap.h, 2)}`}
        {...{ height, left, tip }}
        x={{ ...axisOf(across, width - LEFT), label: across.feature }}
        y={{ ...axisOf(up, 1.5 * height, false), label: up.feature }}
      >
        {(frame) => <Cells {...{ heatmap, shading, values, frame }} />}
      </Chart>
    </div>
  );
}

/** One path for each shade, however many cells there are. */
function Cells({ heatmap, shading, values, frame }: PlotProps & { values: number[]; frame: Frame }) {
  return useMemo(() => {
    const { across, up, occupied } = heatmap;
    const [low, high] = shading.domain;
    const cells = values.map((value, cell) => {
      const [x0, x1] = cellOf(across, Math.floor(cell / up.labels.length)).map(frame.x);
      const [y0, y1] = cellOf(up, cell % up.labels.length).map(frame.y);
      const dotted = !occupied.getUint8(cell) && Math.min(x1 - x0, y0 - y1) >= 3;
      return {
        shade: Math.round(SHADES * (high > low ? (value - low) / (high - low) : 0.5)),
        path: `M${x0},${y0}H${x1}V${y1}H${x0}Z`,
        dot: dotted ? `M${(x0 + x1) / 2},${(y0 + y1) / 2}h0` : "",
      };
    });
    const shades = rollup(
      cells,
      (alike) => alike.map(({ path }) => path).join(""),
      ({ shade }) => shade,
    );
    return (
      <>
        {[...shades].map(([shade, d]) => (
          <path key={shade} d={d} fill={shading.ramp(shade / SHADES)} shape-rendering="crispEdges" />
        ))}
        <path class="vw-effects-dots" d={cells.map(({ dot }) => dot).join("")} />
      </>
    );
  }, [heatmap, shading, frame.width, frame.height]);
}

export function PairDetail({ tab, body: { heatmap, margins } }: { tab: Tab; body: Pair }) {
  const shading = useShading(tab)(valuesOf(heatmap));
  const domain = domainOf([extentOf(...margins.map(({ all }) => all.band))], 0);
  const along = { domain: [0, 1] as Domain, ticks: [] };
  const label = ({ scale }: Plot) => `One-way effect of ${scale.feature}`;
  const [ref, width] = useWidth();
  const left = Math.max(LEFT, leftOf(domain, 110), Math.min(namesWidth(heatmap.up), 0.3 * width));
  const height = heightFor(heatmap, 340, left);
  return (
    <div class="vw-effects-pair" ref={ref}>
      <Chart label={label(margins[0])} height={110} left={left} x={along} y={{ domain }}>
        {({ x, y }) => <Margin plot={margins[0]} place={(at, value) => [x(at), y(value)]} />}
      </Chart>
      <div class="vw-effects-corner">
        <span title={PAIR_SORTS.h.meaning}>
          <span class="vw-muted">Friedman’s H</span> <strong>{formatFixed(heatmap.h, 2)}</strong>
        </span>
        <Key shading={shading} />
      </div>
      <HeatmapPlot {...{ heatmap, shading, height, left }} />
      <Chart label={label(margins[1])} height={height} left={4} x={{ domain, label: "One-way" }} y={along}>
        {({ x, y }) => <Margin plot={margins[1]} place={(at, value) => [x(value), y(at)]} />}
      </Chart>
    </div>
  );
}

function Margin({ plot: { scale, all }, place }: { plot: Plot; place: Place }) {
  return (
    <>
      <BandArea {...{ scale, place }} band={all.band} color={COLORS.lines} />
      <Mean {...{ scale, place }} line={all.band.mean} color={COLORS.mean} />
    </>
  );
}
