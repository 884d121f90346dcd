import { useState } from "preact/hooks";
import { listed, plural } from "../../format";
import { Button, Checkbox, Popover, Segmented } from "../../ui";
import { ModelCard, rowsName, Scope, toggled } from "../common";
import { Bound, OtherBound } from "./Bound";
import { Intervals } from "./Intervals";
import type { Data } from "./messages";
import { nameOf, type Props, VERDICTS } from "./types";
import "./importance.css";

const KINDS = [
  { value: "ratio", label: "Ratio" },
  { value: "difference", label: "Difference" },
] as const;

export function Importance(tab: Props) {
  const { data, params, setParams, live } = tab;
  return (
    <div class="vw-stack">
      <Scope about={data.about} tab={tab}>
        <Bound {...tab} />
      </Scope>
      <OtherBound {...tab} />
      <div class="vw-row">
        <Segmented
          label="Measure"
          value={params.kind}
          options={KINDS}
          disabled={!live}
          onChange={(kind) => setParams({ kind })}
        />
        {data.names.length > 1 && <AddSet {...tab} />}
      </div>
      {!data.about.count ? (
        <p class="vw-empty">No model is within the bound and the filters. Raise ε, or remove a filter.</p>
      ) : data.waiting ? (
        <div class="vw-empty">
          <p>
            For these classifiers reliance is an estimate, from seeded permutations of the{" "}
            {rowsName(data.about.data)} rows. Each model predicts them again for each feature, which can take
            a while.
          </p>
          <Button
            disabled={!live}
            onClick={() => setParams({ estimated: [...params.estimated, data.about.data] })}
          >
            Estimate reliance
          </Button>
        </div>
      ) : (
        <>
          <Words data={data} />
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

function Words({ data }: { data: Data }) {
  const singles = data.features.filter((row) => row.features.length === 1);
  const [needed, optional, unused] = Object.keys(VERDICTS).map((verdict) =>
    singles.filter((row) => row.all?.verdict === verdict).map(nameOf),
  );
  const more = singles.filter((row) => row.selection?.verdict === "needed" && row.all?.verdict !== "needed");
  const models = `${plural(data.covers, "model")}${data.about.held && data.whole ? " of the source" : ""}`;
  if (!singles.some((row) => row.all)) return null;
  return (
    <div class="vw-verdicts" role="status">
      {!data.exact && (
        <p>
          <strong>Estimated from permutations.</strong>
        </p>
      )}
      {needed.length ? (
        <p>
          {data.covers > 1 ? `Every one of the ${models}` : "The one model"} needs{" "}
          <strong>{listed(needed)}</strong>.
        </p>
      ) : (
        <p>No feature is needed by {data.covers > 1 ? `all ${models}` : "the one model"}.</p>
      )}

      {optional.length > 0 && (
        <p>
          <strong>{listed(optional)}</strong> can {optional.length > 1 && "each "}be dropped: some good model
          gains nothing from it.
        </p>
      )}
      {unused.length > 0 && <p>No model gains from {listed(unused)}.</p>}
      {more.length > 0 && (
        <p>
          Every selected model {needed.length > 0 && "also "}needs <strong>{listed(more.map(nameOf))}</strong>
          .
        </p>
      )}
    </div>
  );
}
