/** A plot of marks that can be brushed. It knows nothing of the store, so there can be several. */

import type { Ref } from "preact";
import { useEffect, useImperativeHandle, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ColorScale } from "../colors";
import type { Marks, Surface } from "../decode";
import { formatNumber } from "../format";
import type { Extent, Point, StarData, Traits } from "../messages";
import { useTheme } from "../theme";
import { Button, Tooltip, useSize } from "../ui";
import { type Caution, CautionLine, drawCautions } from "./cautions";
import { placeDots } from "./dots";
import type { Drawing } from "./figure";
import { type Frame, frameOf } from "./frame";
import { type PlotEvents, type Tool, useGestures } from "./gestures";
import { KEY_HELP } from "./keys";
import { drawLabels } from "./labels";
import { MarkNote } from "./MarkNote";
import { drawOverlay, type Overlay, shadeBands } from "./overlay";
import { drawAxes, drawLegend, drawSurface, legendWidth, surfaceImage } from "./paint";
import { drawReferences } from "./references";
import { canvasRenderer, cleared, type Pen } from "./renderer";
import { drawStars } from "./stars";
import "./plot.css";

export interface PlotHandle {
  drawing(): Drawing;
}

export interface PlotProps extends PlotEvents {
  label: string;
  width: number;
  height: number;
  marks: Marks;
  surface: Surface | null;
  /** How many models of each mark are selected. */
  selected: Float64Array;
  /** Whether there is a selection, here or out of view, to fade the other dots for. */
  fade: boolean;
  /** The part in view, or null for all of `marks.extent`. */
  zoom: Extent | null;
  scale: ColorScale;
  look: Pick<Traits, "mode" | "marker_size" | "show_labels">;
  tool: Tool;
  /** Keep its identity stable between renders. */
  stars: StarData[];
  marked?: Point | null;
  /** The plot makes room for these, so that they hide no model. */
  cautions: Caution[];
  /** Said inside a view that holds no model. */
  empty?: Caution;
  /** How many models lie outside the zoomed view, in words. */
  outside?: string;
  /** Keep its identity stable between renders. */
  overlay?: Overlay;
  handle?: Ref<PlotHandle | null>;
}

const FADED = 0.55;
const ROOMY = 560; // in a narrower plot, words beside the zoom buttons would meet the axis title

/** Device pixels for each CSS pixel, which changes with the screen and the page's zoom. */
function usePixelRatio(): number {
  const [ratio, setRatio] = useState(devicePixelRatio);
  useEffect(() => {
    const query = matchMedia(`(resolution: ${ratio}dppx)`);
    const update = () => setRatio(devicePixelRatio);
    query.addEventListener("change", update);
    return () => query.removeEventListener("change", update);
  }, [ratio]);
  return ratio;
}

/** A canvas that is drawn again only when the frame, the theme or its own inputs change. */
function useLayer(frame: Frame, draw: (pen: Pen) => void, inputs: unknown[], blank = false) {
  const ref = useRef<HTMLCanvasElement>(null);
  const { palette } = useTheme();
  const ratio = usePixelRatio();
  useLayoutEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    canvas.hidden = blank; // even a blank canvas costs each frame a copy
    if (blank) return;
    const renderer = canvasRenderer(
      cleared(canvas, frame.width, frame.height, ratio),
      getComputedStyle(canvas).fontFamily,
    );
    draw({ ...renderer, frame, palette });
  }, [frame, palette, ratio, blank, ...inputs]);
  return { ref, draw };
}

/** Over each title, its column's name in Python as a tooltip. */
function AxisNames({ marks, frame }: { marks: Marks; frame: Frame }) {
  const { left, right, top, bottom, width } = frame;
  const places = [
    [marks.xAxis, { left, width: right - left, top: bottom + 26, height: 18 }],
    [marks.yAxis, { left: 6, width: 18, top, height: bottom - top }],
    [marks.colorAxis, { left: right + 14, width: width - right - 14, top, height: bottom - top }],
  ] as const;
  return places.map(([{ name }, box], i) => (
    <span
      key={i}
      class="vw-axis-name"
      title={name}
      style={Object.fromEntries(Object.entries(box).map(([side, px]) => [side, `${px}px`]))}
    />
  ));
}

