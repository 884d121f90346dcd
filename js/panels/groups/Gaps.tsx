import type { Domain } from "../../charts";
import { formatFixed, formatPercent } from "../../format";
import { Button } from "../../ui";
import { PlotMenu, SpreadCell } from "../common";
import type { GapRow } from "./messages";
import { formatInterval, formatValue, GAPS, IntervalCell, isBetterHigher, type PartProps } from "./parts";

export function Gaps({ tab, comparing }: PartProps) {
  const { gaps, focus } = comparing;
  const [one, fresh] = [focus !== null, tab.data.about.data !== "train"];
  const amount = tab.data.about.quantity;
  const tops = gaps.map((gap) => (isBetterHigher(gap.name) ? 0 : (gap.spread?.max ?? gap.own?.high ?? 0)));
  const domain = (name: string): Domain => [0, isBetterHigher(name) ? 1 : Math.max(...tops)];
  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-gaps" aria-label="Gaps between groups">
          <thead>
            <tr>
              <th>Between groups</th>
              {one && <th data-number>Measured</th>}
              {one && fresh && <th data-number>Expected</th>}
              <th>{one ? "95% interval" : "Over the models"}</th>
              <th>{one ? "Decided by" : "Decided by, on average"}</th>
              <th />
            </tr>
          </thead>
          <tbody>
            {gaps.map((gap) => {
              const { name, column, spread, own } = gap;
              const cell = { what: GAPS[name].title, domain: domain(name), amount };
              const menu = <PlotMenu tab={tab} column={column} />;
              if (!spread && !own) {
                return (
                  <tr key={name}>
                    <th scope="row">{cell.what}</th>
                    <td colSpan={5} class="vw-muted">
                      Too few rows to tell
                    </td>
                  </tr>
                );
              }
              return (
                <tr key={name}>
                  <th scope="row">{cell.what}</th>
                  {own && (
                    <td data-number data-name="measured">
                      {formatValue(own.value, amount)}
                    </td>
                  )}
                  {own && fresh && (
                    <td data-number data-name="expected">
                      <strong>{formatValue(gap.expected, amount)}</strong>
                    </td>
                  )}
                  <td class="vw-gap-chart">
                    {spread && (
                      <SpreadCell {...cell} spread={spread}>
                        {menu}
                      </SpreadCell>
                    )}
                    {own && (
                      <IntervalCell {...cell} own={own} face={formatInterval(own, amount)}>
                        {menu}
                      </IntervalCell>
                    )}
                  </td>
                  <td class="vw-gap-cause">
                    <Cause {...{ tab, gap }} />
                  </td>
                  <td data-number>
                    <Links {...{ tab, gap }} best={!one && fresh} />
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {one && (
        <p class="vw-note">
          {fresh
            ? "Expected is what new rows should give. The intervals hold whichever model you pick."
            : "The models were fitted to these rows, which say little about new ones."}
        </p>
      )}
    </>
  );
}

function Cause({ tab, gap: { name, behind } }: { tab: PartProps["tab"]; gap: GapRow }) {
  if (!behind) return null;
  const { rate, label, higher, lower } = behind;
  return (
    <>
      {higher === null ? lower : `${higher} above ${lower}`}
      {name === "odds_gap" && <span class="vw-muted"> in {rate === "recall" ? "TPR" : "FPR"}</span>}
      {label !== null && (
        <>
          <span class="vw-muted"> for </span>
          <Button
            kind="link"
            label={`Show the rates of ${label}, which decide ${GAPS[name].title}`}
            disabled={!tab.live}
            onClick={() => tab.setParams({ label })}
          >
            {label}
          </Button>
        </>
      )}
    </>
  );
}

function Links({ tab, gap: { name, column }, best }: { tab: PartProps["tab"]; gap: GapRow; best: boolean }) {
  const face = name === "worst_acc" || name === "worst_mae" ? "Best model" : "Fairest model";
  if (!tab.live) return null;
  return (
    <span class="vw-row vw-gap-links">
      {best && (
        <Button
          kind="link"
          label={`${face} by expected ${column}`}
          onClick={() => tab.act("show_best", { column })}
        >
          {face}
        </Button>
      )}
      <Button
        kind="link"
        label={`Plot ${tab.data.about.quantity ? "R²" : "accuracy"} against ${column}, with the Pareto front`}
        onClick={() => tab.act("trade_off", { column })}
      >
        Trade-off
      </Button>
    </span>
  );
}

export function References({ tab, comparing: { references, gaps } }: PartProps) {
  const amount = tab.data.about.quantity;
  return (
    <div class="vw-scroll">
      <table class="vw-table vw-numbers vw-group-references" aria-label="Gaps of the references">
        <thead>
          <tr>
            <th>Reference model</th>
            <th>{amount ? "R²" : "Accuracy"}</th>
            {gaps.map(({ name }) => (
              <th key={name} title={GAPS[name].title}>
                {GAPS[name].brief}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {references.map(({ name, score, gaps: values }) => (
            <tr key={name}>
              <th scope="row" class="vw-clip">
                ◆{" "}
                {tab.live ? (
                  <Button
                    kind="link"
                    label={`Show the reference ${name}`}
                    onClick={() => tab.setParams({ reference: name, model: null })}
                  >
                    {name}
                  </Button>
                ) : (
                  name
                )}
              </th>
              <td>{amount ? formatFixed(score) : formatPercent(score)}</td>
              {values.map((value, i) => (
                <td key={i}>{formatValue(value, amount)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
