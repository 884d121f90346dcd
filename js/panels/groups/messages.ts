// Do not edit: `python -m tools.typescript` writes this from var_widget.widget.panels.groups_messages.

import type { Spread } from "../missing/messages";

import type { About, Card, IndexArgs, PlotArgs } from "../common/messages";

export interface Rate {
  spread: Spread;
  column: string;
}

export interface Group {
  label: string;
  rows: number;
  baseRate: number | null;
  rates: Record<string, Rate>;
}

export interface Gap {
  name: string;
  column: string;
  spread: Spread;
  best: string;
}

export interface Data {
  about: About;
  groupings: string[];
  grouping: string | null;
  offered: string[];
  positive: string | null;
  groups: Group[];
  gaps: Gap[];
  modelNames: Record<string, string>;
  code: string;
  card: Card | null;
}

export interface Choices {
  data: string | null;
  grouping: string | null;
  model: string | null;
}

export interface ColumnArgs {
  column: string;
}

export interface Actions {
  plot: PlotArgs;
  select_model: IndexArgs;
  add: ColumnArgs;
  trade_off: ColumnArgs;
}
