import { sum } from "d3-array";
import type { RefObject } from "preact";
import { deliver } from "../files";
import { formatCount, plural } from "../format";
import { saveFigure } from "../plot/figure";
import type { Tool } from "../plot/gestures";
import { PinButton } from "../plot/Pinned";
import type { PlotHandle } from "../plot/Plot";
import { type Store, useStore } from "../store";
import { Menu, Popover, Segmented } from "../ui";
import { FullScreen } from "./FullScreen";
import { HistoryButtons } from "./History";
import { saveItems } from "./saving";

interface Props {
  tool: Tool;
  setTool(tool: Tool): void;
  plot: RefObject<PlotHandle | null>;
}

const MODES = [
  { value: "heatmap", label: "Heatmap" },
  { value: "dots", label: "Dots" },
] as const;

const TOOLS = [
  { value: "box", label: "Box" },
  { value: "lasso", label: "Lasso" },
  { value: "pan", label: "Pan" },
] as const;

const NOT_LIVE = "Not live: Python is busy or not connected, so this is the last view that it sent.";
const APP_STOPPED =
  "Not live: this page has lost var-widget. If that is still running, reload the page. " +
  "If you stopped it, its terminal says where any stars and notes were saved.";
const SAVED = "Not live: this is a saved page. The controls that are greyed out need Python.";

function whyNotLive({ offline, stopped, inApp }: Store): string {
  if (offline) return SAVED;
  if (inApp.value) return stopped.value ? APP_STOPPED : NOT_LIVE;
  return stopped.value
    ? "Not live: the kernel has stopped. To carry on, run the cell again."
    : `${NOT_LIVE} If its kernel has ended, run the cell again.`;
}

export function Header({ tool, setTool, plot }: Props) {
  const store = useStore();
  const [source, counts] = [store.source.value, store.counts.value];
  if (!source || !counts) return null;
  const notes = [
    counts.undrawn > 0 && `${plural(counts.undrawn, "model")} not drawn, for want of a value on an axis.`,
    counts.uncolored > 0 && `${plural(counts.uncolored, "model")} with no colour value.`,
    counts.selectedUnseen > 0 && `${plural(counts.selectedUnseen, "selected model")} not on the plot.`,
    !store.live.value && whyNotLive(store),
  ].filter(Boolean);

  const pictures = (["png", "svg"] as const).map((format) => ({
    label: `Plot as ${format.toUpperCase()}`,
    onSelect: () => plot.current && saveFigure("rashomon-set", format, [plot.current.drawing()]),
  }));

  const csv = {
    label: `${counts.selected ? "Selection" : "Models"} as CSV`,
    hint: store.live.value
      ? `${plural(counts.selected || counts.shown, "model")}, with the Models tab’s columns`
      : "Needs Python",
    disabled: !store.live.value || !counts.shown,
    async onSelect() {
      const answer = await store.ask({ type: "act", tab: "models", action: "csv", args: { scope: true } });
      store.error.value = answer.error;
      deliver(answer);
    },
  };

  // Only a table of metrics has no headline. Its rows are the models, whatever they really stand for.
  const held = source.headline ? "no rows of your data" : "rows of this table";
  const page = {
    label: "Page as HTML",
    hint: store.live.value ? `Works offline, and holds ${held}` : "Needs Python",
    disabled: !store.live.value,
    onSelect: async () => deliver(await store.ask({ type: "page" })),
  };
  const report = {
    label: "Report",
    hint: store.live.value ? "Printable pages on the first starred model, for a reviewer" : "Needs Python",
    disabled: !store.live.value,
    onSelect: async () => deliver(await store.ask({ type: "report", model: "" })),
  };

  return (
    <header class="vw-header">
      <div class="vw-row">
        {store.file.value && (
          <span class="vw-muted vw-clip vw-file" title={store.file.value}>
            {store.file.value}
          </span>
        )}
        <strong>{source.summary}</strong>
        <span class="vw-muted">
          {counts.shown < source.size && `${formatCount(counts.shown)} shown `}
          <span class="vw-positions">at {plural(counts.positions, "position")}</span>
        </span>
        {source.routineNotes.length > 0 && (
          <Popover label="Notes on the search" face={plural(source.routineNotes.length, "note")} kind="link">
            {() => (
              <ul class="vw-routine-notes">
                {source.routineNotes.map((note) => (
                  <li key={note}>{note}</li>
                ))}
              </ul>
            )}
          </Popover>
        )}
        <Selected />
        {counts.selectedHidden > 0 && (
          <span
            class="vw-muted vw-hidden-count"
            title="They are selected again when you loosen the requirements or show more models"
          >
            +{formatCount(counts.selectedHidden)} hidden
          </span>
        )}
      </div>
      <div class="vw-row">
        <HistoryButtons />
        <Segmented
          label="Mode"
          options={MODES}
          value={store.traits.value.mode}
          onChange={(mode) => store.set({ mode })}
        />
        <Segmented label="Tool" options={TOOLS} value={tool} onChange={setTool} />
        <PinButton />
        <Menu label="Export" items={[...pictures, csv, page, report, ...saveItems(store, source)]} />
        <FullScreen />
      </div>
      {source.notes.length + notes.length > 0 && (
        <p class="vw-notes" role="note">
          {source.notes.length > 0 && <span class="vw-set-notes">{source.notes.join("\n")}</span>}
          {notes.join(" ")}
        </p>
      )}
    </header>
  );
}

/** Python's exact count, or, until it comes, the count from the marks. */
function Selected() {
  const store = useStore();
  const on = store.pending.value.at(-1)?.on;
  const marks = store.pinned.value.pins.find((pin) => pin.marks === on)?.marks ?? store.picture.value?.marks;
  const preview = marks && store.pending.value.length > 0;
  const { selected = 0, selectedUnseen = 0, selectedHidden = 0 } = store.counts.value ?? {};
  const start = store.pending.value.findLastIndex((gesture) => gesture.combine === "replace");
  const unseen = start < 0 ? selectedUnseen : 0;
  const count = preview ? sum(store.selectedOf(marks)) + unseen : selected;
  // One plot's marks cannot follow what was added or removed on another's.
  const plots = new Set(
    store.pending.value.slice(Math.max(start, 0)).map((each) => each.outline?.axes.join()),
  );
  plots.delete(undefined);
  return (
    <span role="status" aria-label="Selection">
      {(count > 0 || (selectedHidden > 0 && !preview) || store.dragging.value) && (
        <button type="button" class="vw-chip" title="Clear the selection" onClick={store.clearSelection}>
          {preview && (!marks.exact || plots.size > 1) && "≈ "}
          {formatCount(count)} selected <span aria-hidden="true">×</span>
        </button>
      )}
    </span>
  );
}
