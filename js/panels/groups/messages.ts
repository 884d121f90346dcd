// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.groups_messages.

import type { Spread } from "../missing/messages";

import type { About, Card, IndexArgs, PlotArgs } from "../common/messages";

/** One model's value, and its 95% interval. */
export interface Measured {
  value: number;
  low: number;
  high: number;
}

export interface RateCell {
  rows: number;
  counted: boolean;
  column: string | null;
  spread: Spread | null;
  own: Measured | null;
}

export interface Group {
  label: string;
  rows: number;
  baseRate: number;
  rates: Record<string, RateCell>;
}

/** What decides a gap. */
export interface Behind {
  rate: string;
  label: string | null;
  higher: string | null;
  lower: string;
}

export interface GapRow {
  name: string;
  column: string;
  spread: Spread | null;
  own: Measured | null;
  expected: number | null;
  behind: Behind | null;
}

export interface ReferenceRow {
  name: string;
  score: number | null;
  gaps: (number | null)[];
}

export interface Difference {
  a: number;
  b: number;
  difference: number;
  low: number;
  high: number;
}

export interface Found {
  answer: "yes" | "cannot tell" | "none";
  verdict: string;
  model: string | null;
  differences: Difference[];
}

/** All that the tab shows of one grouping. */
export interface Comparing {
  minSize: number;
  referenceGroup: string | null;
  classes: string[];
  label: string | null;
  focus: string | null;
  groups: Group[];
  gaps: GapRow[];
  references: ReferenceRow[];
  score: string;
  gap: string;
  found: Found | null;
}

export interface Data {
  about: About;
  groupings: string[];
  grouping: string | null;
  offered: string[];
  comparing: Comparing | null;
  modelNames: Record<string, string>;
  code: string;
  card: Card | null;
}

export interface Choices {
  data: string | null;
  grouping: string | null;
  label: string | null;
  model: string | null;
  reference: string | null;
  searching: boolean;
  gap: string | null;
  tolerance: number;
}

export interface ColumnArgs {
  column: string;
}

export interface TermsArgs {
  grouping: string;
  minSize: number;
  referenceGroup: string | null;
}

export interface BestArgs {
  column: string | null;
}

export interface Actions {
  plot: PlotArgs;
  select_model: IndexArgs;
  add: ColumnArgs;
  set_terms: TermsArgs;
  show_best: BestArgs;
  trade_off: ColumnArgs;
}
