import { ascending } from "d3-array";
import type { Choices, Data, Row } from "./messages";

export type LocalChoices = Partial<Omit<Choices, "page"> & { page: number | null }>;

/**
 * The table that Python would send, from the models that the page holds: ties by index, undefined last.
 * With a null page, it is the page of the chosen model. If any model is starred, it opens on those.
 */
export function turned(data: Data, choices: LocalChoices, isText: (column: string) => boolean): Data {
  if (!data.offline) return data;
  const { descending = data.descending, starred = data.stars.length > 0 } = choices;
  const held = starred ? data.offline.starred : data.offline.rows;
  const sort = choices.sort ?? data.sort;
  const at = data.columns.findIndex((name) => sort === `column:${name}`);
  function key(row: Row) {
    if (at < 0) return sort === "name" ? row.name : row.model;
    const value = row.values[at];
    return value === null || isText(data.columns[at]) ? value : Number(value);
  }
  const sorted = [...held].sort((first, second) => {
    const [a, b] = [key(first), key(second)];
    const order =
      a === null || b === null ? +(a === null) - +(b === null) : ascending(a, b) * (descending ? -1 : 1);
    // Python breaks ties in the expected score by size, so its own order is kept.
    return order || (sort === data.sort ? 0 : first.model - second.model);
  });
  const place = Math.max(
    0,
    sorted.findIndex((row) => row.model === choices.model),
  );
  const { page: wanted = 0 } = choices;
  const page = wanted ?? Math.floor(place / data.pageRows);
  const rows = sorted.slice(page * data.pageRows, (page + 1) * data.pageRows);
  const details = data.offline.details[choices.model ?? rows[0]?.model] ?? null;
  const shortlist = starred && ({ listing: "starred", total: held.length, alike: null } as const);
  return { ...data, ...shortlist, sort, descending, page, rows, details, listed: true, lines: held.length };
}
