/** What the Effects tab's components share. */

import type { PanelProps } from "../types";
import type { Actions, Box, Choices, Data } from "./messages";

export type Tab = PanelProps<Data, Choices, Actions>;

export interface Brushing {
  box: Box | null;
  /** Absent with no Python. */
  onBrush?(box: Box): void;
}
