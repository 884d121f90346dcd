/** What the Importance tab's components share. */

import { formatFixed, formatNumber, formatRange } from "../../format";
import type { PanelProps } from "../types";
import type { Actions, Choices, Data, Feature } from "./messages";

export type Props = PanelProps<Data, Choices, Actions>;

export const VERDICTS: Record<Feature["verdict"], string> = {
  needed: "needed by all",
  replaceable: "can be replaced",
  all: "all lean on it",
  most: "most lean on it",
  some: "some lean on it",
  few: "a few lean on it",
  untold: "too few rows to tell",
  noise: "used, no clear gain",
  unused: "used by none",
  unavailable: "no model could use it",
};

type Row = { features: string[] };

export const nameOf = (row: Row) => row.features.join(" + ");
export const sameAs = (features: string[]) => (row: Row) =>
  JSON.stringify(row.features) === JSON.stringify(features);

export const linearRange = ([lower, upper]: [number | null, number | null]) =>
  upper === null ? `from ${formatNumber(lower)}, with no limit` : formatRange(lower, upper);

/** Writes a column of numbers alike. A squared error can be of any size. */
export function writerFor(values: number[]) {
  const size = Math.max(...values.map(Math.abs));
  return (value: number) =>
    size > 0 && size < 0.005
      ? formatNumber(value, 3)
      : formatFixed(value, size < 10 ? 3 : size < 1000 ? 1 : 0);
}

/** The other columns that move with a single one. */
export const partnersOf = (data: Data, { features: [name, ...more] }: Row) =>
  (more.length ? [] : (data.groups.find((group) => group.includes(name)) ?? [])).filter(
    (each) => each !== name,
  );
