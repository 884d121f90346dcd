/** Pinned views, side by side under the plot. They are drawn from traits, so they need no Python. */

import { extent } from "d3-array";
import { useMemo, useRef } from "preact/hooks";
import { colorScale } from "../colors";
import type { PinnedView, Range } from "../messages";
import { type Pin, useStore } from "../store";
import { Button, Checkbox, Menu, useSize } from "../ui";
import { type Caution, DEFAULT_SURFACE, isDefaultSurface, surfaceCaution } from "./cautions";
import { saveFigure } from "./figure";
import type { Tool } from "./gestures";
import { Plot, type PlotHandle } from "./Plot";
import { useSelecting } from "./selecting";

const HEIGHT = 280;

export function PinButton() {
  const store = useStore();
  const { pinned, x, y, color, kernel, smoothing, max_models, filters } = store.traits.value;
  const most = store.source.value?.mostPins ?? 0;
  const full = pinned.length >= most;
  return (
    <Button
      title={full ? `At most ${most} views can be pinned` : "Keep this view as a small plot"}
      disabled={full || !store.live.value}
      onClick={() =>
        store.set({ pinned: [...pinned, { x, y, color, kernel, smoothing, max_models, filters }] })
      }
    >
      Pin view
    </Button>
  );
}

const valuesOf = ({ marks }: Pin) => colorScale("blue_red", null, marks).dataRange.filter(Number.isFinite);

/** As far below zero as above, so that no difference is the middle of the scale. */
function aboutZero(pin: Pin): Range {
  const { surface } = pin;
  const top = surface?.levels.reduce((a, b) => Math.max(a, b)) ?? 0;
  const ends = surface ? [surface.low, surface.low + surface.step * top] : [];
  const reach = Math.max(0, ...[...ends, ...valuesOf(pin)].map(Math.abs));
  return [-reach, reach];
}

export function PinnedViews({ tool }: { tool: Tool }) {
  const store = useStore();
  const handles = useRef<(PlotHandle | null)[]>([]).current;
  const { pins, views, pair } = store.pinned.value;
  const { share_color_range: share, pinned_difference: wanted } = store.traits.value;
  const off = !store.live.value;
  const plain = pins.slice(0, views.length);
  const ranges = useMemo(() => {
    const [low = null, high = null] = extent(plain.filter(numeric).flatMap(valuesOf));
    return pins.map((pin, i): Range | null =>
      i >= plain.length ? aboutZero(pin) : share ? [low, high] : null,
    );
  }, [pins, share]);
  if (!pins.length) return null;

  const minus = ([a, b]: number[]) => `View ${a + 1} − view ${b + 1}`;
  const titles = pins.map((pin, i) =>
    pair && i === views.length ? `${minus(pair)}: ${pin.caption}` : `${i + 1}. ${pin.caption}`,
  );
  const comparable = (a: PinnedView, b: PinnedView) => a !== b && a.x === b.x && a.y === b.y;
  const usable = [...views.keys()].filter((i) => numeric(pins[i]));
  const pairs = usable.flatMap((a) =>
    usable.filter((b) => comparable(views[a], views[b])).map((b): [number, number] => [a, b]),
  );
  const save = (format: "png" | "svg") => ({
    label: `Pinned views as ${format.toUpperCase()}`,
    onSelect() {
      const drawings = titles.map((title, i) => ({ ...(handles[i] as PlotHandle).drawing(), title }));
      saveFigure("pinned-views", format, drawings);
    },
  });
  return (
    <div class="vw-pinned" role="group" aria-label="Pinned views">
      <div class="vw-row">
        <span class="vw-heading">Pinned views</span>
        <Checkbox
          label="Share a colour range"
          value={share}
          onChange={(share_color_range) => store.set({ share_color_range })}
        />
        <span title={pairs.length ? undefined : "Needs two pinned views with the same axes"}>
          <Menu
            label="Difference"
            disabled={off || !pairs.length}
            items={pairs.map((each) => ({
              label: minus(each),
              hint: each.map((i) => `(${views[i].color}, ${pins[i].caption})`).join(" − "),
              disabled: `${each}` === `${wanted}`,
              onSelect: () => store.set({ pinned_difference: each }),
            }))}
          />
        </span>
        <Menu label="Save figure" items={[save("png"), save("svg")]} />
      </div>
      <div class="vw-pins">
        {pins.map((pin, i) => {
          const view = views.at(i);
          const name = view ? `pinned view ${i + 1}` : "the difference";
          const remedy =
            view && !off && !isDefaultSurface(view)
              ? {
                  label: "Use the default",
                  apply: () => store.set({ pinned: views.with(i, { ...view, ...DEFAULT_SURFACE }) }),
                }
              : { label: "Show dots only", apply: () => store.set({ mode: "dots" }) };
          return (
            <div key={`${pin.marks.key} ${i}`}>
              <div class="vw-section-head">
                <span class="vw-clip" title={titles[i]}>
                  {titles[i]}
                </span>
                {view && (
                  <Button kind="link" label={`Open ${name}`} disabled={off} onClick={() => store.set(view)}>
                    Open
                  </Button>
                )}
                <Button
                  kind="icon"
                  label={`Remove ${name}`}
                  disabled={off || store.waiting.value.includes("set")}
                  onClick={() =>
                    store.set(view ? { pinned: views.toSpliced(i, 1) } : { pinned_difference: null })
                  }
                >
                  ×
                </Button>
              </div>
              <PinPlot
                {...{ pin, tool, remedy }}
                label={view ? `Pinned view ${i + 1}` : "Difference of two views"}
                range={ranges[i]}
                colormap={view ? store.colormap.value : "blue_red"}
                handle={(handle) => {
                  handles[i] = handle;
                }}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}

const numeric = (pin: Pin) => !pin.marks.colorAxis.categories;

function PinPlot(props: {
  pin: Pin;
  label: string;
  tool: Tool;
  range: Range | null;
  remedy: Caution["remedy"];
  colormap: string | string[];
  handle(handle: PlotHandle | null): void;
}) {
  const { pin, range, colormap, tool } = props;
  const { marks, surface } = pin;
  const store = useStore();
  const { mode, marker_size } = store.traits.value;
  const starred = store.stars.value;
  const stars = useMemo(() => starred?.filter((star) => star.pin === marks.key) ?? [], [starred, marks]);
  const box = useRef<HTMLDivElement>(null);
  const { width } = useSize(box);
  const scale = useMemo(() => colorScale(colormap, range, marks), [colormap, range, marks]);
  const selecting = useSelecting(marks, ({ combine, outline: { shape, points } }) => ({
    type: "pin_brush",
    key: marks.key,
    ...{ shape, points, combine },
  }));
  return (
    <div ref={box} style={{ height: `${HEIGHT}px` }}>
      {width > 0 && (
        <Plot
          {...selecting}
          {...{ marks, surface, scale, width, stars }}
          cautions={surfaceCaution(mode === "heatmap" ? surface : null, props.remedy)}
          label={props.label}
          handle={props.handle}
          height={HEIGHT}
          zoom={null}
          tool={tool === "pan" ? "box" : tool}
          look={{ mode, marker_size, show_labels: false }}
        />
      )}
    </div>
  );
}
