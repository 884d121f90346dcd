import type { Domain } from "../../charts";
import { formatCount, listed, plural } from "../../format";
import { Button, Pager, Segmented } from "../../ui";
import {
  CountCell,
  domainOfSpreads,
  ModelCard,
  NoModels,
  PlotMenu,
  Scope,
  SpreadCell,
  toggled,
  useHost,
} from "../common";
import type { PanelProps } from "../types";
import { Best, BestHeading } from "./Best";
import type { Actions, Pattern as Block, Choices, Data } from "./messages";
import { WhatIf } from "./WhatIf";
import "./missing.css";

export type Props = PanelProps<Data, Choices, Actions>;

const MATCHES = [
  { value: false, label: "Exactly these" },
  { value: true, label: "At least these" },
];
const COVERAGE = { key: "coverage", what: "Coverage" } as const;
const LABEL_COLUMNS = [COVERAGE, { key: "performance", what: "Accuracy" }] as const;
const QUANTITY_COLUMNS = [
  COVERAGE,
  { key: "performance", what: "RMSE" },
  { key: "residual", what: "Mean residual" },
] as const;
const SHARES: Domain = [0, 1];
const MOST_BLOCKS = 12;
const STEP = 16; // pixels between the columns of dots, and between the lines of their names

export function Missing(tab: Props) {
  const { about, blocks, card } = tab.data;
  const host = useHost();
  if (!about.count) return <NoModels />;
  return (
    <div class="vw-stack">
      <Scope about={about} tab={tab} />
      <Counted {...tab.data} />
      {blocks.length ? (
        <Patterns {...tab} />
      ) : (
        <p class="vw-muted">
          None of these rows misses a feature that the models read.{" "}
          {host !== "page" && !tab.data.unread.columns.length && (
            <>
              If codes stand for missing values, open the set with{" "}
              <code>{host === "app" ? "--missing-values -9" : "missing_values=[-9]"}</code>, for example.
            </>
          )}
        </p>
      )}
      <WhatIf {...tab} />
      <ModelCard tab={tab} card={card} />
    </div>
  );
}

/** Patterns leave out the columns that no model reads, so a row that misses none of them may have gaps. */
function Counted({ names, unread: { columns, completeRows }, about }: Data) {
  if (!columns.length) return null;
  return (
    <p class="vw-muted">
      Only the {names.length === 1 ? "feature" : plural(names.length, "feature")} that the models read{" "}
      {names.length === 1 ? "is" : "are"} counted here.{" "}
      <span title={listed(columns, 99)}>
        There are also gaps in {plural(columns.length, "other column")} ({listed(columns, 2)})
      </span>
      , so {formatCount(completeRows)} of the {plural(about.rows, "row")} {completeRows === 1 ? "is" : "are"}{" "}
      complete.
    </p>
  );
}

