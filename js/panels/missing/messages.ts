// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.missing_messages.

import type { About, Card, IndexArgs, PlotArgs } from "../common/messages";

import type { Paging } from "../../messages";

/** The quartiles are values that some model has. */
export interface Spread {
  min: number;
  q1: number;
  median: number;
  q3: number;
  max: number;
  mean: number;
  best: number;
}

export interface Score {
  spread: Spread | null;
  column: string;
}

export interface Best {
  index: string | null;
  pending: boolean;
}

export interface Scores {
  coverage: Score;
  performance: Score;
  residual: Score | null;
  refusing: number;
  best: Best;
}

export interface PatternRow {
  features: string[];
  subset: string;
  exactly: number;
  atLeast: number;
  scores: Scores | null;
}

/** The columns that have gaps but that no model reads, and the rows with no gap in any column. */
export interface Unread {
  columns: string[];
  completeRows: number;
}

export interface FateScores {
  before: Spread | null;
  after: Spread | null;
  best: Best;
}

export interface FateRow {
  fate: "unchanged" | "changed" | "refusing";
  models: number;
  scores: FateScores | null;
}

/** The share of the rows that a model moves into a class. */
export interface Flip {
  label: string;
  spread: Spread;
}

/** Over the models that change some decision. */
export interface Changes {
  models: number;
  flipped: Spread | null;
  shift: Spread | null;
  flips: Flip[];
  coverage: Score;
}

export interface WhatIf {
  column: string;
  fates: FateRow[];
  changes: Changes | null;
}

export interface Pattern {
  features: string[];
  rows: number;
}

export interface Data {
  about: About;
  paging: Paging;
  blocks: Pattern[];
  atLeast: boolean;
  patterns: PatternRow[];
  names: string[];
  unread: Unread;
  leastRows: number;
  expected: boolean;
  whatIf: WhatIf | null;
  modelNames: Record<string, string>;
  card: Card | null;
}

export interface Choices {
  data: string | null;
  at_least: boolean;
  focus: string[];
  page: number;
  without: string[];
  find_best: boolean;
  model: string | null;
}

export interface FateArgs {
  fate: "unchanged" | "changed" | "refusing";
}

export interface Actions {
  plot: PlotArgs;
  select_model: IndexArgs;
  select_fate: FateArgs;
}
