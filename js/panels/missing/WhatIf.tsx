import type { Domain } from "../../charts";
import { formatCount, plural } from "../../format";
import { Checkbox } from "../../ui";
import { CountCell, domainOfSpreads, PlotMenu, SelectCell, SpreadCell, toggled } from "../common";
import { Best, BestHeading } from "./Best";
import type { Props } from "./Missing";
import type { Changes, FateRow, WhatIf as Found } from "./messages";

const fatesOf = (answer: string): Record<FateRow["fate"], string> => ({
  unchanged: `Change no ${answer}`,
  changed: `Change some ${answer}s`,
  refusing: "Give no answer",
});

export function WhatIf(tab: Props) {
  const { data, params, setParams, live } = tab;
  const { whatIf } = data;
  return (
    <section class="vw-box" aria-label="What if">
      <strong>What if these were unavailable?</strong>
      <div class="vw-unavailable">
        {data.names.map((name) => (
          <Checkbox
            key={name}
            label={name}
            value={params.without.includes(name)}
            disabled={!live}
            onChange={(on) => setParams({ without: toggled(params.without, [name], on) })}
          />
        ))}
      </div>
      {whatIf && <Fates tab={tab} found={whatIf} />}
      {whatIf?.changes && <Flips tab={tab} changes={whatIf.changes} />}
      {whatIf && (
        <p class="vw-note">
          Each model {data.about.quantity ? "predicts" : "decides"} every row again with these features blank,
          by its own rule for a missing value. None is refitted.
        </p>
      )}
    </section>
  );
}

function Fates({ tab, found }: { tab: Props; found: Found }) {
  const fates = found.fates.filter((each) => each.models > 0 || each.fate !== "refusing");
  const amount = tab.data.about.quantity;
  const [score, names] = amount ? ["RMSE", fatesOf("prediction")] : ["Accuracy", fatesOf("decision")];
  const domain = domainOfSpreads(fates.flatMap((each) => [each.scores?.before, each.scores?.after]));
  return (
    <div class="vw-scroll">
      <table class="vw-table vw-fates" aria-label="Models without these features">
        <thead>
          <tr>
            <th />
            <th data-number>Models</th>
            <th>{score} with them</th>
            <th>
              {score} without <PlotMenu tab={tab} column={found.column} />
            </th>
            <BestHeading {...tab.data} />
            <th />
          </tr>
        </thead>
        <tbody>
          {fates.map(({ fate, models, scores }) => (
            <tr key={fate}>
              <th scope="row">{names[fate]}</th>
              <td>
                <CountCell count={models} most={tab.data.about.count} />
              </td>
              <td>
                {scores?.before && (
                  <SpreadCell
                    amount={amount}
                    what={`${score} with them`}
                    spread={scores.before}
                    domain={domain}
                  />
                )}
              </td>
              <td>
                {scores?.after && (
                  <SpreadCell
                    amount={amount}
                    what={`${score} without`}
                    spread={scores.after}
                    domain={domain}
                  />
                )}
              </td>
              <td data-number>
                {scores?.after && <Best tab={tab} best={scores.best} label={`${names[fate]}, best`} />}
              </td>
              <SelectCell
                live={tab.live}
                that={names[fate].toLowerCase()}
                count={models}
                onSelect={() => tab.act("select_fate", { fate })}
              />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Flips({ tab, changes }: { tab: Props; changes: Changes }) {
  const { rows, weighted, quantity } = tab.data.about;
  const { models, flipped, flips, shift, coverage } = changes;
  const lines = [
    ...(flipped ? [{ what: "Decisions that flip", spread: flipped, part: false }] : []),
    ...flips.map(({ label, spread }) => ({ what: `to ${label}`, spread, part: true })),
  ];
  const domain: Domain = [0, Math.max(flipped?.max ?? 0, coverage.spread?.max ?? 0)];
  return (
    <div class="vw-scroll">
      <table
        class="vw-table vw-flips"
        aria-label={quantity ? "Predictions that change" : "Decisions that flip"}
      >
        <thead>
          <tr>
            <th>In the {models === 1 ? "model that changes" : `${plural(models, "model")} that change`}</th>
            <th>
              {quantity ? "Over the models" : weighted ? "Weighted share of the rows" : "Share of the rows"}
            </th>
            {!weighted && <th data-number>Rows, median</th>}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ what, spread, part }) => (
            <tr key={what}>
              <th scope="row" data-part={part || undefined}>
                {what}
              </th>
              <td>
                <SpreadCell {...{ what, spread, domain }} />
              </td>
              {!weighted && <td data-number>{formatCount(spread.median * rows)}</td>}
            </tr>
          ))}
          {shift && (
            <tr>
              <th scope="row">Change in the mean prediction</th>
              <td>
                <SpreadCell
                  amount
                  what="Change in the mean prediction"
                  spread={shift}
                  domain={[Math.min(0, shift.min), Math.max(0, shift.max)]}
                />
              </td>
              {!weighted && <td />}
            </tr>
          )}
          <tr>
            <th scope="row">
              {quantity ? "Rows predicted" : "Decided"} without needing a missing value{" "}
              <PlotMenu tab={tab} column={coverage.column} />
            </th>
            <td>
              {coverage.spread && <SpreadCell what="Coverage" spread={coverage.spread} domain={domain} />}
            </td>
            {!weighted && (
              <td data-number>{formatCount(coverage.spread && coverage.spread.median * rows)}</td>
            )}
          </tr>
        </tbody>
      </table>
    </div>
  );
}
