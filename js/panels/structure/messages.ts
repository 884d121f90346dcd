// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.structure_messages.

import type { Paging } from "../../messages";

import type { NoArgs } from "../common/messages";

/** The items from `first` to `last` at the end of a path. */
export interface Part {
  path: number[];
  first: number;
  last: number;
  kind: "test" | "leaf" | "lump";
  text: string;
  exact: string;
  feature: number;
  shade: number;
  models: number;
  top: number;
  height: number;
  more: boolean;
}

export interface Path {
  path: number[];
}

/** The end of a path, or only some of what models do there. */
export interface Place {
  path: number[];
  first?: number;
  last?: number;
}

export interface Zoom {
  path: number[];
  tests: string[];
  text: string | null;
}

export interface Rule {
  leaf: number;
  conditions: string[];
  exact: string[];
  outcome: string;
  models: number;
}

export interface TreePaths {
  trees: number;
  models: number;
  features: string[];
  maxDepth: number;
  testing: number[];
  zoom: Zoom;
  parts: Part[];
  rules: Rule[];
  rulePage: Paging;
}

export interface SharedCondition {
  cut: number;
  text: string;
  exact: string;
  models: number;
  low: number;
  high: number;
}

export interface SharedFeature {
  feature: number;
  name: string;
  models: number;
  conditions: SharedCondition[];
}

export interface SharedLines {
  models: number;
  label: string | null;
  features: SharedFeature[];
  paging: Paging;
}

export interface Data {
  trees: number;
  models: number;
  features: string[];
  maxDepth: number;
  testing: number[];
  zoom: Zoom;
  parts: Part[];
  rules: Rule[];
  rulePage: Paging;
  inScope: number;
  selected: boolean;
  canUndo: boolean;
  scorecards: SharedLines | null;
}

export interface Choices {
  zoom: Place;
  filters: [number, string][];
  depth: number;
  page: number;
  cardPage: number;
}

export interface RuleArgs {
  leaf: number;
}

export interface ConditionArgs {
  cut: number;
}

export interface FeatureArgs {
  feature: number;
  used: boolean;
}

export interface Actions {
  select_part: Place;
  select_rule: RuleArgs;
  select_filtered: NoArgs;
  select_condition: ConditionArgs;
  select_feature: FeatureArgs;
  undo: NoArgs;
}
