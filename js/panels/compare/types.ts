/** What widget/panels/compare_view.py sends. Undefined and infinite numbers arrive as null. */

import type { TreeData } from "../../tree/TreeDiagram";

type Columns<Name extends string, Value = number> = Record<Name, Value[]>;

export type Outcome = "tp" | "fp" | "fn" | "tn";
export type Payoff = Record<Outcome, number>;
export type Statistic = Outcome | "acc" | "f1" | "precision" | "recall" | "fpr" | "profit";
export type Rates = Columns<"rows" | "a" | "b" | "actual">;

export interface Side {
  index: number;
  name: string;
  kind: string;
  tree: TreeData | null;
  marked: number[];
  lift: Columns<"low" | "high" | "rows" | "predicted" | "actual">;
  /** By falling threshold, from an infinite one. */
  curve: Columns<"threshold" | "fpr" | "tpr" | "profit", number | null>;
  auc: number | null;
  /** At the thresholds 0, 0.01, ... 1. */
  thresholds: Columns<Statistic>;
  best: { threshold: number | null; flagged: number; profit: number; as_predicted: number };
}

export interface Metric {
  metric: string;
  a: number | null;
  b: number | null;
  difference: number | null;
  better: "higher" | "lower";
}

interface Gap {
  difference: number;
  low: number;
  high: number;
  p_value: number;
  only_a: number;
  only_b: number;
  significant: boolean;
  verdict: string;
}

interface RuleRow {
  rule: number;
  conditions: string;
  rows: number;
  disagree: number;
  a_says: string;
  b_says: string;
  a_right: number;
  b_right: number;
  leaves: [number, number] | null;
}

export interface View {
  models: [Side, Side];
  rows: number;
  notes: string[];
  about: string;
  training: boolean;
  classes: string[];
  klass: number;
  metrics: Metric[];
  gap: Gap;
  rules: { shown: RuleRow[]; count: number; disagree: number; share: number; exact: boolean };
  dual: Rates & Columns<"low" | "high">;
  time: {
    columns: string[];
    column: string | null;
    given: boolean;
    series: (Rates & Columns<"a_acc" | "b_acc"> & { x: number[]; names: string[]; undated: number }) | null;
    error: string | null;
  };
  blend: Columns<"weight_b" | "acc">;
}

export interface ViewParams {
  klass: number | null;
  bins: number;
  payoff: Payoff;
  time: string | null;
}

/** The Python that gives this comparison, as it is and with a time for each row. */
export interface Calls {
  plain: string;
  timed: string;
}

export interface ViewProps {
  view: View;
  params: ViewParams;
  setParams(changes: Partial<ViewParams>): void;
  live: boolean;
  calls: Calls;
  /** Only where there is a set to add a column to. */
  addPayoff?(name: string): void;
  /** Only where the set can take a threshold on this class. */
  applyThreshold?(side: "a" | "b"): void;
}
