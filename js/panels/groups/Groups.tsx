import { formatPercent, listed } from "../../format";
import { Button, Pager, Picker, Segmented, usePages } from "../../ui";
import {
  CountCell,
  domainOfSpreads,
  ModelCard,
  ModelLink,
  NoModels,
  PlotMenu,
  rowsName,
  Scope,
  SpreadCell,
  useHost,
} from "../common";
import type { PanelProps } from "../types";
import "./groups.css";
import type { Actions, Choices, Data } from "./messages";

const RATES = {
  acc: "Accuracy",
  positive_rate: "Predicted positive",
  recall: "True positive rate",
  fpr: "False positive rate",
};
const GAPS: Record<string, string> = {
  parity_gap: "Demographic parity gap",
  odds_gap: "Equalised odds gap",
  tpr_gap: "True positive rate gap",
  fpr_gap: "False positive rate gap",
  worst_acc: "Worst group’s accuracy",
};
const PAGE = 10;
const FEW_ROWS = 30;

type Rate = keyof typeof RATES;

type Props = PanelProps<Data, Choices, Actions>;

export function Groups(tab: Props) {
  const { data, setParams, act, live } = tab;
  const host = useHost();
  const add = (column: string) => act("add", { column });
  if (data.grouping === null) {
    return (
      <>
        {data.about.datasets.length > 1 && <Scope about={data.about} tab={tab} />}
        <div class="vw-empty">
          {host === "page" ? (
            <p>No groups were chosen when this page was saved.</p>
          ) : (
            <>
              <p>
                No groups yet. Give each of the {rowsName(data.about.data)} rows a group, which need not be a
                feature,{" "}
                {host === "app"
                  ? "by starting with a column of the file:"
                  : "from a pandas Series over your table:"}
              </p>
              <code>{host === "app" ? "--groups COLUMN" : data.code}</code>
            </>
          )}
          {host !== "page" && data.offered.length > 0 && (
            <>
              <p>Or group by one of their columns:</p>
              <div class="vw-row vw-offers">
                {data.offered.map((column) => (
                  <Button
                    key={column}
                    label={`Group by ${column}`}
                    disabled={!live}
                    onClick={() => add(column)}
                  >
                    {column}
                  </Button>
                ))}
              </div>
            </>
          )}
        </div>
      </>
    );
  }
  if (!data.about.count) return <NoModels />;
  return (
    <div class="vw-stack">
      <Scope about={data.about} tab={tab}>
        <div class="vw-row vw-scroll">
          <span class="vw-muted">Grouped by</span>
          <Segmented
            label="Grouping"
            value={data.grouping}
            options={data.groupings.map((value) => ({ value, label: value || "Subsets" }))}
            disabled={!live}
            onChange={(grouping) => setParams({ grouping })}
          />
          {data.offered.length > 0 && (
            <Picker
              label="Group by another column"
              face="Another…"
              kind="link"
              options={data.offered.map((value) => ({ value }))}
              disabled={!live}
              onChange={add}
            />
          )}
        </div>
      </Scope>
      <Rates key={data.grouping} {...tab} />
      {data.gaps.length > 0 && <Gaps {...tab} />}
      <ModelCard tab={tab} card={data.card} />
    </div>
  );
}

function Rates(tab: Props) {
  const { groups, positive, gaps } = tab.data;
  const [listedGroups, pager] = usePages(groups, PAGE);
  const rates = (Object.keys(RATES) as Rate[]).filter(
    (rate) => positive !== null || rate !== "positive_rate",
  );
  const domains = rates.map((rate) => domainOfSpreads(groups.map((group) => group.rates[rate]?.spread)));
  const most = Math.max(...groups.map((group) => group.rows));
  const small = groups.filter((group) => group.rows < FEW_ROWS).map((group) => group.label);
  const lacking = groups.some((group) => rates.some((rate) => !group.rates[rate]));
  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-rates" aria-label="Rates by group">
          <thead>
            <tr>
              <th>Group</th>
              <th data-number>Rows</th>
              {positive !== null && <th data-number>Positive</th>}
              {rates.map((rate) => (
                <th key={rate}>{RATES[rate]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listedGroups.map((group) => (
              <tr key={group.label}>
                <th scope="row" class="vw-clip" title={group.label}>
                  {group.label}
                </th>
                <td>
                  <CountCell count={group.rows} most={most} />
                </td>
                {positive !== null && <td data-number>{formatPercent(group.baseRate)}</td>}
                {rates.map((rate, i) => {
                  const found = group.rates[rate];
                  return (
                    <td key={rate} data-rate={RATES[rate]}>
                      {found ? (
                        <SpreadCell what={RATES[rate]} spread={found.spread} domain={domains[i]}>
                          <PlotMenu tab={tab} column={found.column} />
                        </SpreadCell>
                      ) : (
                        <span class="vw-muted">no {rate === "recall" ? "positive" : "negative"} rows</span>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <p class="vw-note vw-grow">
          Range, middle half and median over the models.{" "}
          {positive === null
            ? "Rates are averaged over the classes; a gap is that of the class where it is largest."
            : `Positive means ${positive}.`}
          {small.length > 0 &&
            gaps.length > 0 &&
            ` With under ${FEW_ROWS} rows, the rates of ${listed(small, 4)} are noisy, and can decide a gap.`}
          {lacking && gaps.length > 0 && " In the gaps, a rate with no rows counts as 0, as in fairlearn."}
        </p>
        <Pager {...pager} />
      </div>
    </>
  );
}

function Gaps(tab: Props) {
  const { data, act, live } = tab;
  const [, widest] = domainOfSpreads(data.gaps.map((gap) => (gap.name === "worst_acc" ? null : gap.spread)));
  return (
    <div class="vw-scroll">
      <table class="vw-table vw-gaps" aria-label="Gaps between groups">
        <thead>
          <tr>
            <th>Between groups</th>
            <th>Over the models</th>
            <th data-number>Fairest model</th>
            <th />
          </tr>
        </thead>
        <tbody>
          {data.gaps.map(({ name, column, spread, best }) => (
            <tr key={name}>
              <th scope="row">{GAPS[name]}</th>
              <td>
                <SpreadCell what={GAPS[name]} spread={spread} domain={[0, name === "worst_acc" ? 1 : widest]}>
                  <PlotMenu tab={tab} column={column} />
                </SpreadCell>
              </td>
              <td data-number>
                <ModelLink tab={tab} index={best} label={`Fairest by ${column}`} />
              </td>
              <td data-number>
                <Button
                  kind="link"
                  label={`Plot accuracy against ${column}, with the Pareto front`}
                  disabled={!live}
                  onClick={() => act("trade_off", { column })}
                >
                  Trade off against accuracy
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
