/** Lines over one feature, with their band and mean, and a brush. */

import { rollup, sort } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { Chart, type Domain, domainOf, type Frame, Rule, SERIES, useWidth } from "../../charts";
import { CATEGORY_COLORS } from "../../colors";
import { axisOf, bandPath, levelAt, linePath, linesOf, type Place } from "./geometry";
import { leftOf, useHeights } from "./heights";
import type { Band, Box, Bundle, Names, Plot, Scale } from "./messages";
import type { Brushing } from "./types";

export const RIGHT = 10;
export const COLORS = {
  mean: "var(--vw-text)",
  quiet: "var(--vw-muted)",
  lines: SERIES[0],
  highlightedMean: `color-mix(in srgb, ${SERIES[0]} 75%, var(--vw-text))`,
};
const LEAST_DRAG = 3;
const MOST_IN_TIP = 10;
const DASH = 8;

/** A colour for each model's line, if there are enough to go round and colour does not show clusters. */
export function ownColors(plot: Partial<Plot>, names?: Names) {
  if (!names || names.length < 2 || names.length > CATEGORY_COLORS.length || plot.clusters) return null;
  return names.map((label, line) => ({ label, color: CATEGORY_COLORS[line] }));
}

export const extentOf = (...bands: Band[]) => domainOf(bands.flatMap(({ low, high }) => [low, high]));

interface Props {
  plot: Pick<Plot, "scale" | "all"> & Partial<Plot>;
  label: string;
  height: number;
  domain: Domain;
  centred: boolean;
  color?: string;
  names?: Names;
  brushing?: Brushing;
  /** Whether the rows' histogram stands above it. */
  histogram?: boolean;
}

export function LinePlot({ plot, label, height, domain, centred, color, names, brushing, histogram }: Props) {
  const [ref, width] = useWidth();
  const { scale, all, highlighted } = plot;
  const [written, left] = [useHeights(), leftOf(domain, height)];
  function tip(along: number, pointed: number) {
    const level = levelAt(scale, along);
    const text = (values: number[]) => written(values[level], centred);
    const lines = [scale.labels[level], `mean ${text(all.band.mean)}`];
    if (all.count > 1) lines.push(`${text(all.band.low)} to ${text(all.band.high)}`);
    if (highlighted) lines.push(`highlighted ${text(highlighted.band.mean)}`);
    if (names) {
      const named = linesOf(all).map((line, i) => ({ line, name: names[i] }));
      const nearest = sort(named, ({ line }) => Math.abs(line[level] - pointed)).slice(0, MOST_IN_TIP);
      lines.push(
        ...sort(nearest, ({ line }) => -line[level]).map(({ line, name }) => `${name}  ${text(line)}`),
      );
    }
    return lines.join("\n");
  }
  return (
    <div ref={ref}>
      {histogram && <Histogram {...{ plot, left }} />}
      <Chart
        label={label}
        height={height}
        left={left}
        x={axisOf(scale, width - left - RIGHT)}
        y={{ domain }}
        tip={tip}
      >
        {(frame) => (
          <>
            {centred && <Rule frame={frame} y={0} color={COLORS.quiet} />}
            <Marks {...{ plot, frame, color, names }} />
            {brushing && <Brush frame={frame} feature={scale.feature} {...brushing} />}
          </>
        )}
      </Chart>
    </div>
  );
}

function Marks({
  plot,
  frame,
  color = COLORS.lines,
  names,
}: Pick<Props, "plot" | "color" | "names"> & { frame: Frame }) {
  const { scale, all, highlighted, clusters } = plot;
  // The chart draws again at each move of the pointer.
  return useMemo(() => {
    const place: Place = (along, height) => [frame.x(along), frame.y(height)];
    const own = ownColors(plot, names);
    const base = highlighted || clusters || own ? COLORS.quiet : color;
    const colorOf = (line: number) => (clusters && !highlighted ? SERIES[clusters.ofDrawn[line]] : base);
    return (
      <g>
        <BandArea {...{ scale, place }} band={all.band} color={base} />
        {!own && <Strands {...{ scale, place, colorOf }} bundle={all} faint={Boolean(highlighted)} />}
        {highlighted && (
          <Strands
            {...{ scale, place }}
            bundle={highlighted}
            colorOf={() => (own ? COLORS.quiet : color)}
            wide={Boolean(own)}
          />
        )}
        {clusters?.means.map((line, i) => (
          <Mean key={SERIES[i]} {...{ scale, place, line }} color={highlighted ? COLORS.quiet : SERIES[i]} />
        ))}
        <Mean {...{ scale, place }} line={all.band.mean} color={COLORS.mean} />
        {highlighted && (
          <Mean {...{ scale, place }} line={highlighted.band.mean} color={COLORS.highlightedMean} />
        )}
        {own && <OwnLines {...{ scale, place, own }} bundle={all} />}
      </g>
    );
  }, [scale, all, highlighted, clusters, color, names, frame.width, frame.height, String(frame.y.domain())]);
}

interface Drawing {
  scale: Scale;
  place: Place;
}

export function BandArea({ scale, place, band, color }: Drawing & { band: Band; color: string }) {
  return <path d={bandPath(scale, band.low, band.high, place)} style={{ fill: color, opacity: 0.1 }} />;
}

