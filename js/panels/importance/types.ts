/** What Python sends to the Importance tab. */

import type { Card, ModelNames } from "../common";
import type { PanelProps } from "../types";
import type { BoundData, Mode } from "./Bound";

type Verdict = "needed" | "optional" | "unused";

export interface Interval {
  lower: number;
  upper: number;
  lowerModel: string;
  upperModel: string;
  verdict: Verdict;
  counts: number[];
}

interface Feature {
  features: string[];
  column: string;
  /** Null where no model's reliance is defined. */
  all: Interval | null;
  selection: Interval | null;
}

export interface Data extends BoundData {
  data: "train" | "test";
  splits: ("train" | "test")[];
  neutral: number;
  exact: boolean;
  waiting: boolean;
  shown: number;
  selected: number;
  /** The number of models that the intervals cover. */
  covers: number;
  /** Such as "1,000 sampled of 6,061,396", if the set holds only some of its source. */
  held: string | null;
  whole: boolean;
  /** Models with no loss, which have no ratio. */
  flawless: number;
  names: string[];
  features: Feature[];
  modelNames: ModelNames;
  card: Card | null;
}

interface Params {
  data: "train" | "test" | null;
  kind: "ratio" | "difference";
  sets: string[][];
  bound: Mode;
  reference: string | null;
  estimated: string[];
  model: string | null;
}

export type Props = PanelProps<Data, Params>;

export const VERDICTS = { needed: "needed by all", optional: "can be dropped", unused: "helps none" };
export const nameOf = (row: Feature) => row.features.join(" + ");
