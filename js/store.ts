/** One widget's state in the browser, shared by all its views. */

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { colorScale } from "./colors";
import { decodeMarks, decodeSurface, type Marks, type Surface, unpack } from "./decode";
import type { Drawn, MarksData, Point, Request, SurfaceData, Traits } from "./messages";
import { SYNCED } from "./messages";
import { applyGestures, type Gesture } from "./plot/brush";
import { type Answer, createTransport, type Model } from "./transport";

type Synced = Traits & Drawn;

/** What a plot draws. */
export interface Picture {
  marks: Marks;
  surface: Surface | null;
}

export interface Pin extends Picture {
  caption: string;
}

export function createStore(model: Model) {
  const transport = createTransport(model);
  const read = () => Object.fromEntries(SYNCED.map((name) => [name, model.get(name)])) as unknown as Synced;
  const synced = signal(read());
  const trait = <K extends keyof Synced>(name: K) => computed(() => synced.value[name]);

  const error = signal<string | null>(null);
  const notice = signal<string | null>(null);
  const unconfirmed = signal<Partial<Traits>[]>([]);
  const gestures = signal<Gesture[]>([]);
  const picture = signal<Picture | null>(null);
  const detail = signal<Picture | null>(null);
  const pins = signal<Pin[]>([]);
  const decoding = signal(false);

  // Surfaces inflate asynchronously. Everything is swapped at once afterwards, so parts never disagree.
  let latest = 0;
  let settled = Promise.resolve();
  async function take(turn: number) {
    const next = read();
    const held = [picture.peek(), detail.peek(), ...pins.peek()];
    const surfaceOf = async (data: SurfaceData | null) =>
      data && (held.find((each) => each?.surface?.key === data.key)?.surface ?? decodeSurface(data));
    const marksOf = (data: MarksData) =>
      held.find((each) => each?.marks.key === data.key)?.marks ?? decodeMarks(data);
    const small = next._pins ?? [];
    const [whole, part, ...surfaces] = await Promise.all(
      [next._surface, next._detail?.surface ?? null, ...small.map((pin) => pin.surface)].map(surfaceOf),
    );
    if (turn !== latest) return;
    const [marks, finer] = [next._marks, next._detail?.marks ?? next._marks].map(
      (data) => data && marksOf(data),
    );
    const keys = (list: { marks: { key: number } }[]) => list.map((pin) => pin.marks.key).join();
    batch(() => {
      synced.value = next;
      if (marks !== held[0]?.marks || whole !== held[0]?.surface) {
        picture.value = marks && { marks, surface: whole };
      }
      detail.value = next._detail && finer && { marks: finer, surface: part };
      if (keys(small) !== keys(pins.peek())) {
        pins.value = small.map((pin, i) => ({ ...pin, marks: marksOf(pin.marks), surface: surfaces[i] }));
      }
      decoding.value = false;
    });
  }
  function refresh() {
    const turn = ++latest;
    decoding.value = true;
    settled = Promise.resolve().then(() => (turn === latest ? take(turn) : undefined));
  }
  for (const name of SYNCED) model.on(`change:${name}`, refresh);
  refresh();

  /** Ask Python, and resolve once what it changed is on show. An error appears in the widget. */
  const open = signal(0);
  async function ask(request: Request, buffers?: ArrayBuffer[]): Promise<Answer> {
    if (!["tab", "zoom", "band"].includes(request.type)) error.value = null;
    open.value = open.peek() + 1;
    const answer = await transport.ask(request, buffers);
    while (decoding.peek()) await settled;
    if (answer.error && request.type !== "act") error.value = answer.error; // an action's shows in its tab
    open.value = open.peek() - 1;
    return answer;
  }

  /** Set traits. Controls show the new values at once, and go back if Python refuses them. */
  async function set(traits: Partial<Traits>) {
    unconfirmed.value = [...unconfirmed.peek(), traits];
    await ask({ type: "set", traits });
    unconfirmed.value = unconfirmed.peek().filter((each) => each !== traits);
  }

  /** Change the selection. The gesture stands in for Python's exact answer until that comes. */
  async function select(gesture: Gesture, request: Request) {
    gestures.value = [...gestures.peek(), gesture];
    await ask(request);
    gestures.value = gestures.peek().filter((each) => each !== gesture);
  }

  const traits: ReadonlySignal<Traits> = computed(() =>
    Object.assign({}, synced.value, ...unconfirmed.value),
  );
  const counts = trait("_counts");
  const dragging = signal<Gesture | null>(null);
  const pending = computed(() => (dragging.value ? [...gestures.value, dragging.value] : gestures.value));

  /** Equal for plots that put the same models in the same places. */
  function scopeOf({ key, xAxis, yAxis }: Marks): string {
    const { pinned, pinned_difference: pair, ...main } = synced.peek();
    const place = pins.peek().findIndex((pin) => pin.marks.key === key);
    const views = place < 0 ? [main] : (place < pinned.length ? [place] : (pair ?? [])).map((i) => pinned[i]);
    const limits = new Set(views.map((view) => JSON.stringify([view.filters, view.max_models])));
    return JSON.stringify([xAxis.name, yAxis.name, ...limits]);
  }

  /** How many models of each mark are selected. */
  function selectedOf(marks: Marks): Float64Array {
    const known = counts.value?.perMark[marks.key];
    // Only Python knows which of these a gesture on another kind of plot takes.
    const own = pending.value.map((each) =>
      each.on && scopeOf(each.on) !== scopeOf(marks) ? { combine: each.combine } : each,
    );
    return applyGestures(marks, known ? unpack(known) : new Float64Array(marks.length), own);
  }

  // As text, so that Python's echo of an equal value does not draw everything again.
  const coloring = computed(() => JSON.stringify([traits.value.colormap, traits.value.color_range]));
  const colormap = computed<Traits["colormap"]>(() => JSON.parse(coloring.value)[0]);
  const marks = computed(() => picture.value?.marks ?? null);
  const scale = computed(() => {
    const [colormap, range] = JSON.parse(coloring.value);
    return colorScale(colormap, range, marks.value);
  });

  return {
    live: transport.live,
    /** A shared page, which never has Python. */
    offline: transport.offline,
    /** The kernel is known to have ended, so only running the cell again helps. */
    stopped: transport.stopped,
    /** Python may free a widget that has no view left. */
    countViews: (count: number) => transport.greet({ type: "views", count }),
    withdraw: transport.withdraw,
    /** The types of the requests that Python has yet to answer. */
    waiting: transport.waiting,
    busy: computed(() => decoding.value || (transport.live.value && open.value > 0)),
    error,
    /** A passing confirmation, such as "Copied". */
    notice,
    /** What a change of set would lose, while Python waits for the user's consent. */
    question: trait("_question"),
    uploadForm: trait("_upload_form"),
    /** The name of the file that the set came from, if it came from one. */
    file: computed(() => synced.value._source?.upload ?? synced.value._file),
    traits,
    source: trait("_source"),
    counts,
    overlay: trait("_overlay"),
    advice: trait("_advice"),
    stars: trait("_stars"),
    /** In the web app, Python runs but the user has no cell to type in. */
    inApp: trait("_in_app"),
    tab: trait("_tab"),
    history: trait("_history"),
    travel: (back: boolean) => ask({ type: "history", back }),
    inGesture: transport.inGesture,
    revision: trait("_revision"),
    picture,
    detail,
    detailExtent: computed(() => synced.value._detail?.extent ?? null),
    scale,
    colormap,
    /** A picture for each pinned view, and then one for the difference of a pair, as Python last sent them. */
    pinned: computed(() => ({
      pins: pins.value,
      views: synced.value.pinned,
      pair: synced.value.pinned_difference,
    })),
    /** Where a tab wants a dot marked, in the data coordinates of the current axes. */
    marked: signal<Point | null>(null),
    /** What the reader of a shared page has chosen in the Models tab, with no Python to keep it. */
    readerChoices: signal<Record<string, unknown>>({}),
    dragging,
    pending,
    selectedOf,
    ask,
    set,
    select,
    clearSelection: () => select({ combine: "replace" }, { type: "set", traits: { selected: [] } }),
  };
}

export type Store = ReturnType<typeof createStore>;

export const StoreContext = createContext<Store>(null as never);
export const useStore = () => useContext(StoreContext);
