import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { Button, Menu, Pager, Picker, Popover, Segmented, Select } from "../../ui";
import { Scope } from "../common";
import type { Choices, Sort } from "./messages";
import type { Tab } from "./types";

type Orders<Key extends string> = Record<Key, { label: string; meaning: string }>;

export const SORTS: Orders<Sort> = {
  importance: { label: "Importance", meaning: "How much the lines vary: the root of their mean variance" },
  disagreement: {
    label: "Disagreement",
    meaning: "How far the models’ lines are from the shape of their mean",
  },
  clusters: { label: "Cluster difference", meaning: "How far the cluster means are from the mean line" },
  similarity: {
    label: "Highlighted-line similarity",
    meaning: "How far the highlighted lines are from the mean line, less how far they are from each other",
  },
  histogram: {
    label: "Highlighted-histogram difference",
    meaning: "Total variation distance between the highlighted rows and all rows",
  },
};

export const PAIR_SORTS: Orders<Choices["pair_sort"]> = {
  h: { label: "Friedman’s H", meaning: "The interaction’s standard deviation over the prediction’s" },
  variance: { label: "Variance", meaning: "The prediction’s standard deviation" },
};

/** The props of a control for one param. `texts` has the label of each value. */
function bind(tab: Tab, name: keyof Choices, label: string, texts: Record<string, string>, also = {}) {
  return {
    label,
    value: tab.params[name] as string,
    options: Object.entries(texts).map(([value, text]) => ({ value, label: text })),
    onChange: (value: string) => tab.setParams({ [name]: value, ...also }),
    disabled: !tab.live,
  };
}

const FIRST = { page: 0 };

export function Toolbar({ tab, onRequire }: { tab: Tab; onRequire(direction: string, on: string): void }) {
  const { data, params, setParams, live } = tab;
  const detail = [params.detail].flat();
  const oneWay = detail.length ? detail.length === 1 : params.view === "one-way";
  return (
    <>
      <Scope about={data.about} tab={tab}>
        {!data.about.quantity && (
          <span class="vw-row">
            <Select
              {...bind(tab, "response", "Response", { label: "Share predicted", proba: "Mean score for" })}
            />
            <Select
              label="Class"
              value={data.label}
              options={data.classes.map((label, value) => ({ label, value }))}
              onChange={(value) => setParams({ label: data.labels[value] })}
              disabled={!live}
            />
          </span>
        )}
      </Scope>
      <div class="vw-row">
        {detail.length ? (
          <Heading tab={tab} detail={detail} />
        ) : (
          <Segmented {...bind(tab, "view", "View", { "one-way": "One-way", "two-way": "Two-way" }, FIRST)} />
        )}
        {oneWay ? (
          <Segmented
            {...bind(tab, "lines", "A line for each", { models: "Model lines", rows: "Row lines" })}
          />
        ) : (
          <Segmented
            {...bind(tab, "color", "Colour by", { interaction: "Interaction", prediction: "Prediction" })}
          />
        )}
        {!detail.length && <Finding tab={tab} />}
        <Options tab={tab} oneWay={oneWay} grid={!detail.length} />
        {data.body.kind === "feature" && data.body.plot.shape && (
          <Menu label="Require…" disabled={!live} items={requirements(detail[0], onRequire)} />
        )}
        {(data.body.kind === "features" || data.body.kind === "pairs") && (
          <Pager paging={data.body} disabled={!live} onPage={(page) => setParams({ page })} />
        )}
      </div>
    </>
  );
}

