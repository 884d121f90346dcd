// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.effects_messages.

import type { About, NoArgs } from "../common/messages";

export type Sort = "importance" | "disagreement" | "clusters" | "similarity" | "histogram";

export type Label = string | number | boolean;

export type Names = string[] | null;

/** The params that a body was computed for, which lag behind the controls while Python works. */
export interface Drawing {
  lines: "models" | "rows";
  style: "standard" | "centred" | "clustered";
  response: "label" | "proba";
  color: "interaction" | "prediction";
}

export interface Choices {
  lines: "models" | "rows";
  style: "standard" | "centred" | "clustered";
  response: "label" | "proba";
  color: "interaction" | "prediction";
  data: string | null;
  view: "one-way" | "two-way";
  scale: "shared" | "local";
  label: string | number | boolean | null;
  sort: "importance" | "disagreement" | "clusters" | "similarity" | "histogram";
  search: string;
  type: "any" | "ordered" | "nominal";
  shape: "any" | "increasing" | "decreasing" | "mixed" | "flat";
  pair_sort: "h" | "variance";
  page: number;
  detail: string[];
  pairs: string[][];
}

export interface Scale {
  feature: string;
  nominal: boolean;
  labels: string[];
  starts: number[];
  ends: number[];
  joined: number;
  width: number;
  domain: [number, number] | null;
  ticks: [number, string][];
  bars: [number[], number[]];
  counts: number[];
  note: string;
}

export interface Band {
  mean: number[];
  low: number[];
  high: number[];
}

/** Some lines: a sample of them as [line, level], and the exact band of them all. */
export interface Bundle {
  count: number;
  drawn: DataView;
  origin: number;
  unit: number;
  band: Band;
}

export interface Grouping {
  ofDrawn: number[];
  sizes: number[];
  means: number[][];
}

export interface Plot {
  scale: Scale;
  shape: string | null;
  score: number | null;
  all: Bundle;
  clusters: Grouping | null;
  highlighted: Bundle | null;
  highlightedCounts: number[] | null;
}

export interface Features {
  page: number;
  size: number;
  total: number;
  kind: "features";
  sort: "importance" | "disagreement" | "clusters" | "similarity" | "histogram";
  sorts: ("importance" | "disagreement" | "clusters" | "similarity" | "histogram")[];
  extent: [number, number];
  plots: Plot[];
  names: string[] | null;
  highlighted: number;
}

export interface LabelCounts {
  label: string;
  counts: number[];
}

/** For rows, the share whose feature meets `condition`. For models, the feature's importance. */
export interface Mark {
  feature: string;
  condition: string;
  inside: number;
  outside: number;
}

export interface Cluster {
  lines: Bundle;
  share: number;
  marks: Mark[];
}

export interface Feature {
  kind: "feature";
  plot: Plot;
  names: string[] | null;
  clusterOfDrawn: number[];
  byLabel: LabelCounts[];
  actual: (number | null)[] | null;
  clusters: Cluster[];
  highlighted: number;
}

/** `values` is [level across, level up], measured from `origin` in units of `unit`. */
export interface Heatmap {
  across: Scale;
  up: Scale;
  values: DataView;
  origin: number;
  unit: number;
  occupied: DataView;
  h: number;
  deviation: number;
}

export interface Pairs {
  page: number;
  size: number;
  total: number;
  kind: "pairs";
  extent: [number, number];
  heatmaps: Heatmap[];
}

export interface Pair {
  kind: "pair";
  heatmap: Heatmap;
  margins: Plot[];
}

/** The view needs so many predictions that the user is asked first. */
export interface Ask {
  kind: "ask";
  predictions: number;
}

export interface Empty {
  kind: "empty";
}

export type Body = Features | Feature | Pairs | Pair | Ask | Empty;

export interface Data {
  about: About;
  leftOut: number;
  features: string[];
  classes: string[];
  labels: (string | number | boolean)[];
  label: number;
  width: number;
  drawn: Drawing;
  body: Features | Feature | Pairs | Pair | Ask | Empty;
}

/** A brush: x from 0 to 1 across the plot, y in the units of the lines. */
export interface Box {
  feature: string;
  x: [number, number];
  y: [number, number];
}

export interface ClusterArgs {
  feature: string;
  cluster: number;
}

export interface RequireArgs {
  feature: string;
  direction: string;
  on: string;
}

export interface Meeting {
  meet: number;
  of: number;
}

/** How many of the shown, and of the selected, models met a requirement when it was made. */
export interface Requirement {
  column: string;
  shown: Meeting;
  selected: Meeting;
}

export interface Actions {
  predict: NoArgs;
  brush: Box;
  require: RequireArgs;
  cluster: ClusterArgs;
  clear: NoArgs;
}
