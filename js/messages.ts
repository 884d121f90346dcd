// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.messages.

export type Extent = [number, number, number, number];

export type Point = [number, number];

export type Range = [number | null, number | null];

export type Values = (string | null)[];

export type Limit = [number | null, number | null] | (string | null)[];

export type Combine = "replace" | "add" | "remove";

export type Axes = [string, string];

export type Params = Record<string, unknown>;

/** Numbers as bytes: each is `offset + scale * stored`. */
export interface Packed {
  dtype: "uint8" | "uint16" | "uint32" | "float32" | "float64";
  data: DataView;
  offset: number;
  scale: number;
}

/** A reference at its place on a plot's axes, which may be out of view. */
export interface ReferenceData {
  name: string;
  x: number;
  y: number;
}

export interface AxisData {
  name: string;
  title: string;
  categories: string[] | null;
}

/** A text column, or the models' names, for the first model of each mark. */
export interface TextData {
  name: string | null;
  values: string[];
  codes: Packed;
}

export interface MarksData {
  key: number;
  extent: [number, number, number, number];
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
  references: ReferenceData[];
}

export interface SurfaceData {
  key: number;
  extent: [number, number, number, number];
  resolution: number;
  levels: DataView;
  low: number;
  step: number;
  support: DataView;
  smoothing: number;
  stray: number;
}

export interface DetailData {
  extent: [number, number, number, number];
  marks: MarksData | null;
  surface: SurfaceData | null;
}

/** A labelled band, drawn whenever its column is an axis. None leaves an end open. */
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
  noise: Guide[] | null;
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
  title: string;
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

/** The parts of "1,445 trees predict default = yes (12% of 5,000 rows)". */
export interface HeadlineData {
  subject: string;
  target: string;
  rows: string | null;
}

export interface StandingData {
  who: string;
  verdict: string;
  remark: string | null;
}

export interface AdviceData {
  standing: StandingData | null;
  caution: string | null;
  cost: string | null;
  deferred: boolean;
}

