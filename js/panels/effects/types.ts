/** What widget/panels/effects.py sends. Positions across a plot run from 0 to 1. */

import type { Domain } from "../../charts";
import type { Paging } from "../../ui";
import type { PanelProps } from "../types";

export type Sort = "importance" | "disagreement" | "clusters" | "similarity" | "histogram";
export type Label = string | number | boolean;

export type Params = {
  view: "one-way" | "two-way";
  lines: "models" | "rows";
  style: "standard" | "centred" | "clustered";
  scale: "shared" | "local";
  response: "label" | "proba";
  label: Label | null;
  sort: Sort;
  search: string;
  type: string;
  shape: string;
  color: "interaction" | "prediction";
  pair_sort: "h" | "variance";
  page: number;
  detail: string[];
  pairs: string[][];
};

export interface Scale {
  feature: string;
  nominal: boolean;
  labels: string[];
  starts: number[];
  ends: number[];
  /** The levels after this many, such as "missing", stand apart. */
  joined: number;
  width: number;
  domain: Domain | null;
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

export interface Bundle {
  count: number;
  drawn: DataView;
  band: Band;
}

export interface Plot {
  scale: Scale;
  shape: string | null;
  score: number | null;
  all: Bundle;
  clusters: { ofDrawn: number[]; sizes: number[]; means: number[][] } | null;
  highlighted: Bundle | null;
  highlightedCounts: number[] | null;
}

export interface Mark {
  feature: string;
  condition: string;
  inside: number;
  outside: number;
}

export interface Heatmap {
  across: Scale;
  up: Scale;
  values: DataView;
  unit: number;
  occupied: DataView;
  h: number;
  deviation: number;
}

/** The model of each line that is drawn, if the lines are models that have names or are few. */
export type Names = string[] | null;

export interface Features extends Paging {
  kind: "features";
  sort: Sort;
  sorts: Sort[];
  extent: Domain;
  plots: Plot[];
  names: Names;
  highlighted: number;
}

export interface Feature {
  kind: "feature";
  plot: Plot;
  names: Names;
  clusterOfDrawn: number[];
  byLabel: { label: string; counts: number[] }[];
  clusters: { lines: Bundle; marks: Mark[] }[];
  highlighted: number;
}

export interface Pairs extends Paging {
  kind: "pairs";
  extent: Domain;
  heatmaps: Heatmap[];
}

export interface Pair {
  kind: "pair";
  heatmap: Heatmap;
  margins: [Plot, Plot];
}

export interface Data {
  features: string[];
  classes: string[];
  labels: Label[];
  label: number;
  /** The params that the body was computed for, which lag behind the controls while Python works. */
  drawn: Pick<Params, "lines" | "style" | "response" | "color">;
  models: number;
  selected: boolean;
  rows: number;
  leftOut: number;
  body: Features | Feature | Pairs | Pair | { kind: "ask"; predictions: number } | { kind: "empty" };
}

export type Tab = PanelProps<Data, Params>;

/** A brush: x across the plot, y in the units of the lines. */
export type Box = { feature: string; x: Domain; y: Domain };

export interface Brushing {
  box: Box | null;
  /** Absent with no Python. */
  onBrush?(box: Box): void;
}
