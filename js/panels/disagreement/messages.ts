// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.disagreement_messages.

import type { Paging } from "../../messages";

import type { About, Card, IndexArgs, NoArgs, PlotArgs } from "../common/messages";

/** The accuracy of the models' vote, or the RMSE of their mean prediction, beside the models' own. */
export interface Together {
  score: number;
  mean: number;
  best: number;
}

/** Shares of the rows for labels, and distances for a quantity. */
export interface Summary {
  ambiguity: number;
  discrepancy: number;
  together: Together;
  reference: string;
  referenceBy: string;
  referenceAmong: boolean;
  contested: number;
}

export interface Opened {
  label: string;
  values: [string, string][];
}

/** What the models predict for one row of a quantity. */
export interface Range {
  min: number;
  mean: number;
  max: number;
}

export interface Contested {
  row: number;
  alike: number;
  votes: number[];
  range: Range | null;
  opened: Opened | null;
}

/** The profile that colours the plot, if it is not the open one, and its values that differ. */
export interface Colored {
  number: number;
  differs: [string, string][];
}

/** Whose predictions are shown: the profile's if there is one, or else the row's. */
export interface Case {
  row: number | null;
  profile: Record<string, string> | null;
}

export interface Scores {
  label: number;
  min: number;
  max: number;
  models: number;
  counts: number[];
}

export interface CaseData {
  asked: Case;
  number: number | null;
  column: string;
  votes: number[];
  range: Range | null;
  scores: Scores | null;
  scoresUpTo: number | null;
}

/** A raw column that the models read. */
export interface Field {
  name: string;
  options: string[] | null;
  complete: boolean;
}

export interface Found {
  summary: Summary;
  paging: Paging;
  rows: Contested[];
  fields: Field[] | null;
  colored: Colored | null;
  case: CaseData | null;
}

export interface Data {
  about: About;
  classes: string[];
  simplest: boolean;
  modelNames: Record<string, string>;
  card: Card | null;
  found: Found | null;
}

export interface Choices {
  row: number | null;
  profile: Record<string, string> | null;
  data: string | null;
  page: number;
  values: boolean;
  model: string | null;
}

export interface NumberArgs {
  number: number;
}

export interface ClassArgs {
  row: number | null;
  profile: Record<string, string> | null;
  label: number;
}

export interface SwitchArgs {
  on: boolean;
}

export interface Actions {
  plot: PlotArgs;
  select_model: IndexArgs;
  edit: NoArgs;
  color: Case;
  reopen: NumberArgs;
  select_class: ClassArgs;
  simplest: SwitchArgs;
}
