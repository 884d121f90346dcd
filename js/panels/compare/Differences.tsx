import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatCount, formatNumber, formatPercent, plural } from "../../format";
import { ScorecardTable } from "../../scorecard/ScorecardTable";
import { TreeDiagram } from "../../tree/TreeDiagram";
import { useHost } from "../common/host";
import type { View } from "./messages";
import { amountsOf, Block, Count, Letter, Note } from "./parts";
import type { ViewProps } from "./types";

/** The table of rules after its first two columns: the headings, and each rule's cells. */
function columnsOf(view: View): [string[], ComponentChildren[][]] {
  if (view.task === "regression") {
    const { amount } = amountsOf(view);
    const error = (own: number, other: number) =>
      own < other ? <strong>{amount(own)}</strong> : amount(own);
    return [
      ["A predicts", "B predicts", "Actual", "MAE of A", "MAE of B"],
      view.rules.shown.map(({ a_says, b_says, actual, a_mae, b_mae }) => [
        ...[a_says, b_says, actual].map(amount),
        error(a_mae, b_mae),
        error(b_mae, a_mae),
      ]),
    ];
  }
  const { shown, exact } = view.rules;
  return [
    [...(exact ? [] : ["Disagree"]), "A says", "B says", "A right", "B right"],
    shown.map((each) => [
      ...(exact ? [] : [formatNumber(each.disagree)]),
      each.a_says,
      each.b_says,
      <Count key="a" value={each.a_right} other={each.b_right} />,
      <Count key="b" value={each.b_right} other={each.a_right} />,
    ]),
  ];
}

export function Differences({ view, calls }: ViewProps) {
  const host = useHost();
  const { shown, count, disagree, share, exact } = view.rules;
  const [pointed, setPointed] = useState<number | null>(null);
  const leaves = shown.find((each) => each.rule === pointed)?.leaves;
  const drawn = view.models.some((model) => model.tree || model.scorecard);
  const title = disagree
    ? `They disagree on ${formatCount(disagree)} of ${view.about} (${formatPercent(share)})`
    : `They predict the same on all ${view.about}`;
  const [headings, cells] = columnsOf(view);
  const quantity = view.task === "regression";
  return (
    <div class="vw-stack">
      {drawn && (
        <div class="vw-compare-grid">
          {view.models.map(({ name, kind, tree, scorecard, marked }, side) => (
            <Block
              key={side}
              title={
                <>
                  <Letter side={side} /> {name}
                </>
              }
              aside={<span class="vw-muted">{kind}</span>}
            >
              {tree ? (
                <TreeDiagram tree={tree} label={name} marked={leaves ? [leaves[side]] : marked} />
              ) : scorecard ? (
                <ScorecardTable card={scorecard} label={name} marked={marked} />
              ) : (
                <p class="vw-empty">Only a tree or a scorecard has a diagram.</p>
              )}
            </Block>
          ))}
        </div>
      )}
      {view.models.some((model) => model.scorecard && model.marked.length > 0) && (
        <Note>Outlined: conditions that the other scorecard lacks.</Note>
      )}
      {quantity && view.models.some((model) => model.tree && model.marked.length > 0) && (
        <Note>Outlined: tests that the other tree never makes. A leaf’s counts are of training rows.</Note>
      )}
      {!quantity && view.models.some((model) => model.tree && model.marked.length > 0) && (
        <Note>
          Outlined: {exact && "tests that the other tree never makes, and "}leaves with rows on which the
          other model predicts otherwise. A leaf’s counts are of training rows.
        </Note>
      )}
      <Block title={title}>
        {count > 0 && (
          <>
            <div class="vw-compare-scroll">
              <table
                class="vw-table vw-numbers vw-compare-table vw-compare-rules"
                aria-label="Where they disagree"
              >
                <thead>
                  <tr>
                    <th scope="col">Rule</th>
                    {["Rows", ...headings].map((name) => (
                      <th key={name} scope="col">
                        {name}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody onPointerLeave={() => setPointed(null)}>
                  {shown.map((each, row) => (
                    <tr
                      key={each.rule}
                      tabIndex={0}
                      onPointerEnter={() => setPointed(each.rule)}
                      onFocus={() => setPointed(each.rule)}
                      onBlur={() => setPointed(null)}
                    >
                      <th scope="row">
                        <span class="vw-muted">{each.rule}.</span> {each.conditions}
                      </th>
                      <td>{formatNumber(each.rows)}</td>
                      {cells[row].map((cell, column) => (
                        <td key={column}>{cell}</td>
                      ))}
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
            <Note>
              {count > shown.length && `These are the largest ${shown.length} of ${plural(count, "rule")}. `}
              {!exact && "The rules are learnt from these rows. "}
              {!exact && !quantity && "The last four columns are about those on which they disagree. "}
              {quantity &&
                "Each value is a mean over the rule’s rows. The rules that part the models most come first. "}
              {host === "notebook" && (
                <>
                  The rows, as a DataFrame: <code>{calls.plain}.disagreeing_rows()</code>
                </>
              )}
            </Note>
          </>
        )}
      </Block>
    </div>
  );
}
