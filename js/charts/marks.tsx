import type { Values } from "./axis";
import type { Frame } from "./Chart";

/** Colours for up to six series, which follow the theme. */
export const SERIES = ["a", "b", "c", "d", "e", "f"].map((name) => `var(--vw-series-${name})`);

interface Series {
  frame: Frame;
  x: Values;
  color?: string;
}

/** Each unbroken run of defined points, in pixels. */
function runs(frame: Frame, x: Values, y: Values): string[][] {
  const found: string[][] = [[]];
  for (let i = 0; i < x.length; i++) {
    const [px, py] = [frame.x(x[i] ?? Number.NaN), frame.y(y[i] ?? Number.NaN)];
    if (Number.isFinite(px + py)) found.at(-1)?.push(`${px.toFixed(1)},${py.toFixed(1)}`);
    else found.push([]);
  }
  return found.filter((run) => run.length);
}

interface LineProps extends Series {
  y: Values;
  width?: number;
  opacity?: number;
  dashed?: boolean;
  dots?: boolean;
}

export function Line({ frame, x, y, color = SERIES[0], width = 1.75, opacity, dashed, dots }: LineProps) {
  const points = runs(frame, x, y);
  // A path of length zero with round caps draws a dot.
  const lone = points.flatMap((run) => (dots || run.length === 1 ? run : []));
  return (
    <g class="vw-chart-line" style={{ stroke: color, opacity }}>
      <path
        d={points.map((run) => `M${run.join("L")}`).join("")}
        stroke-width={width}
        stroke-dasharray={dashed ? "4 4" : undefined}
      />
      {lone.length > 0 && <path d={lone.map((point) => `M${point}h0`).join("")} stroke-width={width + 3.5} />}
    </g>
  );
}

/** The area between two lines that are defined at the same points. */
export function Band({
  frame,
  x,
  low,
  high,
  color = SERIES[0],
  opacity = 0.16,
}: Series & { low: Values; high: Values; opacity?: number }) {
  const tops = runs(frame, x, high);
  const outlines = runs(frame, x, low).map(
    (run, i) => `M${[...run.reverse(), ...(tops[i] ?? [])].join("L")}Z`,
  );
  return <path d={outlines.join("")} style={{ fill: color, opacity }} />;
}

/** Bars centred on x that rise from zero. `step` is the distance between them, in data units. */
export function Bars({
  frame,
  x,
  y,
  step = 1,
  color = "var(--vw-series-quiet)",
}: Series & { y: Values; step?: number }) {
  const width = Math.max(1, frame.x(step) - frame.x(0) - 1);
  const bars = Array.from(y, (value, i) =>
    value ? `M${frame.x(x[i] ?? 0) - width / 2},${frame.y(0)}V${frame.y(value)}h${width}V${frame.y(0)}Z` : "",
  );
  return <path d={bars.join("")} style={{ fill: color }} />;
}

/** A dashed line across the chart, at one x or one y. */
export function Rule({
  frame,
  x,
  y,
  color = "currentColor",
}: {
  frame: Frame;
  x?: number;
  y?: number;
  color?: string;
}) {
  const d = x === undefined ? `M0,${frame.y(y ?? 0)}H${frame.width}` : `M${frame.x(x)},0V${frame.height}`;
  return <path class="vw-chart-rule" d={d} style={{ stroke: color }} />;
}

export function Legend({
  items,
}: {
  items: { label: string; color?: string; kind?: "line" | "dashed" | "area" | "solid" }[];
}) {
  return (
    <ul class="vw-chart-legend">
      {items.map(({ label, color, kind = "line" }, place) => (
        <li key={place}>
          <span class={`vw-chart-key-${kind}`} style={{ color }} />
          {label}
        </li>
      ))}
    </ul>
  );
}
