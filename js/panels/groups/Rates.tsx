import { type Domain, domainOf } from "../../charts";
import { formatAmount, formatPercent, listed, plural } from "../../format";
import { Pager, usePages } from "../../ui";
import { CountCell, PlotMenu, SpreadCell } from "../common";
import type { Comparing, Group, RateCell } from "./messages";
import { IntervalCell, type PartProps, type Props, RATES } from "./parts";

const PAGE = 10;
const ROW_NOUNS: Record<string, string> = { recall: "positive row", fpr: "negative row" };

/** The first rate rests on all of a group's rows. */
const isCounted = (group: Group) => Object.values(group.rates)[0].counted;

const ends = ({ counted, spread, own }: RateCell) =>
  !counted ? [] : spread ? [spread.min, spread.max] : own ? [own.low, own.high] : [];

export function Rates({ tab, comparing }: PartProps) {
  const { groups, label, classes, focus } = comparing;
  const [listedGroups, pager] = usePages(groups, PAGE);
  const amount = tab.data.about.quantity;
  const rates = Object.keys(groups[0].rates);
  const means = groups.map((group) => group.baseRate);
  const width = Math.max(...means) - Math.min(...means);
  const domains = rates.map((rate) => domainOf([groups.flatMap((group) => ends(group.rates[rate]))], 0));
  const most = Math.max(...groups.map((group) => group.rows));
  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-rates" aria-label={amount ? "Errors by group" : "Rates by group"}>
          <thead>
            <tr>
              <th>Group</th>
              <th data-number>Rows</th>
              <th data-number>{amount ? "Actual mean" : "Positive"}</th>
              {rates.map((rate) => (
                <th key={rate}>{RATES[rate]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listedGroups.map((group) => (
              <tr key={group.label} data-left-out={!isCounted(group)}>
                <th scope="row" class="vw-clip" title={group.label}>
                  {group.label}
                </th>
                <td>
                  <CountCell count={group.rows} most={most} />
                </td>
                <td data-number data-noun={amount ? "on average" : "positive"}>
                  {amount ? formatAmount(group.baseRate, width) : formatPercent(group.baseRate)}
                </td>
                {rates.map((rate, i) => (
                  <td key={rate} data-rate={RATES[rate]}>
                    <Cell {...{ tab, rate }} cell={group.rates[rate]} domain={domains[i]} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <p class="vw-note vw-grow">
          {focus === null
            ? "Range, middle half and median over the models."
            : `Each ${amount ? "mean" : "rate"}, with its 95% interval.`}{" "}
          {amount
            ? "A residual is actual less predicted, so above zero a group is predicted too low"
            : `Positive means ${label}`}
          {classes.length > 0 && ", against the other classes"}. {leftOut(comparing)}
        </p>
        <Pager {...pager} />
      </div>
    </>
  );
}

function Cell({ tab, rate, cell, domain }: { tab: Props; rate: string; cell: RateCell; domain: Domain }) {
  const [what, noun] = [RATES[rate], ROW_NOUNS[rate] ?? "row"];
  const amount = tab.data.about.quantity;
  const menu = cell.column && <PlotMenu tab={tab} column={cell.column} />;
  if (cell.counted && cell.spread) {
    return (
      <SpreadCell {...{ what, domain, amount }} spread={cell.spread}>
        {menu}
      </SpreadCell>
    );
  }
  if (cell.counted && cell.own) {
    return (
      <IntervalCell {...{ what, domain, amount }} own={cell.own}>
        {menu}
      </IntervalCell>
    );
  }
  if (cell.counted && cell.rows) return <span class="vw-muted">some rows are refused</span>;
  return <span class="vw-muted">{cell.rows ? `only ${plural(cell.rows, noun)}` : `no ${noun}s`}</span>;
}

/** Names the groups that have too few rows for any gap, and the single rates that others have too few for. */
function leftOut({ groups, minSize, gaps, label, classes }: Comparing): string {
  const names = (test: (group: Group) => boolean) => listed(groups.filter(test).map((group) => group.label));
  const whole = names((group) => !isCounted(group));
  const forClass = classes.length > 0 ? ` for ${label}` : "";
  const single = Object.keys(groups[0].rates).flatMap((rate) => {
    const lacking = names((group) => isCounted(group) && !group.rates[rate].counted);
    return lacking ? [`the ${RATES[rate].toLowerCase()}${forClass} in ${lacking}`] : [];
  });
  const parts = [whole, ...single].filter(Boolean);
  if (!parts.length || !gaps.length) return "";
  return `A ${label === null ? "mean" : "rate"} needs ${plural(Math.max(minSize, 1), "row")}, so the gaps leave out ${parts.join("; ")}.`;
}
