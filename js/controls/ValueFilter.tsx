/** A filter on a column of text: tick the values to keep. */

import { useState } from "preact/hooks";
import { formatCount, plural } from "../format";
import type { HistogramData, Limit, Values } from "../messages";
import { Button } from "../ui";
import "./values.css";

export interface FilterProps {
  bins: HistogramData;
  disabled: boolean;
  onChange(limit: Limit): void;
}

const MOST_WITHOUT_SEARCH = 8;
const MOST_ROWS = 100;

const textOf = (value: string | null) => value ?? "(missing)";

export function ValueFilter(props: FilterProps & { values: Values; limit: Values }) {
  const { bins, values, limit, disabled, onChange } = props;
  const { name, counts, selected, unlisted } = bins;
  const [search, setSearch] = useState("");
  const open = limit.length === 2 && limit.every((each) => each === null);
  const ticked = new Set(open ? [] : limit);
  const keep = (kept: Values) => onChange(kept.length ? kept : [null, null]);
  const toggle = (value: string | null) =>
    keep(ticked.has(value) ? limit.filter((each) => each !== value) : [...ticked, value]);
  const found = [...values.keys()].filter((i) =>
    textOf(values[i]).toLowerCase().includes(search.toLowerCase()),
  );
  const rows = found.filter((i, place) => place < MOST_ROWS || ticked.has(values[i]));
  const share = (count: number) => `${(100 * count) / Math.max(1, ...counts)}%`;
  return (
    <>
      <div class="vw-section-head">
        <span class="vw-values-actions">
          {!open && !unlisted && (
            <Button
              kind="link"
              label={`Invert the filter on ${name}`}
              disabled={disabled}
              onClick={() => keep(values.filter((each) => !ticked.has(each)))}
            >
              Invert
            </Button>
          )}
          {open ? (
            <span class="vw-muted">Tick to keep</span>
          ) : (
            <Button kind="link" label={`Keep every ${name}`} disabled={disabled} onClick={() => keep([])}>
              All
            </Button>
          )}
        </span>
      </div>
      {values.length > MOST_WITHOUT_SEARCH && (
        <input
          class="vw-field"
          type="search"
          aria-label={`Search the values of ${name}`}
          placeholder={`Search ${plural(values.length, "value")}`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div class="vw-values">
        {rows.map((i) => (
          <label
            key={JSON.stringify(values[i])}
            class="vw-checkbox"
            data-kept={open || ticked.has(values[i])}
            title={textOf(values[i])}
            style={{ "--vw-all": share(counts[i]), "--vw-selected": share(selected[i]) }}
          >
            <input
              type="checkbox"
              aria-label={textOf(values[i])}
              checked={ticked.has(values[i])}
              disabled={disabled}
              onChange={() => toggle(values[i])}
            />
            <span class="vw-clip">{textOf(values[i])}</span>
            <span class="vw-muted">{formatCount(counts[i])}</span>
          </label>
        ))}
        {found.length > rows.length && <p>Search to reach {formatCount(found.length - rows.length)} more.</p>}
        {!found.length && <p>No value matches.</p>}
      </div>
      {unlisted > 0 && (
        <small class="vw-muted">{plural(unlisted, "rarer value")} can be named in Python only.</small>
      )}
    </>
  );
}
