import { type Domain, domainOf } from "../../charts";
import { formatPercent, listed, plural } from "../../format";
import { Pager, usePages } from "../../ui";
import { CountCell, PlotMenu, SpreadCell } from "../common";
import type { Comparing, RateCell } from "./messages";
import { IntervalCell, type PartProps, type Props, RATES } from "./parts";

const PAGE = 10;
const ROW_NOUNS: Record<string, string> = { recall: "positive row", fpr: "negative row" };

const ends = ({ counted, spread, own }: RateCell) =>
  !counted ? [] : spread ? [spread.min, spread.max] : own ? [own.low, own.high] : [];

export function Rates({ tab, comparing }: PartProps) {
  const { groups, label, classes, focus } = comparing;
  const [listedGroups, pager] = usePages(groups, PAGE);
  const rates = Object.keys(RATES);
  const domains = rates.map((rate) => domainOf([groups.flatMap((group) => ends(group.rates[rate]))], 0));
  const most = Math.max(...groups.map((group) => group.rows));
  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-rates" aria-label="Rates by group">
          <thead>
            <tr>
              <th>Group</th>
              <th data-number>Rows</th>
              <th data-number>Positive</th>
              {rates.map((rate) => (
                <th key={rate}>{RATES[rate]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listedGroups.map((group) => (
              <tr key={group.label} data-left-out={!group.rates.acc.counted}>
                <th scope="row" class="vw-clip" title={group.label}>
                  {group.label}
                </th>
                <td>
                  <CountCell count={group.rows} most={most} />
                </td>
                <td data-number>{formatPercent(group.baseRate)}</td>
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
            : "Each rate, with its 95% interval."}{" "}
          Positive means {label}
          {classes.length > 0 && ", against the other classes"}. {leftOut(comparing)}
        </p>
        <Pager {...pager} />
      </div>
    </>
  );
}

function Cell({ tab, rate, cell, domain }: { tab: Props; rate: string; cell: RateCell; domain: Domain }) {
  const [what, noun] = [RATES[rate], ROW_NOUNS[rate] ?? "row"];
  const menu = cell.column && <PlotMenu tab={tab} column={cell.column} />;
  if (cell.counted && cell.spread) {
    return (
      <SpreadCell {...{ what, domain }} spread={cell.spread}>
        {menu}
      </SpreadCell>
    );
  }
  if (cell.counted && cell.own) {
    return (
      <IntervalCell {...{ what, domain }} own={cell.own}>
        {menu}
      </IntervalCell>
    );
  }
  return <span class="vw-muted">{cell.rows ? `only ${plural(cell.rows, noun)}` : `no ${noun}s`}</span>;
}

/** Names the groups that have too few rows for some of the gaps. */
function leftOut({ groups, minSize, gaps }: Comparing): string {
  const lacking = groups.filter((group) => Object.values(group.rates).some((cell) => !cell.counted));
  if (!lacking.length || !gaps.length) return "";
  const names = (whole: boolean) =>
    listed(lacking.filter((group) => group.rates.acc.counted !== whole).map((group) => group.label));
  const parts = [
    names(true) && `the gaps leave out ${names(true)}`,
    names(false) && `a gap in error rates leaves out ${names(false)}`,
  ];
  return `A rate needs ${plural(Math.max(minSize, 1), "row")}, so ${parts.filter(Boolean).join("; ")}.`;
}