export function Mean({ scale, place, line, color }: Drawing & { line: number[]; color: string }) {
  const d = linePath(scale, line, place);
  return (
    <g class="vw-chart-line">
      <path d={d} style={{ stroke: "var(--vw-bg)", opacity: 0.7 }} stroke-width={4} />
      <path d={d} style={{ stroke: color }} stroke-width={2} />
    </g>
  );
}

/** Each model in its own colour. Lines that coincide take turns, in dashes, so that none is hidden. */
function OwnLines(props: Drawing & { bundle: Bundle; own: { label: string; color: string }[] }) {
  const paths = linesOf(props.bundle).map((line) => linePath(props.scale, line, props.place));
  return (
    <g class="vw-chart-line" stroke-width={1.75}>
      {paths.map((d, line) => {
        const alike = [...paths.keys()].filter((other) => paths[other] === d);
        const turn = alike.indexOf(line);
        return (
          <path
            key={line}
            d={d}
            aria-label={props.own[line].label}
            style={{ stroke: props.own[line].color }}
            stroke-dasharray={turn ? `${DASH} ${DASH * (alike.length - 1)}` : undefined}
            stroke-dashoffset={-DASH * turn}
          />
        );
      })}
    </g>
  );
}

/** Lines that coincide are drawn once, as dark as they would be together. */
function Strands(
  props: Drawing & { bundle: Bundle; colorOf(line: number): string; faint?: boolean; wide?: boolean },
) {
  const lines = linesOf(props.bundle);
  const alpha = Math.min(0.7, 1.1 / Math.sqrt(lines.length)) * (props.faint ? 0.5 : 1);
  const alike = rollup(
    lines.keys(),
    (same) => ({ stroke: props.colorOf(same[0]), opacity: 1 - (1 - alpha) ** same.length }),
    (i) => linePath(props.scale, lines[i], props.place),
  );
  return (
    <g class="vw-chart-line" stroke-width={props.wide ? 7 : undefined}>
      {[...alike].map(([d, { stroke, opacity }]) => (
        <path key={d} d={d} style={{ stroke, strokeOpacity: opacity }} />
      ))}
    </g>
  );
}

function Brush({ frame, feature, box, onBrush }: Brushing & { frame: Frame; feature: string }) {
  const [dragged, setDragged] = useState<Box | null>(null);
  const shown = dragged ?? (box?.feature === feature ? box : null);
  const pixels = ({ x, y }: Box) => ({
    x: frame.x(Math.min(...x)),
    y: frame.y(Math.max(...y)),
    width: Math.abs(frame.x(x[1]) - frame.x(x[0])),
    height: Math.abs(frame.y(y[1]) - frame.y(y[0])),
  });

  function reach(event: PointerEvent, from: Box | null): Box {
    const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
    const share = (pixel: number, size: number) => Math.max(0, Math.min(1, pixel / size));
    const x = share(event.clientX - left, width);
    const y = frame.y.invert(frame.height * share(event.clientY - top, height));
    return { feature, x: [from?.x[0] ?? x, x], y: [from?.y[0] ?? y, y] };
  }
  function onPointerDown(event: PointerEvent) {
    if (event.button) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    setDragged(reach(event, null));
  }
  function onPointerUp(event: PointerEvent) {
    if (!dragged) return;
    const done = reach(event, dragged);
    const { width, height } = pixels(done);
    setDragged(null);
    if (Math.max(width, height) >= LEAST_DRAG) onBrush?.(done);
  }
  return (
    <>
      {shown && <rect class="vw-effects-box" {...pixels(shown)} />}
      {onBrush && (
        <rect
          class="vw-effects-brush"
          width={frame.width}
          height={frame.height}
          data-domain={JSON.stringify(frame.y.domain())}
          {...{ onPointerDown, onPointerUp }}
          onPointerMove={(event) => dragged && setDragged(reach(event, dragged))}
          onPointerCancel={() => setDragged(null)}
        />
      )}
    </>
  );
}

/** The share of all rows in each bar, and over it the share of the highlighted rows. */
function Histogram({
  plot: { scale, highlightedCounts },
  left: margin,
}: Pick<Props, "plot"> & { left: number }) {
  const shares = (counts: number[]) => {
    const total = counts.reduce((sum, count) => sum + count);
    return counts.map((count) => count / (total || 1));
  };
  const [every, some] = [shares(scale.counts), highlightedCounts && shares(highlightedCounts)];
  const top = Math.max(...every, ...(some ?? []));
  const bars = (heights: number[], inset: number) =>
    heights
      .map((height, i) => {
        const [left, right] = [scale.bars[0][i], scale.bars[1][i]];
        const gap = Math.max(0.002, (right - left) * inset);
        return height ? `M${left + gap},1V${1 - Math.max(0.04, height / top)}H${right - gap}V1Z` : "";
      })
      .join("");
  const label = `Histogram of ${scale.feature}${some ? ", with the highlighted rows" : ""}`;
  return (
    <svg
      class="vw-effects-histogram"
      style={{ marginLeft: `${margin}px`, width: `calc(100% - ${margin + RIGHT}px)` }}
      role="img"
      aria-label={label}
      viewBox="0 0 1 1"
      preserveAspectRatio="none"
    >
      <path d={bars(every, 0)} style={{ fill: "var(--vw-bar)" }} />
      {some && <path d={bars(some, 0.25)} style={{ fill: COLORS.lines }} />}
    </svg>
  );
}
