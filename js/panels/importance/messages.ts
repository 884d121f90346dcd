// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.importance_messages.

import type { About, Card, IndexArgs } from "../common/messages";

export type BoundFrom = "lowest" | "model" | "absolute";

export interface Interval {
  lower: number;
  upper: number;
  lowerModel: string;
  upperModel: string;
  verdict: "needed" | "optional" | "unused";
  counts: number[];
}

export interface Feature {
  features: string[];
  column: string;
  all: Interval | null;
  selection: Interval | null;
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

export interface FigureArgs {
  features: string[];
}

export interface Actions {
  plot: PlotFeatures;
  select_model: IndexArgs;
  narrow: NarrowArgs;
  refer: ReferArgs;
  figure: FigureArgs;
}
