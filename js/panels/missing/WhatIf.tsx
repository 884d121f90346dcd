import { Checkbox } from "../../ui";
import { CountCell, domainOfSpreads, ModelLink, PlotMenu, SelectCell, SpreadCell, toggled } from "../common";
import type { Props } from "./Missing";

export const FATES = { unaffected: "Lose no row", partly: "Work on fewer rows", broken: "Work on no row" };

export function WhatIf(tab: Props) {
  const { data, params, setParams, live } = tab;
  const { about, whatIf } = data;
  const accuracy = domainOfSpreads(whatIf?.fates.map((each) => each.scores?.acc) ?? []);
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
      {whatIf && (
        <div class="vw-scroll">
          <table class="vw-table vw-fates" aria-label="Models without these features">
            <thead>
              <tr>
                <th />
                <th data-number>Models</th>
                <th>
                  Coverage <PlotMenu tab={tab} column={`${about.data}_coverage[${whatIf.subset}]`} />
                </th>
                <th>
                  Accuracy where covered{" "}
                  <PlotMenu tab={tab} column={`${about.data}_acc_covered[${whatIf.subset}]`} />
                </th>
                <th data-number title="Covers and gets right the most rows">
                  Best model
                </th>
                <th />
              </tr>
            </thead>
            <tbody>
              {whatIf.fates.map(({ fate, models, scores }) => (
                <tr key={fate}>
                  <th scope="row">{FATES[fate]}</th>
                  <td>
                    <CountCell count={models} most={about.count} />
                  </td>
                  <td>{scores && <SpreadCell what="Coverage" spread={scores.coverage} domain={[0, 1]} />}</td>
                  <td>{scores && <SpreadCell what="Accuracy" spread={scores.acc} domain={accuracy} />}</td>
                  <td data-number>
                    {scores && <ModelLink tab={tab} index={scores.best} label={`${FATES[fate]}, best`} />}
                  </td>
                  <SelectCell
                    live={live}
                    that={FATES[fate].toLowerCase()}
                    count={models}
                    onSelect={() => tab.act("select_fate", { fate })}
                  />
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </section>
  );
}
