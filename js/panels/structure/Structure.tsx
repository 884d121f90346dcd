import { useState } from "preact/hooks";
import { CATEGORY_COLORS } from "../../colors";
import { formatCount, formatShare, plural } from "../../format";
import { Button, Pager, Picker, repeats, Segmented, Select } from "../../ui";
import { NoModels, Scope } from "../common";
import type { PanelProps } from "../types";
import { Conditions } from "./Conditions";
import { answer, featureColor, Icicle } from "./Icicle";
import type { Actions, Choices, Data } from "./messages";
import "./structure.css";

type Props = PanelProps<Data, Choices, Actions>;

const CLICKS = [
  { value: false, label: "Select" },
  { value: true, label: "Zoom" },
];

export function Structure(props: Props) {
  const { data, live, act, setParams } = props;
  const [clickZooms, setClickZooms] = useState(false);
  return (
    <div class="vw-structure">
      <Filters {...props} />
      {data.models ? (
        <div class="vw-structure-body">
          <div>
            <div class="vw-structure-bar">
              <Breadcrumbs {...props} />
              <span class="vw-muted">Click to</span>
              <Segmented
                label="Click to"
                options={CLICKS}
                value={clickZooms}
                onChange={setClickZooms}
                disabled={!live}
              />
            </div>
            <Icicle
              {...data}
              {...{ live, clickZooms }}
              onSelect={(place) => act("select_part", place)}
              onZoom={(zoom) => setParams({ zoom })}
            />
            <Key {...data} />
          </div>
          <Rules {...props} />
        </div>
      ) : (
        (data.trees > 0 || !data.scorecards) && <Empty {...data} />
      )}
      {data.scorecards && <Conditions shared={data.scorecards} tab={props} />}
    </div>
  );
}

function Empty({ inScope, trees }: Data) {
  if (!inScope) return <NoModels />;
  const why = trees
    ? "No tree passes these filters. Remove one."
    : "None of these models is a decision tree or a scorecard.";
  return <p class="vw-empty">{why}</p>;
}

function Filters({ data, params, setParams, act, live }: Props) {
  const { filters, depth } = params;
  const others = data.inScope - data.trees - (data.scorecards?.models ?? 0);
  const options = data.features
    .map((value, j) => ({ value, count: data.testing[j], description: plural(data.testing[j], "model") }))
    .filter(({ value, count }) => count && !filters.some(([at, name]) => at === depth && name === value))
    .sort((a, b) => b.count - a.count);
  return (
    <Scope about={{ count: data.inScope, which: data.selected ? "selected" : "shown" }}>
      {data.canUndo && (
        <Button kind="link" disabled={!live} onClick={() => act("undo")}>
          Undo selection
        </Button>
      )}
      <span class="vw-muted" role="status">
        {data.scorecards &&
          data.trees > 0 &&
          `The paths are of ${plural(data.trees, "tree")}; the scorecards are below. `}
        {others > 0 && `Leaves out ${plural(others, "model")} of another kind. `}
        {filters.length > 0 && `${formatCount(data.models)} of ${plural(data.trees, "tree")}`}
      </span>

      {filters.map(([at, name], i) => (
        <span key={`${at} ${name}`} class="vw-structure-chip">
          <span class="vw-clip">
            {name} at depth {at}
          </span>
          <Button
            once
            kind="icon"
            label={`Remove ${name} at depth ${at}`}
            disabled={!live}
            onClick={() => setParams({ filters: filters.filter((_, j) => j !== i), page: 0 })}
          >
            ×
          </Button>
        </span>
      ))}
      {filters.length > 0 && (
        <Button disabled={!live || !data.models} onClick={() => act("select_filtered")}>
          Select these
        </Button>
      )}
      {data.maxDepth > 0 && data.trees > 0 && (
        <span class="vw-row">
          <span class="vw-muted">{data.scorecards ? "Filter trees" : "Filter"}</span>
          <Select
            label="Depth to filter"
            value={depth}
            options={Array.from({ length: data.maxDepth }, (_, i) => ({
              value: i + 1,
              label: `Depth ${i + 1}`,
            }))}
            disabled={!live}
            onChange={(value) => setParams({ depth: value })}
          />
          <Picker
            label="Feature tested at that depth"
            face="Feature…"
            options={options}
            disabled={!live || !options.length}
            onChange={(name) => setParams({ filters: [...filters, [depth, name]], page: 0 })}
          />
        </span>
      )}
    </Scope>
  );
}

function Breadcrumbs({ data: { zoom }, setParams, live }: Props) {
  const texts = ["All paths", ...zoom.path.map((turn, i) => `${zoom.tests[i]}: ${answer(turn)}`)];
  if (zoom.text !== null) texts.push(zoom.text);
  return (
    <nav class="vw-structure-crumbs" aria-label="Zoom">
      {texts.slice(0, -1).map((text, i) => (
        <span key={i}>
          <Button
            kind="link"
            disabled={!live}
            onClick={() => setParams({ zoom: { path: zoom.path.slice(0, i) } })}
          >
            {text}
          </Button>
          <span aria-hidden="true"> ›</span>
        </span>
      ))}
      <strong aria-current="location">{texts.at(-1)}</strong>
    </nav>
  );
}

function Key({ parts, features }: Data) {
  const drawn = [...new Set(parts.map((part) => part.feature))].filter((j) => j >= 0).sort((a, b) => a - b);
  const named = drawn.filter((j) => j < CATEGORY_COLORS.length).map((j) => ({ j, name: features[j] }));
  if (named.length < drawn.length) named.push({ j: -1, name: "other features" });
  return (
    <div class="vw-structure-key vw-note">
      <ul aria-label="Colours">
        {named.map(({ j, name }) => (
          <li key={j}>
            <span style={{ "--vw-feature": featureColor(j) }} />
            {name}
          </li>
        ))}
      </ul>
      Within a column, height is the number of models: each goes on through both the yes and the no side.
      Darker is a higher threshold.
      {parts.some((part) => part.kind === "lump") && " Stripes join parts too thin to draw."}
      {parts.some((part) => part.more) && " A path that fades out goes on: zoom in to follow it."}
    </div>
  );
}

function Rules({ data, setParams, act, live }: Props) {
  return (
    <div>
      <div class="vw-structure-bar">
        <strong>Most shared rules</strong>
        <Pager paging={data.rulePage} disabled={!live} onPage={(page) => setParams({ page })} />
      </div>
      <ol class="vw-structure-rules" aria-label="Most shared rules">
        {data.rules.map(({ leaf, conditions, exact, outcome, models }) => (
          <li key={leaf}>
            <button
              type="button"
              class="vw-item"
              title={`${exact.join(" AND ")}\nClick to select the models with this rule`}
              disabled={!live}
              onClick={(event) => repeats(event) || act("select_rule", { leaf })}
            >
              <span>
                {conditions.map((text, i) => (
                  <span key={text} class="vw-structure-condition">
                    <span class="vw-muted">{i ? "and" : "if"}</span> {text}{" "}
                  </span>
                ))}
              </span>{" "}
              <span class="vw-structure-share">
                <strong class="vw-clip">{conditions.length ? outcome : `always ${outcome}`}</strong>{" "}
                <span class="vw-muted">
                  {plural(models, "model")} · {formatShare(models, data.models)}
                </span>
                <span style={{ "--vw-filled": `${(100 * models) / data.models}%` }} />
              </span>
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