export function Plot(props: PlotProps) {
  const { marks, surface, selected, scale, width, height, overlay, marked, fade, cautions, stars } = props;
  const { mode, marker_size, show_labels } = props.look;
  const { palette } = useTheme();
  const root = useRef<HTMLDivElement>(null);
  const banner = useRef<HTMLDivElement>(null);
  const above = Math.round(useSize(banner).height);
  const extent = props.zoom ?? marks.extent;
  const legend = legendWidth(scale, width, height);
  const frame = useMemo(
    () => frameOf(marks, extent, width, height, legend, above),
    [marks, extent, width, height, legend, above],
  );
  const heat = mode === "heatmap" ? surface : null;
  const image = useMemo(() => heat && surfaceImage(heat, scale), [heat, scale]);
  const size = marker_size * (heat ? 0.85 : 1.25);
  const dots = useMemo(() => placeDots(marks, frame, size), [marks, frame, size]);
  const plain = { marks, dots, scale, onSurface: !!heat, counts: marks.count, rimWidth: 1 };
  const chosen = { ...plain, counts: selected, boldRim: heat ? "#14161c" : palette.text, rimWidth: 1.5 };

  function drawBack(pen: Pen) {
    if (overlay) shadeBands(pen, marks, overlay);
    if (image && heat) drawSurface(pen, image, heat.extent);
    drawAxes(pen, marks);
    drawLegend(pen, marks, scale);
  }
  function drawFront(pen: Pen) {
    pen.clipped(frame, () => {
      const references = drawReferences(pen, marks.references);
      const taken = overlay ? drawOverlay(pen, marks, overlay, references) : references;
      taken.push(...drawStars(pen, stars, size, taken));
      // A lone starred model already has its name.
      const starred = new Set(stars.map((star) => star.model));
      if (show_labels) drawLabels(pen, marks, dots, taken, starred);
    });
  }
  /** On screen the cautions are elements, with a button for each remedy. */
  function drawWords(pen: Pen) {
    drawCautions(pen, cautions);
    if (props.empty) pen.text(props.empty.text, frame.left + 10, frame.top + 16, { color: palette.danger });
  }
  const overlaid = overlay?.front || overlay?.guides.length || overlay?.noise.length;
  const bare = !show_labels && !overlaid && !stars.length && !marks.references.length;
  const layers = [
    useLayer(frame, drawBack, [image, scale, overlay]),
    useLayer(frame, (pen) => pen.dots(plain), [dots, scale]),
    useLayer(frame, (pen) => pen.dots(chosen), [dots, scale, selected], !fade),
    useLayer(frame, drawFront, [dots, show_labels, overlay, stars], bare),
  ].map((layer, i) => ({ ...layer, opacity: i === 1 && fade ? FADED : 1 }));

  useImperativeHandle(props.handle ?? null, () => ({
    drawing: () => ({
      ...{ frame, palette },
      layers: [...layers, { draw: drawWords, opacity: 1 }],
      font: getComputedStyle(root.current as Element).fontFamily,
    }),
  }));

  const { handlers, outline, hovered, byKey, zoomBy } = useGestures(marks, dots, frame, props.tool, props);
  const corners = outline?.points.map(([x, y]) => [frame.x(x), frame.y(y)]) ?? [];
  const [a, b] = corners;
  const path = outline?.shape === "box" ? [a, [b[0], a[1]], b, [a[0], b[1]]] : corners;
  const ring = (x: number, y: number, r: number) => (
    <g class="vw-ring">
      <circle cx={x} cy={y} r={r} />
      <circle cx={x} cy={y} r={r} />
    </g>
  );
  const inView = marked?.every((at, i) => at !== null && at >= extent[2 * i] && at <= extent[2 * i + 1]);
  const references = marks.references
    .map(({ name, x, y }) => `The reference ${name} is at ${formatNumber(x)}, ${formatNumber(y)}. `)
    .join("");
  const origin = hovered === null ? undefined : root.current?.getBoundingClientRect();

  return (
    <div class="vw-plot" style={{ width: `${width}px`, height: `${height}px` }}>
      <div
        ref={root}
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the plot takes keys
        tabIndex={0}
        aria-label={props.label}
        aria-description={`${marks.yAxis.title} against ${marks.xAxis.title}, coloured by ${marks.colorAxis.title}. ${references}${KEY_HELP}`}
        data-tool={hovered === null ? props.tool : "pick"}
        data-frame={JSON.stringify([frame.left, frame.right, frame.bottom, frame.top, ...extent])}
        {...handlers}
      >
        {layers.map(({ ref, opacity }, i) => (
          <canvas key={i} ref={ref} style={{ opacity }} />
        ))}
        <svg aria-hidden="true">
          <rect
            class="vw-focus"
            x={frame.left}
            y={frame.top}
            width={frame.right - frame.left}
            height={frame.bottom - frame.top}
          />
          {outline && <polygon class="vw-outline" points={path.join(" ")} />}
          {hovered !== null &&
            ring(dots.x[hovered], dots.y[hovered], dots.radius(marks.count[hovered]) + 2.5)}
          {marked && inView && ring(frame.x(marked[0]), frame.y(marked[1]), size + 5)}
        </svg>
      </div>
      <AxisNames {...{ marks, frame }} />
      <div aria-live="polite" aria-atomic="true">
        {hovered !== null && origin && (
          <Tooltip x={origin.left + dots.x[hovered]} y={origin.top + dots.y[hovered]}>
            <MarkNote
              marks={marks}
              mark={hovered}
              selected={selected[hovered]}
              how={outline ? "box" : byKey ? "key" : "pointer"}
            />
          </Tooltip>
        )}
      </div>
      <div role="status" aria-label={`Cautions on: ${props.label}`}>
        <div ref={banner} class="vw-cautions">
          {cautions.map((caution, i) => (
            <CautionLine key={i} {...caution} />
          ))}
        </div>
        {props.empty && (
          <div class="vw-cautions" style={{ inset: `${frame.top}px ${legend}px auto ${frame.left}px` }}>
            <CautionLine {...props.empty} />
          </div>
        )}
      </div>
      {props.onZoom && (
        <div class="vw-zoom">
          {props.outside && width >= ROOMY && <span class="vw-muted">{props.outside}</span>}
          {props.zoom && (
            <Button kind="link" label="Reset zoom" onClick={() => props.onZoom?.(null)}>
              Reset
            </Button>
          )}
          <Button kind="icon" label="Zoom out" onClick={() => zoomBy(1 / 0.6)}>
            −
          </Button>
          <Button
            kind="icon"
            label="Zoom in"
            title="Zoom in, or scroll with Ctrl or ⌘"
            onClick={() => zoomBy(0.6)}
          >
            +
          </Button>
        </div>
      )}
    </div>
  );
}
