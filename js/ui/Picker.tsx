import { group } from "d3-array";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../format";
import { useStore } from "../store";
import { Popover } from "./Popover";

interface Option {
  value: string;
  label?: string;
  /** A column's name in Python, where the label is its plain title. */
  code?: string;
  group?: string;
  description?: string;
}

interface PickerProps {
  label: string;
  value?: string | null;
  options: readonly Option[];
  onChange(value: string): void;
  /** Text for the button in place of the chosen option, such as "Add…". */
  face?: string;
  kind?: "button" | "field" | "link";
  disabled?: boolean;
}

const MOST_LISTED = 400;
const labelOf = (option: Option) => option.label ?? option.value;

/** One choice among many: grouped, explained and searchable. */
export function Picker({ label, value, options, onChange, face, kind = "field", disabled }: PickerProps) {
  const chosen = options.find((option) => option.value === value);
  const title = chosen && [chosen.code ?? labelOf(chosen), chosen.description].filter(Boolean).join(": ");
  return (
    <Popover {...{ label, kind, title, disabled }} face={face ?? (chosen ? labelOf(chosen) : "Choose…")}>
      {(close) => (
        <Options
          {...{ value, options }}
          onChange={(picked) => {
            close();
            onChange(picked);
          }}
        />
      )}
    </Popover>
  );
}

/** A picker of the set's columns. */
export function ColumnPicker({
  except = [],
  ...props
}: Omit<PickerProps, "options"> & { except?: string[] }) {
  const columns = useStore().source.value?.columns ?? [];
  const options = columns
    .filter(({ name }) => !except.includes(name))
    .map((c) => ({ ...c, value: c.name, label: c.title, code: c.name }));
  return <Picker {...props} options={options} />;
}

/** The options that have every word; those that have them in their name, if any do. */
export function search(options: readonly Option[], query: string): Option[] {
  const words = query.toLowerCase().split(/\s+/);
  const having = (text: (option: Option) => string) =>
    options.filter((option) => words.every((word) => text(option).toLowerCase().includes(word)));
  const named = having((each) => [labelOf(each), each.code].join(" "));
  return named.length ? named : having((each) => [labelOf(each), each.group, each.description].join(" "));
}

function Options({ value, options, onChange }: Pick<PickerProps, "value" | "options" | "onChange">) {
  const [query, setQuery] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const found = search(options, query);
  useLayoutEffect(() => {
    // The list has no size until its popover is shown.
    queueMicrotask(() => {
      const current = list.current?.querySelector<HTMLElement>("[aria-selected=true]");
      if (current) list.current?.scrollTo(0, current.offsetTop - 160);
    });
  }, []);
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || !found.length) return;
    event.preventDefault();
    onChange((found.find((option) => [labelOf(option), option.code].includes(query)) ?? found[0]).value);
  }
  return (
    <div class="vw-picker">
      <input
        class="vw-field"
        type="search"
        aria-label="Search"
        placeholder="Search"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div ref={list} role="listbox" tabIndex={-1}>
        {[...group(found.slice(0, MOST_LISTED), (option) => option.group)].map(([name, members]) => (
          <div key={name} role="group" aria-label={name}>
            {name && <div class="vw-heading">{name}</div>}
            {members.map((option) => (
              <button
                key={option.value}
                type="button"
                role="option"
                class="vw-item"
                data-item
                tabIndex={-1}
                aria-label={option.code ?? labelOf(option)}
                aria-description={option.description}
                aria-selected={option.value === value}
                onClick={() => onChange(option.value)}
              >
                {labelOf(option)}
                {option.code && option.code !== option.label && <code class="vw-muted"> {option.code}</code>}
                {option.description && <small>{option.description}</small>}
              </button>
            ))}
          </div>
        ))}
      </div>
      {!found.length && <p class="vw-muted">Nothing matches.</p>}
      {found.length > MOST_LISTED && (
        <p class="vw-muted">Search to see {formatCount(found.length - MOST_LISTED)} more.</p>
      )}
    </div>
  );
}
