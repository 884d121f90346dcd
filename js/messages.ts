/** What travels between Python and the browser. widget/messages.py names the same types and fields. */

export type Extent = [x0: number, x1: number, y0: number, y1: number];
export type Range = [low: number | null, high: number | null];
/** Of a text column, where null stands for a missing value. */
export type Values = (string | null)[];
/** `[null, null]` lets every model through, in a column of either kind. */
export type Limit = Range | Values;
export type Point = [x: number, y: number];
export type Combine = "replace" | "add" | "remove";
export type Params = Record<string, unknown>;

export interface Traits {
  x: string;
  y: string;
  color: string;
  mode: "heatmap" | "dots";
  kernel: string;
  smoothing: number | "auto";
  resolution: number;
  marker_size: number;
  max_models: number | null;
  show_labels: boolean;
  colormap: string | string[];
  color_range: Range | null;
  filters: Record<string, Limit>;
  height: number;
  guides: Guide[];
  show_pareto: boolean;
  better: Record<string, "higher" | "lower">;
  pinned: PinnedView[];
  pinned_difference: [number, number] | null;
  share_color_range: boolean;
}

export type PinnedView = Pick<
  Traits,
  "x" | "y" | "color" | "kernel" | "smoothing" | "max_models" | "filters"
>;

export interface Drawn {
  _source: SourceData | null;
  _marks: MarksData | null;
  _surface: SurfaceData | null;
  _detail: DetailData | null;
  _overlay: OverlayData | null;
  _pins: PinData[] | null;
  _stars: StarData[] | null;
  _in_app: boolean;
  _counts: CountsData | null;
  _history: HistoryData | null;
  _tab: TabData | null;
  _revision: number;
}

/** Numbers as bytes: each is `offset + scale * stored`. */
export interface Packed {
  dtype: "uint8" | "uint16" | "uint32" | "float32" | "float64";
  data: DataView;
  offset: number;
  scale: number;
}

export interface AxisData {
  name: string;
  categories: string[] | null;
}

export interface TextData {
  name: string | null;
  values: string[];
  codes: Packed;
}

export interface MarksData {
  key: number;
  extent: Extent;
  exact: boolean;
  complete: boolean;
  xAxis: AxisData;
  yAxis: AxisData;
  colorAxis: AxisData;
  x: Packed;
  y: Packed;
  count: Packed;
  first: Packed;
  mean: Packed;
  low: Packed;
  high: Packed;
  texts: TextData[];
}

export interface SurfaceData {
  key: number;
  extent: Extent;
  resolution: number;
  levels: DataView;
  low: number;
  step: number;
  support: DataView;
  smoothing: number;
  stray: number;
}

export interface DetailData {
  extent: Extent;
  marks: MarksData | null;
  surface: SurfaceData | null;
}

export interface Guide {
  column: string;
  low: number | null;
  high: number | null;
  label: string;
}

export interface FrontData {
  x: number[];
  y: number[];
  models: number;
}

export interface OverlayData {
  front: FrontData | null;
  noise: Guide[];
}

/** A starred model that is shown, at its place on one plot's axes. */
export interface StarData {
  pin: number | null;
  model: number;
  name: string | null;
  x: number;
  y: number;
}

export interface PinData {
  caption: string;
  marks: MarksData;
  surface: SurfaceData | null;
}

export interface PreviewData {
  value: string | number;
  error: number | null;
  stray: number;
  low: number;
  step: number;
}

export interface GalleryData {
  resolution: number;
  previews: PreviewData[];
}

export interface ColumnData {
  name: string;
  group: string;
  description: string;
  better: "higher" | "lower" | null;
  text: boolean;
}

export interface KernelData {
  name: string;
  label: string;
  formula: string;
}

export interface TabTitle {
  name: string;
  title: string;
}

export interface SourceData {
  key: number;
  size: number;
  summary: string;
  positive: string | null;
  notes: string[];
  columns: ColumnData[];
  kernels: KernelData[];
  smoothingRange: [number, number];
  mostPins: number;
  tabs: TabTitle[];
  upload: string | null;
  canRestore: boolean;
}

export interface HistogramData {
  name: string;
  lows: number[];
  highs: number[];
  counts: number[];
  selected: number[];
  values: Values | null;
  unlisted: number;
}

export interface CountsData {
  shown: number;
  positions: number;
  undrawn: number;
  uncolored: number;
  selected: number;
  selectedHidden: number;
  selectedUnseen: number;
  perMark: Record<string, Packed>;
  histograms: HistogramData[];
}

export interface HistoryData {
  undo: number;
  redo: number;
}

export interface Needs {
  message: string;
  code: string;
}

export interface TabData {
  name: string;
  revision: number;
  params: Params;
  data: unknown;
  error: string | null;
  needs: Needs | null;
  /** If the params that were kept fail, their defaults. */
  reset: Params | null;
}

export interface Reply {
  id: string;
  error: string | null;
  result: { value?: unknown; copy?: string; download?: string; mime?: string } | null;
}

export interface HelloRequest {
  type: "hello";
}

export interface SetRequest {
  type: "set";
  traits: Partial<Traits> & { selected?: number[] };
}

export interface BrushRequest {
  type: "brush";
  shape: "box" | "lasso" | "pareto";
  points: Point[];
  axes: [string, string];
  combine: Combine;
}

export interface PinBrushRequest {
  type: "pin_brush";
  key: number;
  shape: "box" | "lasso";
  points: Point[];
  combine: Combine;
}

export interface GalleryRequest {
  type: "gallery";
  trait: "kernel" | "smoothing";
}

export interface PickRequest {
  type: "pick";
  key: number;
  mark: number;
  combine: Combine;
}

export interface ZoomRequest {
  type: "zoom";
  extent: Extent;
  axes: [string, string];
}

export interface TabRequest {
  type: "tab";
  name: string;
  params: Params;
}

export interface ActRequest {
  type: "act";
  tab: string;
  action: string;
  args: Params;
}

export interface UploadRequest {
  type: "upload";
  name: string;
  offset: number;
  size: number;
}

export interface RestoreRequest {
  type: "restore";
}

export interface HistoryRequest {
  type: "history";
  back: boolean;
}

export interface ViewsRequest {
  type: "views";
  count: number;
}

export interface AnswerUploadRequest {
  type: "answer_upload";
  replace: boolean;
}

export interface PageRequest {
  type: "page";
}

export type Request =
  | PageRequest
  | HistoryRequest
  | ViewsRequest
  | AnswerUploadRequest
  | HelloRequest
  | SetRequest
  | BrushRequest
  | PinBrushRequest
  | GalleryRequest
  | PickRequest
  | ZoomRequest
  | TabRequest
  | ActRequest
  | UploadRequest
  | RestoreRequest;
