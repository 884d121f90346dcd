import { useState } from "preact/hooks";
import { Button, Checkbox, Popover, Segmented } from "../../ui";
import { LongWork, ModelCard, rowsName, Scope, toggled } from "../common";
import { Bound, OtherBound } from "./Bound";
import { Findings, Groups } from "./Findings";
import { Intervals } from "./Intervals";
import type { Choices } from "./messages";
import { Resamples } from "./Resamples";
import type { Props } from "./types";
import "./importance.css";

const KINDS = [
  { value: "ratio", label: "Ratio" },
  { value: "difference", label: "Difference" },
] as const;
const WITH_RESAMPLES = [...KINDS, { value: "resampled", label: "Over resamples" }] as const;

export function Importance(tab: Props) {
  const { data, params, setParams, live } = tab;
  const resampled = params.resampled && data.resampling;
  return (
    <div class="vw-stack">
      <Scope about={data.about} tab={tab}>
        <Bound {...tab} />
      </Scope>
      <OtherBound {...tab} />
      <div class="vw-row">
        <Segmented<Choices["kind"] | "resampled">
          label="Measure"
          value={resampled ? "resampled" : params.kind}
          options={data.resampling ? WITH_RESAMPLES : KINDS}
          disabled={!live}
          onChange={(kind) =>
            setParams(kind === "resampled" ? { resampled: true } : { kind, resampled: false })
          }
        />
        {data.names.length > 1 && <AddSet {...tab} />}
      </div>
      {resampled ? (
        <Resamples tab={tab} found={resampled} />
      ) : !data.about.count ? (
        <p class="vw-empty">No model is within the bound and the filters. Raise ε, or remove a filter.</p>
      ) : data.waiting ? (
        <div class="vw-empty">
          <p>
            For these models reliance is an estimate, from seeded permutations of the{" "}
            {rowsName(data.about.data)} rows. Each model predicts them again for each feature, which can take
            a while.
          </p>
          <LongWork name="Estimate reliance" step={() => tab.act("estimate")} live={live} />
        </div>
      ) : (
        <>
          <Findings data={data} />
          <Groups {...tab} />
          <Intervals {...tab} />
        </>
      )}
      <ModelCard tab={tab} card={data.card} />
    </div>
  );
}

function AddSet({ data, params, setParams, live }: Props) {
  const [ticked, setTicked] = useState<string[]>([]);
  return (
    <Popover label="Add a set of features" face="Add a set" disabled={!live}>
      {(close) => (
        <div class="vw-ticks">
          <span class="vw-muted">Features to switch together</span>
          <div>
            {data.names.map((name) => (
              <Checkbox
                key={name}
                label={name}
                value={ticked.includes(name)}
                onChange={(on) => setTicked(toggled(ticked, [name], on))}
              />
            ))}
          </div>
          <Button
            disabled={ticked.length < 2}
            onClick={() => {
              close();
              setParams({ sets: [...params.sets, data.names.filter((name) => ticked.includes(name))] });
              setTicked([]);
            }}
          >
            Add
          </Button>
        </div>
      )}
    </Popover>
  );
}
