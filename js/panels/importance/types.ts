/** What the Importance tab's components share. */

import type { PanelProps } from "../types";
import type { Actions, Choices, Data, Feature } from "./messages";

export type Props = PanelProps<Data, Choices, Actions>;

export const VERDICTS = { needed: "needed by all", optional: "can be dropped", unused: "helps none" };
export const nameOf = (row: Feature) => row.features.join(" + ");
