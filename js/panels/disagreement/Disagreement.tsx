import { type Domain, domainOf, Legend, SpreadBar } from "../../charts";
import { CATEGORY_COLORS, classColor } from "../../colors";
import { formatAmount, formatCount, formatPercent, formatShare, plural } from "../../format";
import { Button, Checkbox, Pager } from "../../ui";
import { amountRange, ModelCard, ModelLink, NoModels, Scope } from "../common";
import type { PanelProps } from "../types";
import { Case, useAsked } from "./Case";
import "./disagreement.css";
import type { Actions, Choices, Data, Found, Range } from "./messages";

export type Props = PanelProps<Data, Choices, Actions>;

export function Disagreement(tab: Props) {
  const { data, act, live } = tab;
  const { about, found } = data;
  const asking = useAsked(tab);
  return (
    <div class="vw-stack">
      <Scope
        about={about}
        tab={{ ...tab, setParams: (rows) => tab.setParams({ ...rows, page: 0, row: null }) }}
      >
        <Checkbox
          label="Keep only the simplest of models that predict alike"
          value={data.simplest}
          disabled={!live}
          onChange={(on) => act("simplest", { on })}
        />
      </Scope>
      {found ? (
        <>
          {found.rows.length > 0 && <Summary tab={tab} summary={found.summary} />}
          <div class="vw-contest">
            {found.rows.length ? (
              <ContestedRows tab={tab} found={found} pick={(row) => asking.ask({ row, profile: null })} />
            ) : (
              <Agreed tab={tab} summary={found.summary} />
            )}
            <Case {...{ tab, asking }} fields={found.fields} colored={found.colored} found={found.case} />
          </div>
        </>
      ) : (
        <NoModels />
      )}
      <ModelCard tab={tab} card={data.card} />
    </div>
  );
}

interface SummaryProps {
  tab: Props;
  summary: Found["summary"];
}

function Reference({ tab, summary: { reference, referenceBy, referenceAmong } }: SummaryProps) {
  return (
    <>
      {!(reference in tab.data.modelNames) && "model "}
      <ModelLink tab={tab} index={reference} label="Reference" />, the one with the {referenceBy}
      {!referenceAmong && `, which is not ${tab.data.about.which}`}
    </>
  );
}

/** With no row in dispute, the ambiguity is only the distance to the reference, and is given as that. */
function Agreed({ tab, summary }: SummaryProps) {
  const { count, quantity } = tab.data.about;
  const alone = count === 1;
  return (
    <div class="vw-empty">
      <p>{alone ? "One model has none to disagree with." : "These models agree on every row."}</p>
      {summary.discrepancy > 0 && (
        <p>
          On {quantity ? "average" : `${formatPercent(summary.discrepancy)} of rows`}{" "}
          {alone ? "it differs" : "they differ"}
          {quantity && ` by ${formatAmount(summary.discrepancy)}`} from <Reference {...{ tab, summary }} />.
        </p>
      )}
    </div>
  );
}

const LABEL_WORDS = {
  ambiguity: "of rows: some model differs from",
  discrepancy: "of rows: the most that one model differs from it",
  together: "Majority vote",
  score: "accurate",
};
const QUANTITY_WORDS = {
  ambiguity: "on average, a row’s farthest prediction is this far from that of",
  discrepancy: "the most that one model differs from it, on average over the rows",
  together: "Error of their mean prediction",
  score: "as RMSE",
};

function Summary({ tab, summary }: SummaryProps) {
  const { quantity } = tab.data.about;
  const words = quantity ? QUANTITY_WORDS : LABEL_WORDS;
  const text = (value: number) => (quantity ? formatAmount(value) : formatPercent(value));
  const { score, mean, best } = summary.together;
  return (
    <div class="vw-figures">
      <div role="group" aria-label="Ambiguity">
        Ambiguity <strong>{text(summary.ambiguity)}</strong>
        <span>
          {words.ambiguity} <Reference {...{ tab, summary }} />
        </span>
      </div>
      <div role="group" aria-label="Discrepancy">
        Discrepancy <strong>{text(summary.discrepancy)}</strong>
        <span>
          {Number.isFinite(summary.discrepancy)
            ? words.discrepancy
            : "undefined, since a model refuses some rows"}
        </span>
      </div>
      <div role="group" aria-label={words.together}>
        {words.together} <strong>{text(score)}</strong>
        <span>
          {words.score}
          {Number.isFinite(mean) && `; the models average ${text(mean)}, and the best has ${text(best)}`}
        </span>
      </div>
    </div>
  );
}

