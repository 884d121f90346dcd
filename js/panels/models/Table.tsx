import type { Signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { digitsWithin, formatBrief, formatFixed, formatNumber } from "../../format";
import type { Point } from "../../messages";
import { useStore } from "../../store";
import { Button } from "../../ui";
import type { Cell, Choices, Data } from "./messages";

export function formatCell(value: Cell) {
  return typeof value === "string" ? value.replace(/^(-?)Infinity$/, "$1∞") : formatNumber(value);
}

/** One number of decimals for a column, so that its digits line up. */
function columnFormat(values: Cell[]): (value: Cell) => string {
  const numbers = values.filter((value) => typeof value === "number");
  const sizes = numbers.map(Math.abs).filter((size) => size > 0);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  // Best first, a page's values are often close. Only those that would look all alike get more digits.
  const digits = digitsWithin(Math.min(...numbers), Math.max(...numbers));
  if (digits > 6)
    return (value) => (typeof value === "number" ? formatNumber(value, digits) : formatCell(value));
  if (numbers.every(Number.isInteger) || least < 1e-4 || most >= 1e4) return formatCell;
  const decimals = Math.max(3 - Math.floor(Math.log10(most)), 1 - Math.floor(Math.log10(least)));
  return (value) => (typeof value === "number" ? formatFixed(value, decimals) : formatCell(value));
}

export function Star(props: { model: number; starred: boolean; onChange?(starred: boolean): void }) {
  const { model, starred, onChange } = props;
  // Pressing the star saves a note being typed, which stars the model before the click ends.
  const whenPressed = useRef<boolean | null>(null);
  return (
    <Button
      once
      kind="icon"
      label={`Star model ${model}`}
      pressed={starred}
      disabled={!onChange}
      onPointerDown={() => {
        whenPressed.current = starred;
      }}
      onClick={(event) => onChange?.(!(event.detail ? (whenPressed.current ?? starred) : starred))}
    >
      {starred ? "★" : "☆"}
    </Button>
  );
}

interface Props {
  data: Data;
  choose(changes: Partial<Choices>): void;
  /** Nothing can be chosen. */
  fixed: boolean;
  marked: Signal<Point | null>;
  isText(column: string): boolean;
  star?(model: number, starred: boolean): void;
}

export function Table({ data, choose, fixed, marked, isText, star }: Props) {
  const { rows, columns, sort, descending } = data;
  const known = useStore().source.value?.columns ?? [];
  // By place, not by model: the rows can change under a pointer that stays still.
  const [pointed, setPointed] = useState<number | null>(null);
  const dot = pointed === null ? null : (rows[pointed]?.dot ?? null);
  useEffect(() => {
    marked.value = dot;
  }, [dot]);
  const named = rows.some((row) => row.name !== null) && !columns.includes("name");
  const folded = rows.some((row) => row.alike > 0);
  const noted = data.listing === "starred" || rows.some((row) => data.notes[row.model]);
  const formats = columns.map((name, at) =>
    isText(name) ? (value: Cell) => String(value ?? "–") : columnFormat(rows.map((row) => row.values[at])),
  );

  function heading(
    key: string,
    label: string,
    text: boolean,
    downFirst: boolean,
    title = label,
    face = label,
  ) {
    const direction = descending ? "descending" : "ascending";
    return (
      <th
        key={key}
        scope="col"
        data-text={text || undefined}
        aria-sort={sort === key ? direction : undefined}
      >
        <button
          type="button"
          aria-label={`Sort by ${label}`}
          title={title}
          disabled={fixed}
          onClick={() => choose({ sort: key, descending: sort === key ? !descending : downFirst, page: 0 })}
        >
          <span class="vw-models-heading">{face}</span>
          {sort === key && <span>{descending ? "↓" : "↑"}</span>}
        </button>
      </th>
    );
  }

  return (
    <div class="vw-scroll">
      <table class="vw-table vw-numbers vw-models-table" aria-label="Models">
        <thead>
          <tr>
            <th scope="col" aria-label="Star" />
            {heading("index", "model", true, false, "model", "Model")}
            {folded && <th scope="col" aria-label="Alike" />}
            {named && heading("name", "name", true, false, "name", "Name")}
            {columns.map((name) => {
              const info = known.find((each) => each.name === name);
              const downFirst = !info?.text && info?.better !== "lower";
              return heading(
                `column:${name}`,
                name,
                isText(name),
                downFirst,
                `${name}: ${info?.description}`,
                info?.title,
              );
            })}
            {noted && (
              <th scope="col" data-text>
                Note
              </th>
            )}
          </tr>
        </thead>
        <tbody onPointerLeave={() => setPointed(null)} onFocusOut={() => setPointed(null)}>
          {rows.map(({ model, name, values, alike }, place) => (
            <tr
              key={model}
              aria-current={model === data.details?.model || undefined}
              onPointerEnter={() => setPointed(place)}
              onFocusIn={() => setPointed(place)}
              onClick={(event) =>
                fixed || (event.target as Element).closest(".vw-icon, .vw-link") || choose({ model })
              }
            >
              <td>
                <Star
                  model={model}
                  starred={data.stars.includes(model)}
                  onChange={star && ((starred) => star(model, starred))}
                />
              </td>
              <th scope="row" data-text>
                <button type="button" aria-label={`Show model ${model}`} disabled={fixed}>
                  {model}
                </button>
              </th>
              {folded && (
                <td data-alike>
                  {alike > 0 && (
                    <Button
                      kind="link"
                      label={`List the models that predict as model ${model} does`}
                      title="These predict as it does on every training and test row"
                      disabled={!star}
                      onClick={() => choose({ alike: model, page: 0, model })}
                    >
                      +{formatBrief(alike)} alike
                    </Button>
                  )}
                </td>
              )}
              {named && (
                <td data-text title={name ?? ""}>
                  <span class="vw-models-text">{name}</span>
                </td>
              )}
              {values.map((value, at) => (
                <td
                  key={columns[at]}
                  data-text={isText(columns[at]) || undefined}
                  title={String(value ?? "")}
                >
                  {isText(columns[at]) ? (
                    <span class="vw-models-text">{formats[at](value)}</span>
                  ) : (
                    formats[at](value)
                  )}
                </td>
              ))}
              {noted && (
                <td class="vw-models-note" data-text title={data.notes[model]}>
                  {data.notes[model]}
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
