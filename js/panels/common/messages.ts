// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.common_messages.

export type ModelNames = Record<string, string>;

/** Which models and rows a tab's numbers cover. */
export interface About {
  count: number;
  which: "selected" | "shown" | "starred";
  held: string | null;
  data: string;
  datasets: string[];
  rows: number;
  weighted: boolean;
  quantity: boolean;
}

export interface RowsScore {
  data: string;
  value: number;
  weighted: boolean;
}

export interface Estimate {
  column: string;
  title: string;
  test: number;
  expected: number;
  low: number;
  high: number;
  benchmark: number | null;
}

/** What to expect of one model on new rows. */
export interface Outlook {
  scores: Estimate[];
  benchmark: string | null;
  models: number;
}

export interface SplitData {
  name: string;
  test: string;
  exact: string;
  yes: number;
  no: number;
  rows: number | null;
}

export interface LeafData {
  label: string;
  klass: number;
  rows: number | null;
  right: number | null;
  spread: string | null;
}

/** A subtree that is too large to draw. */
export interface FoldedData {
  leaves: number;
  rows: number | null;
}

/** What js/tree/TreeDiagram.tsx draws. */
export interface TreeData {
  nodes: Record<number, SplitData | LeafData | FoldedData>;
  missing: string;
}

export interface LineData {
  test: string;
  exact: string;
  points: number;
}

export interface StepData {
  total: number;
  risk: string;
}

/** What js/scorecard/ScorecardTable.tsx draws. */
export interface ScorecardData {
  lines: LineData[];
  steps: StepData[];
  outcome: string;
  rule: string[];
  missing: string;
}

/** A model that a link led to, whether or not the set holds it. */
export interface Card {
  index: string;
  held: boolean;
  shown: boolean;
  tree: TreeData | null;
  scorecard: ScorecardData | null;
  name: string | null;
  label: string | null;
  accuracy: RowsScore[];
  rmse: RowsScore[];
  outlook: Outlook | null;
}

export interface NoArgs {
}

export interface PlotArgs {
  x?: string;
  y?: string;
  color?: string;
}

export interface IndexArgs {
  index: string;
}

/** The actions of a tab with plot menus and a model's card. */
export interface CardActions {
  plot: PlotArgs;
  select_model: IndexArgs;
}
