import { useStore } from "../../store";
import { Button, Menu, NumberField, Select } from "../../ui";
import { FORMATS } from "../models/formats";
import type { PanelProps } from "../types";
import type { Actions, Choices, Data, Key } from "./messages";
import { LETTERS, Letter } from "./parts";
import { Views } from "./Views";

/** Which two models Python takes when none is typed. */
function defaultPair({ selected, shown, tooFewRows }: Data, size = 0): string {
  if (size === 1) return "only model, twice";
  if (tooFewRows) return "two with the fewest errors, on too few rows to name a best";
  if (selected > 1) return "best two selected";
  if (shown > 1) return selected ? "selected model and the best other shown" : "best two shown";
  return shown ? "one model shown and the best hidden one" : "best two, both hidden";
}

/** A model's index, or one of the references. */
function ModelField(props: {
  label: string;
  value: Key;
  references: string[];
  disabled: boolean;
  onChange(key: Key | null): void;
}) {
  const { value, references, label } = props;
  const named = typeof value === "string" ? value : null;
  const options = [null, ...references].map((name) => ({ value: name, label: name ? `◆ ${name}` : "Model" }));
  return (
    <>
      {references.length > 0 && (
        <Select<string | null>
          {...props}
          {...{ options }}
          label={`Reference as ${label.at(-1)}`}
          value={named}
        />
      )}
      {typeof value === "number" && <NumberField {...props} value={value} />}
    </>
  );
}

export function Compare({
  data,
  params,
  setParams,
  act,
  copyFrom,
  live,
}: PanelProps<Data, Choices, Actions>) {
  const { view, choices, calls } = data;
  const pair = defaultPair(data, useStore().source.value?.size);
  const [a, b] = [params.a ?? view.models[0].index, params.b ?? view.models[1].index];
  const fixed = params.a !== null || params.b !== null;
  return (
    <Views
      {...{ view, params, setParams, live, calls }}
      addPayoff={(name) => act("add_payoff", { name })}
      applyThreshold={data.canApply ? (side) => act("apply_threshold", { side }) : undefined}
    >
      <div class="vw-row">
        {view.models.map(({ index, name }, side) => (
          <span key={side} class="vw-row vw-compare-model">
            <Letter side={side} />
            <ModelField
              label={`Model ${LETTERS[side]}`}
              value={side ? b : a}
              references={side || typeof a === "string" ? data.references : []}
              disabled={!live}
              onChange={(key) => setParams(side ? { a, b: key } : { a: key, b })}
            />
            {typeof index === "number" && name !== `Model ${index}` && (
              <span class="vw-clip" title={name}>
                {name}
              </span>
            )}
          </span>
        ))}
        <Button disabled={!live} onClick={() => setParams({ a: b, b: a })}>
          Swap
        </Button>
        <span class="vw-row">
          <span class="vw-muted">on</span>
          <Select
            label="Rows"
            value={data.chosen}
            options={choices.map(({ label }, value) => ({ label, value }))}
            disabled={!live}
            onChange={(at) => setParams({ data: choices[at].data, subset: choices[at].subset })}
          />
        </span>
        {fixed ? (
          <Button kind="link" disabled={!live} onClick={() => setParams({ a: null, b: null })}>
            Use the {pair}
          </Button>
        ) : (
          <span class="vw-note" title="The best by expected score, and the best that predicts otherwise">
            The {pair}. Type any index.
          </span>
        )}
        <span class="vw-row vw-compare-end">
          {view.models.map(
            ({ index: model, tree }, side) =>
              tree &&
              typeof model === "number" && (
                <Menu
                  key={side}
                  label={`Copy ${LETTERS[side]} as`}
                  disabled={!live}
                  items={FORMATS.map(({ label, hint, args }) => ({
                    label,
                    hint,
                    onSelect: () => copyFrom("export", { model, ...args, copy: true }),
                  }))}
                />
              ),
          )}
        </span>
      </div>
    </Views>
  );
}