function VoteCells({ votes, data }: { votes: number[]; data: Data }) {
  const most = Math.max(...votes);
  const ahead = data.classes.filter((_, i) => votes[i] === most);
  const text = votes.map((count, i) => `${formatCount(count)} predict ${data.classes[i]}`).join(", ");
  return (
    <>
      <td>
        <span class="vw-votes" role="img" aria-label={text} title={text}>
          {votes.map((count, i) => (
            <span key={i} style={{ flexGrow: count, background: classColor(i) }} />
          ))}
        </span>
      </td>
      <td>{ahead.length > 1 ? "tie" : `${formatShare(most, data.about.count)} say ${ahead[0]}`}</td>
    </>
  );
}

function RangeCells({ range, domain }: { range: Range; domain: Domain }) {
  const { min, mean, max } = range;
  const [ends, middle] = [amountRange(range, max - min), formatAmount(mean, max - min)];
  return (
    <>
      <td>
        <div class="vw-spread-cell" data-amount>
          <span>{ends}</span>
          <SpreadBar
            spread={{ min, q1: min, median: mean, q3: max, max }}
            domain={domain}
            label={`${ends}, mean ${middle}`}
          />
        </div>
      </td>
      <td>{middle}</td>
    </>
  );
}

function ContestedRows({ tab, found, pick }: { tab: Props; found: Found; pick(row: number): void }) {
  const { data, params, setParams, live } = tab;
  const { rows, summary } = found;
  const { quantity } = data.about;
  const domain = domainOf([rows.flatMap(({ range }) => (range ? [range.min, range.max] : []))], 0);
  const names = rows[0].opened?.values.map(([name]) => name);
  return (
    <div class="vw-stack">
      <div class="vw-row">
        <span class="vw-grow">
          <strong>Most contested</strong>{" "}
          <span class="vw-muted">of {plural(summary.contested, "row")} in dispute</span>
        </span>
        <span title="A saved notebook or an exported page keeps the values that are on show.">
          <Checkbox
            label="Show values"
            value={params.values}
            disabled={!live}
            onChange={(values) => setParams({ values })}
          />
        </span>
      </div>
      <div class="vw-scroll">
        <table class="vw-table vw-contested" aria-label="Most contested rows">
          <thead>
            <tr>
              <th title="Its position in the rows, from 0">Row</th>
              <th>{quantity ? "Least to greatest" : "Votes"}</th>
              <th>{quantity ? "Mean" : "Majority"}</th>
              {names &&
                [quantity ? "Actual" : "True label", ...names].map((name, i) => <th key={i}>{name}</th>)}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ row, alike, votes, range, opened }) => (
              <tr key={row} aria-current={row === params.row && !params.profile}>
                <th scope="row">
                  <Button kind="link" label={`Pick row ${row}`} disabled={!live} onClick={() => pick(row)}>
                    {row}
                  </Button>
                  {alike > 1 && (
                    <span class="vw-muted" title="Rows that no model can tell from this one">
                      {" "}
                      + {formatCount(alike - 1)} alike
                    </span>
                  )}
                </th>
                {range ? <RangeCells {...{ range, domain }} /> : <VoteCells {...{ votes, data }} />}
                {opened &&
                  [opened.label, ...opened.values.map(([, value]) => value)].map((value, i) => (
                    <td key={i}>{value}</td>
                  ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <Legend
          items={data.classes
            .slice(0, CATEGORY_COLORS.length)
            .map((label, i) => ({ label: `predict ${label}`, color: classColor(i), kind: "solid" }))}
        />
        <Pager paging={found.paging} disabled={!live} onPage={(page) => setParams({ page })} />
      </div>
    </div>
  );
}