/** The controls that few need. The button names those that are not at their default, which is the first. */
function Options({ tab, oneWay, grid }: { tab: Tab; oneWay: boolean; grid: boolean }) {
  const styles = { standard: "Standard", centred: "Centred", clustered: "Clustered" };
  const types = { any: "Any type", ordered: "Ordered", nominal: "Nominal" };
  const shapes = {
    any: "Any shape",
    increasing: "Increasing",
    decreasing: "Decreasing",
    mixed: "Mixed",
    flat: "Flat",
  };
  const controls = [
    oneWay && { Control: Segmented, ...bind(tab, "style", "Style", styles) },
    grid && {
      Control: Segmented,
      ...bind(tab, "scale", "Scale", { shared: "Shared scale", local: "Local scale" }),
    },
    oneWay && grid && { Control: Select, ...bind(tab, "type", "Type", types, FIRST) },
    oneWay && grid && { Control: Select, ...bind(tab, "shape", "Shape", shapes, FIRST) },
  ].filter((each) => each !== false);
  if (!controls.length) return null;
  const changed = controls
    .flatMap(({ value, options }) => options.slice(1).filter((option) => option.value === value))
    .map(({ label }) => label)
    .join(", ");
  return (
    <Popover
      label="Options"
      face={changed ? `Options: ${changed}` : "Options"}
      title={changed || undefined}
      disabled={!tab.live}
    >
      {() => (
        <div class="vw-effects-options">
          {controls.map(({ Control, ...props }) => (
            <Fragment key={props.label}>
              <span class="vw-muted">{props.label}</span>
              <Control {...props} />
            </Fragment>
          ))}
        </div>
      )}
    </Popover>
  );
}

function requirements(feature: string, onRequire: (direction: string, on: string) => void) {
  return Object.entries({ rows: "for any row", average: "on average" }).flatMap(([on, where]) =>
    Object.entries({ increasing: "falls", decreasing: "rises" }).map(([direction, verb]) => ({
      label: `Never ${verb} ${where}`,
      hint: `as ${feature} rises`,
      onSelect: () => onRequire(direction, on),
    })),
  );
}

const choices = (features: string[]) => features.map((value) => ({ value }));

function Heading({ tab: { data, setParams, live }, detail }: { tab: Tab; detail: string[] }) {
  return (
    <>
      <Button label="Back to the grid" disabled={!live} onClick={() => setParams({ detail: [] })}>
        ‹ All
      </Button>
      {detail.map((feature, i) => (
        <Picker
          key={i}
          label={detail.length === 1 ? "Feature" : ["Feature across", "Feature up"][i]}
          value={feature}
          options={choices(data.features.filter((each) => each !== detail[1 - i]))}
          onChange={(picked) => setParams({ detail: detail.with(i, picked) })}
          disabled={!live}
        />
      ))}
    </>
  );
}

/** The ways to find a plot in the grid. */
function Finding({ tab }: { tab: Tab }) {
  const { data, params, setParams, live } = tab;
  const { body } = data;
  // Held here, so that a slow answer does not undo later typing.
  const [search, setSearch] = useState(params.search);
  const labels = (keys: string[], orders: Orders<string>) =>
    Object.fromEntries(keys.map((key) => [key, orders[key].label]));
  if (body.kind !== "features" && body.kind !== "pairs") return null;
  return (
    <>
      <input
        class="vw-field vw-effects-search"
        type="search"
        aria-label="Filter by name"
        placeholder="Filter by name"
        value={search}
        disabled={!live}
        onInput={({ currentTarget: { value } }) => {
          setSearch(value);
          setParams({ search: value, ...FIRST });
        }}
      />
      {body.kind === "pairs" && <OtherPair tab={tab} />}
      <span class="vw-row">
        <span class="vw-muted">Sort by</span>
        {body.kind === "features" ? (
          <Select
            {...bind(tab, "sort", "Sort by", labels(body.sorts, SORTS), FIRST)}
            value={body.sorts.includes(params.sort) ? params.sort : body.sort}
          />
        ) : (
          <Select
            {...bind(tab, "pair_sort", "Sort by", labels(Object.keys(PAIR_SORTS), PAIR_SORTS), FIRST)}
          />
        )}
      </span>
    </>
  );
}

function OtherPair({ tab: { data, params, setParams, live } }: { tab: Tab }) {
  const [pair, setPair] = useState(data.features.slice(0, 2));
  const options = data.features.map((value) => ({ value, label: value }));
  return (
    <Popover label="Other pair…" face="Other pair…" disabled={!live || data.features.length < 2}>
      {(close) => (
        <div class="vw-effects-form">
          <Select
            label="Across"
            value={pair[0]}
            options={options}
            onChange={(name) => setPair(pair.with(0, name))}
          />
          <Select
            label="Up"
            value={pair[1]}
            options={options}
            onChange={(name) => setPair(pair.with(1, name))}
          />
          <Button
            disabled={pair[0] === pair[1]}
            onClick={() => {
              close();
              setParams({ detail: pair, pairs: [...params.pairs, pair] });
            }}
          >
            Show pair
          </Button>
        </div>
      )}
    </Popover>
  );
}
