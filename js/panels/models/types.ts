/** What widget/panels/models.py sends. */

import type { Point } from "../../messages";
import type { TreeData } from "../../tree/TreeDiagram";

/** In a column of numbers, text stands for an infinity. */
export type Cell = number | string | null;

export interface Row {
  model: number;
  name: string | null;
  values: Cell[];
  dot: Point | null;
}

export interface Confusion {
  rows: string;
  labels: string[];
  counts: number[][];
}

export interface Details {
  model: number;
  name: string | null;
  kind: string | null;
  tree: TreeData | null;
  rules: string | null;
  exports: Record<string, string> | null;
  facts: [string, Cell][] | null;
  confusion: Confusion[];
}

export interface Data {
  listing: "starred" | "selected" | "shown";
  total: number;
  page: number;
  pageRows: number;
  /** "index", "name" or "column:<name>". */
  sort: string;
  descending: boolean;
  columns: string[];
  rows: Row[];
  details: Details | null;
  /** Whether the table lists the model of `details`, on any page. */
  listed: boolean;
  stars: number[];
  notes: Record<number, string>;
  /** The first models of the table, for a page with no Python. */
  offline?: { rows: Row[]; details: Record<number, Details> };
}

export interface Choices {
  sort: string | null;
  descending: boolean;
  page: number;
  columns: string[] | null;
  model: number | null;
  starred: boolean;
}
