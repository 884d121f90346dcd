import { useState } from "preact/hooks";
import { formatCount, formatNumber, formatPercent, plural } from "../../format";
import { ScorecardTable } from "../../scorecard/ScorecardTable";
import { TreeDiagram } from "../../tree/TreeDiagram";
import { useHost } from "../common/host";
import { Block, Count, Letter, Note } from "./parts";
import type { ViewProps } from "./types";

export function Differences({ view, calls }: ViewProps) {
  const host = useHost();
  const { shown, count, disagree, share, exact } = view.rules;
  const [pointed, setPointed] = useState<number | null>(null);
  const leaves = shown.find((each) => each.rule === pointed)?.leaves;
  const drawn = view.models.some((model) => model.tree || model.scorecard);
  const title = disagree
    ? `They disagree on ${formatCount(disagree)} of ${view.about} (${formatPercent(share)})`
    : `They predict the same on all ${view.about}`;
  const headings = ["Rows", ...(exact ? [] : ["Disagree"]), "A says", "B says", "A right", "B right"];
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
      {view.models.some((model) => model.tree && model.marked.length > 0) && (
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
                    {headings.map((name) => (
                      <th key={name} scope="col">
                        {name}
                      </th>
                    ))}
                  </tr>
                </thead>
                <tbody onPointerLeave={() => setPointed(null)}>
                  {shown.map((each) => (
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
                      {!exact && <td>{formatNumber(each.disagree)}</td>}
                      <td>{each.a_says}</td>
                      <td>{each.b_says}</td>
                      <td>
                        <Count value={each.a_right} other={each.b_right} />
                      </td>
                      <td>
                        <Count value={each.b_right} other={each.a_right} />
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
            <Note>
              {count > shown.length && `These are the largest ${shown.length} of ${plural(count, "rule")}. `}
              {!exact &&
                "The rules are learnt from these rows. The last four columns are about those on which they disagree. "}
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
