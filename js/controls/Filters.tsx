import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { formatCount, formatRange } from "../format";
import type { HistogramData, Limit, Range, Values } from "../messages";
import { useStore } from "../store";
import { Button, ColumnPicker } from "../ui";
import { Section } from "./layout";
import { RangeFields } from "./RangeFields";
import { type FilterProps, ValueFilter } from "./ValueFilter";

export function Filters() {
  const store = useStore();
  const { filters, max_models } = store.traits.value;
  const size = store.source.value?.size ?? 0;
  const rows = store.counts.value?.histograms.filter(({ name }) => Object.hasOwn(filters, name)) ?? [];
  const last = rows.findLast(({ left }) => left !== null);
  const disabled = !store.live.value;
  const [added, setAdded] = useState<string | null>(null);
  // One requirement at a time shows its controls, so that the others read as a list.
  const [opened, setOpened] = useState<string | null>(null);
  const editing = opened === "" || rows.some(({ name }) => name === opened) ? opened : rows.at(-1)?.name;
  function add(name: string) {
    setAdded(name);
    setOpened(name);
    store.set({ filters: { ...filters, [name]: [null, null] } });
  }
  function remove(name: string) {
    store.set({ filters: Object.fromEntries(Object.entries(filters).filter(([key]) => key !== name)) });
  }
  return (
    <Section
      title="Requirements"
      action={
        <ColumnPicker
          label="Add requirement"
          face="Add…"
          kind="link"
          except={Object.keys(filters)}
          disabled={disabled}
          onChange={add}
        />
      }
    >
      {rows.length > 0 && <Requirement text="All models" left={size} />}
      {rows.length > 0 && max_models !== null && max_models < size && (
        <Requirement text={`The best ${formatCount(max_models)}`} left={max_models} />
      )}
      {rows.map((bins) => {
        const { name, values } = bins;
        const shared = {
          bins,
          disabled,
          onChange: (limit: Limit) => store.set({ filters: { ...filters, [name]: limit } }),
        };
        return (
          <Revealed key={name} name={name} reveal={name === added}>
            <Requirement
              text={bins.requirement}
              name={name}
              left={bins.left}
              final={bins === last}
              open={name === editing}
              onToggle={() => setOpened(name === editing ? "" : name)}
            >
              <Button
                kind="icon"
                label={`Remove the filter on ${name}`}
                disabled={disabled}
                onClick={() => remove(name)}
              >
                ×
              </Button>
            </Requirement>
            {name !== editing ? null : values ? (
              <ValueFilter {...shared} values={values} limit={filters[name] as Values} />
            ) : (
              <RangeFilter {...shared} range={filters[name] as Range} />
            )}
          </Revealed>
        );
      })}
      {last && <Cost />}
    </Section>
  );
}

/** A requirement in words, and how many models it and those above it leave. */
function Requirement(props: {
  text: string;
  left: number | null;
  name?: string;
  final?: boolean;
  open?: boolean;
  onToggle?(): void;
  children?: ComponentChildren;
}) {
  const count = props.left === null ? "" : formatCount(props.left);
  return (
    <div class="vw-requirement">
      {props.onToggle ? (
        <button
          type="button"
          class="vw-requirement-text"
          title={props.name}
          aria-expanded={props.open}
          onClick={props.onToggle}
        >
          {props.text}
        </button>
      ) : (
        <span>{props.text}</span>
      )}
      <span class={props.final ? undefined : "vw-muted"} title="Models left">
        {props.final ? <b>{count}</b> : count}
      </span>
      {props.children}
    </div>
  );
}

function Cost() {
  const store = useStore();
  const advice = store.advice.value;
  if (advice?.deferred) {
    return (
      <p class="vw-cost">
        <Button kind="link" disabled={!store.live.value} onClick={() => store.ask({ type: "estimate" })}>
          What do they cost?
        </Button>
      </p>
    );
  }
  return (
    advice?.cost && (
      <p class="vw-cost vw-muted" title="The best expected score of all models, less the best of those left">
        {advice.cost}
      </p>
    )
  );
}

/** The range that keeps these bins. An end at the edge of the data is left open. */
function rangeOfBins({ lows, highs }: HistogramData, one: number, other: number): Range {
  const [first, last] = [Math.min(one, other), Math.max(one, other)];
  const width = highs[0] - lows[0];
  const digits = Math.max(0, Math.min(100, 1 - Math.floor(Math.log10(width))));
  const tidy = (edge: number) => (width ? Number(edge.toFixed(digits)) : edge);
  return [first > 0 ? tidy(lows[first]) : null, last < lows.length - 1 ? tidy(highs[last]) : null];
}

function Revealed({
  name,
  reveal,
  children,
}: {
  name: string;
  reveal: boolean;
  children: ComponentChildren;
}) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (reveal) box.current?.scrollIntoView({ block: "nearest" });
  }, [reveal]);
  return (
    <div ref={box} class="vw-filter" role="group" aria-label={`Filter on ${name}`}>
      {children}
    </div>
  );
}

function RangeFilter({ bins, range, disabled, onChange }: FilterProps & { range: Range }) {
  const { name, lows, highs, counts, selected } = bins;
  const [drag, setDrag] = useState<[number, number] | null>(null);
  const shown = drag ? rangeOfBins(bins, ...drag) : range;
  const kept = lows.map((low, i) => {
    const middle = (low + highs[i]) / 2;
    return middle >= (shown[0] ?? -Infinity) && middle <= (shown[1] ?? Infinity);
  });
  const tallest = Math.max(1, ...counts);
  // A bin with any model in it stays visible beside one with millions.
  const height = (count: number) => (count ? `max(2px, ${(100 * count) / tallest}%)` : 0);
  function binAt(event: PointerEvent) {
    const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return Math.max(0, Math.min(lows.length - 1, Math.floor(((event.clientX - left) / width) * lows.length)));
  }
  const textOf = (i: number) => formatRange(lows[i], highs[i], 3);
  const labelled = lows.length <= 12 && lows[0] === highs[0];
  return (
    <>
      <div
        class="vw-histogram"
        role="img"
        aria-label={`Histogram of ${name}`}
        data-limited={shown.some((end) => end !== null)}
        onPointerDown={(event) => {
          if (disabled || event.button) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([binAt(event), binAt(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], binAt(event)])}
        onPointerUp={(event) => {
          if (drag) onChange(rangeOfBins(bins, drag[0], binAt(event)));
          setDrag(null);
        }}
        onPointerCancel={() => setDrag(null)}
      >
        {counts.map((count, i) => (
          <div key={lows[i]} data-kept={kept[i]} title={`${textOf(i)}: ${formatCount(count)}`}>
            <i style={{ height: height(count) }} />
            <i style={{ height: height(selected[i]) }} />
          </div>
        ))}
      </div>
      {labelled && (
        <div class="vw-bin-names" aria-hidden="true">
          {lows.map((low, i) => (
            <span key={low} class="vw-clip">
              {textOf(i)}
            </span>
          ))}
        </div>
      )}
      <div class="vw-section-head">
        <RangeFields
          label={name}
          value={shown}
          whole={[lows[0], highs[highs.length - 1]]}
          disabled={disabled}
          onChange={onChange}
        />
      </div>
    </>
  );
}
