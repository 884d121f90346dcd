import { useStore } from "../../store";
import { Button, Menu, NumberField, Select } from "../../ui";
import { FORMATS } from "../models/formats";
import type { PanelProps } from "../types";
import { LETTERS, Letter } from "./parts";
import type { Calls, View, ViewParams } from "./types";
import { Views } from "./Views";

interface Rows {
  data: string | null;
  subset: string | null;
}

interface Data {
  view: View;
  calls: Calls;
  selected: number;
  shown: number;
  /** The rows on offer, and the place among them of those on show. */
  choices: (Rows & { label: string })[];
  chosen: number;
  canApply: boolean;
}

type Params = ViewParams & Rows & { a: number | null; b: number | null };

/** Which two models Python takes when none is typed. */
function defaultPair({ selected, shown }: Data, size = 0): string {
  if (size === 1) return "only model, twice";
  if (selected > 1) return "best two selected";
  if (shown > 1) return selected ? "selected model and the best other shown" : "best two shown";
  return shown ? "one model shown and the best hidden one" : "best two, both hidden";
}

export function Compare({ data, params, setParams, act, copyFrom, live }: PanelProps<Data, Params>) {
  const { view, choices, calls } = data;
  const pair = defaultPair(data, useStore().source.value?.size);
  const [a, b] = [params.a ?? view.models[0].index, params.b ?? view.models[1].index];
  const fixed = params.a !== null || params.b !== null;
  return (
    <Views {...{ view, params, setParams, live, calls }} addPayoff={(name) => act("add_payoff", { name })} applyThreshold={data.canApply ? (side) => act("apply_threshold", { side }) : undefined}>
      <div class="vw-row">
        {view.models.map(({ index, name }, side) => (
          <span key={side} class="vw-row vw-compare-model">
            <Letter side={side} />
            <NumberField
              label={`Model ${LETTERS[side]}`}
              value={side ? b : a}
              disabled={!live}
              onChange={(typed) => setParams(side ? { a, b: typed } : { a: typed, b })}
            />
            {name !== `Model ${index}` && (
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
          <span class="vw-note" title="The most accurate, and the most accurate that predicts otherwise">
            The {pair}. Type any index.
          </span>
        )}
        <span class="vw-row vw-compare-end">
          {view.models.map(
            ({ index: model, tree }, side) =>
              tree && (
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
