// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.models_messages.

import type { Outlook, ScorecardData, TreeData } from "../common/messages";

export type Cell = number | string | null;

export interface Row {
  model: number;
  name: string | null;
  values: (number | string | null)[];
  dot: [number, number] | null;
  alike: number;
}

export interface Confusion {
  data: string;
  weighted: boolean;
  labels: string[];
  counts: number[][];
}

/** One model of a quantity on one set of rows, as weights of rows in bins of equal width. */
export interface Residuals {
  data: string;
  weighted: boolean;
  refused: number;
  rmse: number;
  mean: number;
  span: [number, number];
  cells: [number, number, number][];
  reach: number;
  counts: number[];
}

export interface Details {
  model: number;
  name: string | null;
  kind: string | null;
  tree: TreeData | null;
  scorecard: ScorecardData | null;
  rules: string | null;
  exports: Record<string, string> | null;
  facts: ([string, number | string | null])[] | null;
  confusion: Confusion[];
  residuals: Residuals[];
  outlook: Outlook | null;
}

/** The first models of the table, and every starred one, for a page with no Python. */
export interface Offline {
  rows: Row[];
  starred: Row[];
  details: Record<number, Details>;
}

export interface Data {
  listing: "starred" | "selected" | "shown";
  total: number;
  lines: number;
  alike: number | null;
  recommended: number | null;
  page: number;
  pageRows: number;
  sort: string;
  descending: boolean;
  columns: string[];
  rows: Row[];
  details: Details | null;
  listed: boolean;
  stars: number[];
  notes: Record<number, string>;
  offline: Offline | null;
}

export interface Choices {
  sort: string | null;
  descending: boolean;
  page: number;
  columns: string[] | null;
  model: number | null;
  starred: boolean;
  alike: number | null;
}

export interface ModelArgs {
  model: number;
}

export interface StarArgs {
  model: number;
  starred: boolean;
}

export interface NoteArgs {
  model: number;
  text: string;
}

export interface ExportArgs {
  model: number;
  format?: string;
  dialect?: string;
  copy?: boolean;
}

export interface CsvArgs {
  every?: boolean;
  scope?: boolean;
}

export interface PairArgs {
  a: number;
  b: number | string;
}

export interface Actions {
  star: StarArgs;
  note: NoteArgs;
  export: ExportArgs;
  csv: CsvArgs;
  compare: PairArgs;
  go_to: ModelArgs;
}
