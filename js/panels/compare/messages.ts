// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.compare_messages.

import type { ScorecardData, TreeData } from "../common/messages";

export type Key = number | string;

export interface Payoffs {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

export interface LiftBins {
  low: number[];
  high: number[];
  rows: number[];
  predicted: number[];
  actual: number[];
}

/** By falling threshold, from an infinite one. */
export interface Curves {
  threshold: (number | null)[];
  fpr: (number | null)[];
  tpr: (number | null)[];
  profit: number[];
}

/** At the thresholds 0, 0.01, ... 1. */
export interface AtThresholds {
  tp: number[];
  fp: number[];
  fn: number[];
  tn: number[];
  acc: number[];
  f1: number[];
  precision: number[];
  recall: number[];
  fpr: number[];
  profit: number[];
}

export interface BestThreshold {
  threshold: number | null;
  flagged: number;
  profit: number;
  as_predicted: number;
}

export interface Drawing {
  kind: string;
  tree: TreeData | null;
  scorecard: ScorecardData | null;
  marked: number[];
}

export interface Side {
  kind: string;
  tree: TreeData | null;
  scorecard: ScorecardData | null;
  marked: number[];
  index: number | string;
  name: string;
  lift: LiftBins;
}

export interface ResidualBins {
  low: number[];
  high: number[];
  rows: number[];
  predicted: number[];
  mean: number[];
  p10: number[];
  p90: number[];
}

export interface QuantitySide {
  kind: string;
  tree: TreeData | null;
  scorecard: ScorecardData | null;
  marked: number[];
  index: number | string;
  name: string;
  lift: LiftBins;
  residuals: ResidualBins;
}

export interface LabelSide {
  kind: string;
  tree: TreeData | null;
  scorecard: ScorecardData | null;
  marked: number[];
  index: number | string;
  name: string;
  lift: LiftBins;
  curve: Curves;
  auc: number | null;
  thresholds: AtThresholds;
  best: BestThreshold;
}

export interface MetricRow {
  metric: string;
  a: number | null;
  b: number | null;
  difference: number | null;
  better: "higher" | "lower" | "nearer zero";
}

export interface PairedGap {
  only_a: number;
  only_b: number;
  verdict: string;
}

/** B less A, with an interval that holds for any pair from the set. */
export interface Verdict {
  metric: string;
  difference: number;
  low: number;
  high: number;
  winner: "a" | "b" | null;
}

export interface RuleRow {
  rule: number;
  conditions: string;
  rows: number;
  leaves: [number, number] | null;
}

export interface QuantityRule {
  rule: number;
  conditions: string;
  rows: number;
  leaves: [number, number] | null;
  a_says: number;
  b_says: number;
  actual: number;
  a_mae: number;
  b_mae: number;
}

export interface LabelRule {
  rule: number;
  conditions: string;
  rows: number;
  leaves: [number, number] | null;
  disagree: number;
  a_says: string;
  b_says: string;
  a_right: number;
  b_right: number;
}

export interface Disagreements {
  count: number;
  disagree: number;
  share: number;
  exact: boolean;
}

export interface LabelRules {
  count: number;
  disagree: number;
  share: number;
  exact: boolean;
  shown: LabelRule[];
}

export interface QuantityRules {
  count: number;
  disagree: number;
  share: number;
  exact: boolean;
  shown: QuantityRule[];
}

export interface Rates {
  rows: number[];
  a: number[];
  b: number[];
  actual: number[];
}

export interface DualLift {
  rows: number[];
  a: number[];
  b: number[];
  actual: number[];
  low: number[];
  high: number[];
}

export interface Periods {
  rows: number[];
  a: number[];
  b: number[];
  actual: number[];
  a_fit: number[];
  b_fit: number[];
  x: number[];
  names: string[];
  undated: number;
}

export interface Timeline {
  columns: string[];
  column: string | null;
  given: boolean;
  series: Periods | null;
  error: string | null;
}

export interface Blend {
  weight_b: number[];
  fit: number[];
}

export interface AnyView {
  rows: number;
  notes: string[];
  about: string;
  training: boolean;
  metrics: MetricRow[];
  gap: PairedGap;
  verdicts: Verdict[];
  dual: DualLift;
  time: Timeline;
  blend: Blend;
}

export interface LabelView {
  rows: number;
  notes: string[];
  about: string;
  training: boolean;
  metrics: MetricRow[];
  gap: PairedGap;
  verdicts: Verdict[];
  dual: DualLift;
  time: Timeline;
  blend: Blend;
  task: "classification";
  models: [LabelSide, LabelSide];
  rules: LabelRules;
  classes: string[];
  klass: number;
}

export interface QuantityView {
  rows: number;
  notes: string[];
  about: string;
  training: boolean;
  metrics: MetricRow[];
  gap: PairedGap;
  verdicts: Verdict[];
  dual: DualLift;
  time: Timeline;
  blend: Blend;
  task: "regression";
  models: [QuantitySide, QuantitySide];
  rules: QuantityRules;
}

export type View = LabelView | QuantityView;

/** The Python that gives this comparison, as it is and with a time for each row. */
export interface Calls {
  plain: string;
  timed: string;
}

export interface ViewChoices {
  klass: number | null;
  bins: number;
  payoff: Payoffs;
  time: string | null;
}

/** A comparison alone in a cell. */
export interface Shown {
  view: LabelView | QuantityView;
  calls: Calls;
  params: ViewChoices;
}

export interface RowsOffered {
  data: string;
  subset: string | null;
  label: string;
}

export interface Data {
  view: LabelView | QuantityView;
  calls: Calls;
  selected: number;
  shown: number;
  choices: RowsOffered[];
  chosen: number;
  references: string[];
  tooFewRows: boolean;
  canApply: boolean;
}

export interface Choices {
  klass: number | null;
  bins: number;
  payoff: Payoffs;
  time: string | null;
  a: number | string | null;
  b: number | string | null;
  data: string | null;
  subset: string | null;
}

export interface NewColumn {
  name: string;
}

export interface WhichSide {
  side: "a" | "b";
}

export interface Actions {
  add_payoff: NewColumn;
  apply_threshold: WhichSide;
  export: Record<string, unknown>;
}
