import type { Calls, View, ViewChoices, WhichSide } from "./messages";

export interface ViewProps<V extends View = View> {
  view: V;
  params: ViewChoices;
  setParams(changes: Partial<ViewChoices>): void;
  live: boolean;
  calls: Calls;
  /** Only where there is a set to add a column to. */
  addPayoff?(name: string): void;
  /** Only where the set can take a threshold on this class. */
  applyThreshold?(side: WhichSide["side"]): void;
}
