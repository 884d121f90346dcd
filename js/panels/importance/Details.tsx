/** Why one row has its verdict, and the numbers that are worked out only on demand. */

import { formatCount, formatNumber, formatRange, listed, plural } from "../../format";
import { Button } from "../../ui";
import { rowsName } from "../common";
import type { Data, Feature, Details as Found } from "./messages";
import { linearRange, type Props, partnersOf } from "./types";

function reason(data: Data, row: Feature, found: Found): string {
  const at = data.judgedAt === null ? "" : ` at a threshold of ${formatNumber(data.judgedAt, 2)}`;
  const rows = `the ${rowsName(data.judgedOn)} rows${at}`;
  switch (row.verdict) {
    case "needed":
      return (
        `Even the model that leans on it least gains more than noise on ${rows}. ` +
        (found.cost ? "A new search agrees." : "Models outside this set might do without it.")
      );
    case "replaceable":
      return "But a new search finds a good model without it.";
    case "all":
    case "most":
      return `The typical model gains more than noise on ${rows}.`;
    case "some":
    case "few":
      return `On ${rows}, at least one gains more than noise.`;
    case "untold":
      return `The ${rowsName(data.judgedOn)} rows${data.about.quantity ? "" : " outside the commonest class"} are too few to tell a gain from noise.`;
    case "noise":
      return `On ${rows}, even the model that leans on it most gains no more than noise could give. The scores of the models that read it still depend on it.`;
    default:
      return "";
  }
}

export function Details({ tab, row, found }: { tab: Props; row: Feature; found: Found }) {
  const { data, act, live } = tab;
  const { bounds, beyond, cost } = found;
  const partners = partnersOf(data, row);
  return (
    <div class="vw-reliance-details">
      <p>
        Of {plural(data.about.count, "model")} shown, {formatCount(row.using)} read it. On the{" "}
        {rowsName(data.about.data)} rows, switching it raises the loss of {formatCount(row.leaning)}.{" "}
        {reason(data, row, found)}
      </p>
      <dl>
        {bounds && (
          <>
            <dt>Allowing for the sampling of rows</dt>
            <dd>{formatRange(...bounds)}, with 95% confidence</dd>
          </>
        )}
        <dt>Beyond the other features</dt>
        <dd>{formatRange(...beyond)}, switching only among rows that are alike in them</dd>
        {data.resampling && (
          <>
            <dt>Cost of dropping it</dt>
            <dd>
              {!cost ? (
                <Button
                  kind="link"
                  disabled={!live}
                  onClick={() => act("search_again", { features: row.features })}
                >
                  Search again without it
                </Button>
              ) : cost.cost ? (
                `The best ${cost.model}’s objective rises by ${formatNumber(cost.cost, 2)}, ` +
                `${cost.withinBound ? "within" : "more than"} the ${formatNumber(cost.slack, 2)} that still counts as good`
              ) : (
                `None: a ${cost.model} without it is as good as the best`
              )}
            </dd>
          </>
        )}
        {row.linear && (
          <>
            <dt>All good linear models</dt>
            <dd>{linearRange(row.linear)}</dd>
          </>
        )}
        {partners.length > 0 && (
          <>
            <dt>Moves with</dt>
            <dd>{listed(partners)}</dd>
          </>
        )}
      </dl>
    </div>
  );
}