function Patterns(tab: Props) {
  const { data, params, setParams, live } = tab;
  const { patterns } = data;
  const has = (features: string[], block: Block) => features.includes(block.features[0]);
  const onPage = data.blocks.filter((block) => patterns.some(({ features }) => has(features, block)));
  const blocks = (data.blocks.length > MOST_BLOCKS ? onPage : data.blocks).slice(0, MOST_BLOCKS);
  const most = Math.max(
    1,
    ...patterns.map((each) => (each.features.length || data.atLeast ? each.atLeast : each.exactly)),
  );
  const { quantity } = data.about;
  const columns = (quantity ? QUANTITY_COLUMNS : LABEL_COLUMNS).map(({ key, what }) => ({
    key,
    what,
    amount: quantity && key !== "coverage",
    domain: key === "coverage" ? SHARES : domainOfSpreads(patterns.map((each) => each.scores?.[key]?.spread)),
  }));
  const focusOn = (focus: string[]) => setParams({ focus, page: 0 });
  const drawn = blocks.flatMap((block) => block.features);

  return (
    <>
      <div class="vw-row">
        <span class="vw-muted">Rows that miss</span>
        <Segmented
          label="Rows that miss"
          value={params.at_least}
          options={MATCHES}
          disabled={!live}
          onChange={(at_least) => setParams({ at_least })}
        />
        <span class="vw-note vw-grow">
          {params.focus.length
            ? `${listed(params.focus, 3)}: alone, together, and with others. `
            : "Click features, or a pattern’s dots, to see how patterns relate."}
          {params.focus.length > 0 && (
            <Button kind="link" disabled={!live} onClick={() => focusOn([])}>
              Show all patterns
            </Button>
          )}
        </span>
      </div>
      <div class="vw-scroll">
        <div class="vw-upset-names" role="group" aria-label="Missing features">
          {blocks.map((block, i) => (
            <div
              key={block.features[0]}
              style={{ marginLeft: `${(i + 0.5) * STEP}px`, "--vw-below": blocks.length - i }}
            >
              <Button
                kind="link"
                title={block.features.join(", ")}
                pressed={has(params.focus, block)}
                disabled={!live}
                onClick={() => focusOn(toggled(params.focus, block.features, !has(params.focus, block)))}
              >
                {listed(block.features, 3)}
              </Button>
              <span class="vw-muted">{plural(block.rows, "row")}</span>
            </div>
          ))}
        </div>
        <table class="vw-table vw-upset" aria-label="Missing patterns">
          <thead>
            <tr>
              <th aria-label="Pattern" />
              <th data-number>Rows</th>
              {columns.map(({ key, what }) => (
                <th key={key}>{what}</th>
              ))}
              <BestHeading {...data} />
            </tr>
          </thead>
          <tbody>
            {patterns.map(({ features, subset, exactly, atLeast, scores }) => {
              const name = listed(features, 99) || "none of these";
              const marked = blocks.flatMap((block, i) => (has(features, block) ? [i] : []));
              const others = features.filter((each) => !drawn.includes(each)).length;
              return (
                <tr key={subset}>
                  <th scope="row">
                    <button
                      type="button"
                      class="vw-upset-dots"
                      aria-label={`Missing ${name}`}
                      title={`Missing ${name}`}
                      disabled={!live}
                      onClick={() => focusOn(features)}
                    >
                      <svg aria-hidden="true" width={blocks.length * STEP} height={STEP}>
                        {blocks.map((_, i) => (
                          <circle key={i} cx={(i + 0.5) * STEP} cy={8} r={4.5} data-on={marked.includes(i)} />
                        ))}
                        {marked.length > 1 && (
                          <path d={`M${(marked[0] + 0.5) * STEP},8H${(Math.max(...marked) + 0.5) * STEP}`} />
                        )}
                      </svg>
                      {others > 0 && `+${others}`}
                    </button>
                  </th>
                  <td
                    title={`${formatCount(exactly)} miss exactly these, and ${formatCount(atLeast)} at least these`}
                  >
                    <CountCell
                      count={data.atLeast ? atLeast : exactly}
                      around={features.length ? atLeast : undefined}
                      most={most}
                    />
                  </td>
                  {scores ? (
                    <>
                      {columns.map(({ key, ...column }) => {
                        const score = scores[key];
                        return (
                          <td key={key}>
                            {score?.spread && (
                              <SpreadCell {...column} spread={score.spread}>
                                <PlotMenu tab={tab} column={score.column} />
                              </SpreadCell>
                            )}
                            {key === "performance" && scores.refusing > 0 && (
                              <span class="vw-note">No answer from {plural(scores.refusing, "model")}</span>
                            )}
                          </td>
                        );
                      })}
                      <td data-number>
                        {scores.performance.spread && (
                          <Best tab={tab} best={scores.best} label={`Best when missing ${name}`} />
                        )}
                      </td>
                    </>
                  ) : (
                    <td colSpan={columns.length + 1} class="vw-muted">
                      No row misses {data.atLeast ? "all of" : "exactly"} these.
                    </td>
                  )}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <p class="vw-note vw-grow">
          Range, middle half and median over the models. A model covers a row if it decides without a value
          that the row lacks;{" "}
          {quantity
            ? "errors count every row. A residual is the actual less the predicted value."
            : "accuracy counts every row."}
          {!data.atLeast && " A pale bar takes in the rows that miss more."}
        </p>
        <Pager paging={data.paging} disabled={!live} onPage={(page) => setParams({ page })} />
      </div>
    </>
  );
}