export interface SourceData {
  key: number;
  size: number;
  summary: string;
  headline: HeadlineData | null;
  lacksReferences: boolean;
  hasRows: boolean;
  takesThreshold: boolean;
  notes: string[];
  routineNotes: string[];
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
  requirement: string;
  left: number | null;
  lows: number[];
  highs: number[];
  counts: number[];
  selected: number[];
  values: (string | null)[] | null;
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

/** How many steps can be undone, and redone. */
export interface HistoryData {
  undo: number;
  redo: number;
}

/** A page from 0, the items on a page, and the items in all. */
export interface Paging {
  page: number;
  size: number;
  total: number;
}

export interface Needs {
  message: string;
  code: string;
}

export interface TabData {
  name: string;
  revision: number;
  params: Record<string, unknown>;
  data: unknown;
  error: string | null;
  needs: Needs | null;
  reset: Record<string, unknown> | null;
}

/** The form that asks what an uploaded file is. */
export interface UploadChoices {
  kind: "data" | "metrics" | null;
  sheet: string | null;
  target: string | null;
  positive: string | null;
  exclude: string[];
  groups: string[];
  missing: string;
}

export interface UploadColumn {
  name: string;
  values: string;
  empty: number;
  labels: string[];
}

export interface UploadData {
  key: number;
  name: string;
  sheets: string[];
  rows: number;
  columns: UploadColumn[];
  choices: UploadChoices;
  fitting: boolean;
  error: string | null;
}

/** The traits that only Python sets. */
export interface Drawn {
  _source: SourceData | null;
  _marks: MarksData | null;
  _surface: SurfaceData | null;
  _detail: DetailData | null;
  _overlay: OverlayData | null;
  _pins: PinData[] | null;
  _stars: StarData[] | null;
  _in_app: boolean;
  _file: string | null;
  _upload_form: UploadData | null;
  _question: string | null;
  _counts: CountsData | null;
  _advice: AdviceData | null;
  _history: HistoryData | null;
  _tab: TabData | null;
  _revision: number;
}

export interface PinnedView {
  x: string;
  y: string;
  color: string;
  kernel: string;
  smoothing: number | "auto";
  max_models: number | null;
  filters: Record<string, [number | null, number | null] | (string | null)[]>;
}

export interface Result {
  value?: unknown;
  copy?: string;
  download?: string;
  mime?: string;
}

export interface Reply {
  id: string;
  error: string | null;
  result: Result | null;
}

export interface HelloRequest {
  type: "hello";
}

export interface SetRequest {
  type: "set";
  traits: Record<string, unknown>;
}

export interface BrushRequest {
  type: "brush";
  shape: "box" | "lasso" | "pareto";
  points: [number, number][];
  axes: [string, string];
  combine: "replace" | "add" | "remove";
}

export interface PinBrushRequest {
  type: "pin_brush";
  key: number;
  shape: "box" | "lasso";
  points: [number, number][];
  combine: "replace" | "add" | "remove";
}

export interface GalleryRequest {
  type: "gallery";
  trait: "kernel" | "smoothing";
}

export interface PickRequest {
  type: "pick";
  key: number;
  mark: number;
  combine: "replace" | "add" | "remove";
}

export interface ZoomRequest {
  type: "zoom";
  extent: [number, number, number, number];
  axes: [string, string];
}

export interface TabRequest {
  type: "tab";
  name: string;
  params: Record<string, unknown>;
}

export interface ActRequest {
  type: "act";
  tab: string;
  action: string;
  args: Record<string, unknown>;
}

export interface UploadRequest {
  type: "upload";
  name: string;
  offset: number;
  size: number;
}

export interface UploadStepRequest {
  type: "upload_step";
  step: "choose" | "submit" | "finish" | "stop" | "cancel";
  choices: UploadChoices;
}

export interface FitProgressRequest {
  type: "fit_progress";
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

export interface ReferencesRequest {
  type: "references";
}

export interface BandRequest {
  type: "band";
}

export interface EstimateRequest {
  type: "estimate";
}

export interface SaveRequest {
  type: "save";
  rows: boolean;
}

export interface ReportRequest {
  type: "report";
  model: string;
}

export interface PageRequest {
  type: "page";
}

export type Request = HelloRequest | SetRequest | BrushRequest | PinBrushRequest | GalleryRequest | PickRequest | ZoomRequest | TabRequest | ActRequest | UploadRequest | UploadStepRequest | FitProgressRequest | RestoreRequest | HistoryRequest | ViewsRequest | AnswerUploadRequest | PageRequest | ReportRequest | SaveRequest | ReferencesRequest | EstimateRequest | BandRequest;

/** Every setting, as the browser holds them. */
export interface Traits {
  x: string;
  y: string;
  color: string;
  threshold: number | null;
  kernel: string;
  smoothing: number | "auto";
  resolution: number;
  max_models: number | null;
  filters: Record<string, [number | null, number | null] | (string | null)[]>;
  mode: "heatmap" | "dots";
  marker_size: number;
  show_labels: boolean;
  colormap: string | string[];
  color_range: [number | null, number | null] | null;
  height: number;
  guides: Guide[];
  show_pareto: boolean;
  better: Record<string, "higher" | "lower">;
  pinned: PinnedView[];
  pinned_difference: [number, number] | null;
  share_color_range: boolean;
}

export const SYNCED = [
  "x",
  "y",
  "color",
  "threshold",
  "kernel",
  "smoothing",
  "resolution",
  "max_models",
  "filters",
  "mode",
  "marker_size",
  "show_labels",
  "colormap",
  "color_range",
  "height",
  "guides",
  "show_pareto",
  "better",
  "pinned",
  "pinned_difference",
  "share_color_range",
  "_source",
  "_marks",
  "_surface",
  "_detail",
  "_overlay",
  "_pins",
  "_stars",
  "_in_app",
  "_file",
  "_upload_form",
  "_question",
  "_counts",
  "_advice",
  "_history",
  "_tab",
  "_revision",
];
