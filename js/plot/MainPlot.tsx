/** The widget's own plot: the store's picture, zoomed, with its gestures sent to Python. */

import { sum } from "d3-array";
import type { Ref } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../format";
import type { Extent } from "../messages";
import { type Picture, useStore } from "../store";
import { useSize } from "../ui";
import {
  DEFAULT_SURFACE,
  emptyViewCaution,
  isDefaultSurface,
  modelsWithin,
  rangeCaution,
  surfaceCaution,
} from "./cautions";
import { contains, zoomed } from "./frame";
import type { Tool } from "./gestures";
import { OverlayControls } from "./OverlayControls";
import { Plot, type PlotHandle } from "./Plot";
import { useSelecting } from "./selecting";

const REFINE_AFTER_MS = 150;

interface Props {
  tool: Tool;
  handle: Ref<PlotHandle | null>;
}

export function MainPlot(props: Props) {
  const { picture, counts } = useStore();
  const box = useRef<HTMLDivElement>(null);
  const size = useSize(box);
  const whole = picture.value;
  return (
    <div class="vw-plot-column">
      <OverlayControls />
      <div ref={box} class="vw-plot-area">
        {whole && size.width > 0 && <Zoomable {...props} {...size} whole={whole} />}
        {whole?.marks.length === 0 && (
          <p class="vw-empty">
            {counts.value?.shown ? "No model has a value on both axes." : "No model meets the requirements."}
          </p>
        )}
      </div>
    </div>
  );
}

function Zoomable({ whole, ...props }: Props & { whole: Picture; width: number; height: number }) {
  const store = useStore();
  const axes: [string, string] = [whole.marks.xAxis.name, whole.marks.yAxis.name];
  // A zoom belongs to one pair of axes of one set.
  const space = JSON.stringify([store.source.value?.key, axes]);
  const [held, setHeld] = useState<{ space: string; extent: Extent | null } | null>(null);
  const zoom = held?.space === space ? held.extent : null;
  useEffect(() => setHeld(null), [space]);

  useEffect(() => {
    if (!zoom || !store.live.value) return;
    // A little beyond the view, so that a short pan stays sharp.
    const extent = zoomed(zoom, 1.2, (zoom[0] + zoom[1]) / 2, (zoom[2] + zoom[3]) / 2);
    const timer = setTimeout(() => store.ask({ type: "zoom", extent, axes }), REFINE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [zoom, whole, store.live.value]);

  const refined = store.detailExtent.value;
  const { marks, surface } = (zoom && refined && contains(refined, zoom) && store.detail.value) || whole;
  const selecting = useSelecting(marks, ({ combine, outline }) => ({ type: "brush", combine, ...outline }));
  const traits = store.traits.value;
  const { guides, show_pareto } = traits;
  const sent = store.overlay.value;
  // The band needs the rows resampled, so it is asked for once the plot is drawn and nothing else waits.
  const due = sent?.noise === null && store.live.value && !store.busy.value;
  const asked = useRef<typeof sent>(null);
  useEffect(() => {
    if (!due || asked.current === sent) return;
    asked.current = sent;
    store.ask({ type: "band" });
  }, [due, sent]);
  const overlay = useMemo(
    () => ({ guides, noise: sent?.noise ?? [], front: show_pareto ? (sent?.front ?? null) : null }),
    [guides, sent, show_pareto],
  );
  const starred = store.stars.value;
  const stars = useMemo(() => starred?.filter((star) => star.pin === null) ?? [], [starred]);

  const total = useMemo(() => sum(whole.marks.count), [whole]);
  const inView = zoom ? modelsWithin(marks, zoom) : total;
  // Until Python has split the cells, a view between their centres only seems empty.
  const empty = zoom && total > 0 && inView === 0 && (marks.exact || !store.live.value);
  const remedy =
    store.live.value && !isDefaultSurface(traits)
      ? { label: "Use the default surface", apply: () => store.set(DEFAULT_SURFACE) }
      : { label: "Show dots only", apply: () => store.set({ mode: "dots" }) };
  // Of the whole surface, so that the plot's box holds still while zooming.
  const cautions = [
    ...surfaceCaution(traits.mode === "heatmap" ? whole.surface : null, remedy),
    ...rangeCaution(store.scale.value, () => store.set({ color_range: null })),
  ];
  const outside = `${marks.exact ? "" : "≈ "}${formatCount(total - inView)} out of view`;
  return (
    <Plot
      {...props}
      {...selecting}
      {...{ marks, surface, zoom, overlay, stars, cautions }}
      empty={empty ? emptyViewCaution(whole.marks, total, zoom, () => setHeld(null)) : undefined}
      outside={inView < total ? outside : undefined}
      label="Plot of models"
      scale={store.scale.value}
      look={traits}
      marked={store.marked.value}
      onZoom={(extent) => setHeld({ space, extent })}
    />
  );
}
