// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.importance_messages.

import type { About, Card, IndexArgs } from "../common/messages";

export type BoundFrom = "lowest" | "model" | "absolute";

export interface Interval {
  lower: number;
  upper: number;
  lowerModel: string;
  upperModel: string;
  counts: number[];
}

export interface Feature {
  features: string[];
  column: string | null;
  verdict: "needed" | "replaceable" | "all" | "most" | "some" | "few" | "untold" | "noise" | "unused" | "unavailable";
  using: number;
  leaning: number;
  all: Interval | null;
  selection: Interval | null;
  selectionLeans: boolean;
  linear: [number | null, number | null] | null;
}

/** The rise in the best objective when the search is run without some features. */
export interface Cost {
  cost: number;
  slack: number;
  withinBound: boolean;
  model: "tree" | "scorecard";
}

export interface Details {
  features: string[];
  beyond: [number | null, number | null];
  bounds: [number | null, number | null] | null;
  cost: Cost | null;
}

export interface Resampled {
  features: string[];
  quantiles: number[];
  sharePositive: number;
  low: number;
  high: number;
  counts: number[];
}

export interface Resampling {
  done: number;
  total: number;
  models: "trees" | "scorecards";
  features: Resampled[];
}

/** A bound on the loss over rows that the tab is not showing. */
export interface OtherBound {
  data: string;
  bound: number;
}

export interface Data {
  about: About;
  total: number;
  neutral: number;
  exact: boolean;
  waiting: boolean;
  selected: number;
  covers: number;
  whole: boolean;
  flawless: number;
  errors: [number, number];
  referenceErrors: number;
  bound: number | null;
  otherBound: OtherBound | null;
  names: string[];
  features: Feature[];
  wholeErrors: boolean;
  judgedOn: string;
  judgedAt: number | null;
  groups: string[][];
  details: Details | null;
  resampling: Resampling | null;
  modelNames: Record<string, string>;
  card: Card | null;
}

export interface Choices {
  data: string | null;
  kind: "ratio" | "difference";
  sets: string[][];
  bound: "lowest" | "model" | "absolute";
  reference: string | null;
  estimated: string[];
  model: string | null;
  open: string[];
  resampled: boolean;
}

export interface PlotFeatures {
  x?: string[];
  y?: string[];
  color?: string[];
}

export interface ErrorsArgs {
  errors: number | null;
}

export interface NarrowArgs {
  errors: number | null;
  data?: string;
}

export interface ReferArgs {
  index: string | null;
}

export interface FeaturesArgs {
  features: string[];
}

export interface Actions {
  plot: PlotFeatures;
  select_model: IndexArgs;
  narrow: NarrowArgs;
  refer: ReferArgs;
  figure: FeaturesArgs;
  search_again: FeaturesArgs;
  resample: Record<string, unknown>;
  estimate: Record<string, unknown>;
}
