import { useState } from "preact/hooks";
import { Chart, domainOf, Legend, Line, Rule, SERIES } from "../../charts";
import { formatFixed, formatNumber, formatTrimmed } from "../../format";
import { Button, NumberField } from "../../ui";
import type { LabelSide, LabelView, Payoffs } from "./messages";
import { Block, BOTH, Dot, LETTERS, Note, SideBySide } from "./parts";
import type { ViewProps } from "./types";

const BEYOND = 1.02; // where an infinite threshold is drawn
const CELLS: [keyof Payoffs, string][][] = [
  [
    ["tp", "true positive"],
    ["fn", "false negative"],
  ],
  [
    ["fp", "false positive"],
    ["tn", "true negative"],
  ],
];

/** A threshold's profit holds down to the next threshold. */
function stairs({ threshold, profit }: LabelSide["curve"]) {
  return {
    x: threshold.flatMap((at, i) => [at ?? BEYOND, threshold[i + 1] ?? 0]),
    y: profit.flatMap((value) => [value, value]),
  };
}

export function Profit(props: ViewProps<LabelView>) {
  const { models, classes, klass } = props.view;
  const row = (name: string, cell: (best: LabelSide["best"]) => string): [string, ...string[]] => [
    name,
    ...models.map((model) => cell(model.best)),
  ];
  return (
    <div class="vw-compare-grid">
      <Block title="Profit by threshold" aside={<Legend items={BOTH} />}>
        <Chart
          label="Profit curves"
          height={290}
          x={{ domain: [0, BEYOND], label: `Threshold on the score for class ${classes[klass]}` }}
          y={{ domain: domainOf(models.map((model) => model.curve.profit)), label: "Total payoff" }}
          tip={(x) => {
            const at = Math.min(100, Math.round(100 * x));
            const lines = models.map(
              (model, side) => `${LETTERS[side]}  ${formatTrimmed(model.thresholds.profit[at])}`,
            );
            return [`Threshold ${formatFixed(at / 100, 2)}`, ...lines].join("\n");
          }}
        >
          {(frame) => (
            <>
              <Rule frame={frame} y={0} />
              {models.map(({ curve }, side) => (
                <Line
                  key={side}
                  frame={frame}
                  {...stairs(curve)}
                  color={SERIES[side]}
                  width={3 - 1.25 * side}
                />
              ))}
              {models.map(({ best }, side) => (
                <Dot
                  key={side}
                  frame={frame}
                  x={best.threshold ?? 1.01}
                  y={best.profit}
                  color={SERIES[side]}
                  width={9 - 4 * side}
                />
              ))}
            </>
          )}
        </Chart>
      </Block>
      <div class="vw-stack">
        <Matrix {...props} />
        <SideBySide
          label="Best threshold"
          rows={[
            // Rounded down, so that the threshold as written still takes in its own rows.
            row("Best threshold", ({ threshold }) =>
              threshold === null ? "flag none" : formatFixed(Math.floor(threshold * 1e4 + 1e-9) / 1e4, 4),
            ),
            row("Rows flagged there", (best) => formatNumber(best.flagged)),
            row("Payoff there", (best) => formatTrimmed(best.profit)),
            row("Payoff of its own predictions", (best) => formatTrimmed(best.as_predicted)),
          ]}
        />
        <ApplyThreshold {...props} />
        <AddColumn {...props} />
      </div>
    </div>
  );
}

function Matrix({ view: { classes, klass }, params: { payoff }, setParams, live }: ViewProps<LabelView>) {
  const names = [classes[klass], classes.length === 2 ? classes[1 - klass] : "another"];
  return (
    <table class="vw-table vw-numbers vw-compare-table vw-compare-payoff" aria-label="Payoff matrix">
      <thead>
        <tr>
          <th scope="col">
            <strong>Payoff of one row</strong>
          </th>
          {names.map((name) => (
            <th key={name} scope="col">
              Predicted {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {CELLS.map((cells, i) => (
          <tr key={names[i]}>
            <th scope="row">Actually {names[i]}</th>
            {cells.map(([outcome, name]) => (
              <td key={outcome}>
                <NumberField
                  label={`Payoff of a ${name}`}
                  value={payoff[outcome]}
                  disabled={!live}
                  onChange={(value) => setParams({ payoff: { ...payoff, [outcome]: value ?? 0 } })}
                />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function ApplyThreshold({ view, applyThreshold, live }: ViewProps<LabelView>) {
  if (!applyThreshold) return null;
  return (
    <div class="vw-row">
      {(["a", "b"] as const).map((key, side) => (
        <Button
          key={key}
          disabled={!live || view.models[side].best.threshold === null}
          onClick={() => applyThreshold(key)}
        >
          Apply {LETTERS[side]}’s threshold
        </Button>
      ))}
      <Note>Every model then predicts from it.</Note>
    </div>
  );
}

function AddColumn({ addPayoff, live }: ViewProps<LabelView>) {
  const [name, setName] = useState("payoff");
  if (!addPayoff) return null;
  return (
    <div class="vw-row">
      <input
        class="vw-field"
        size={10}
        aria-label="Name of the payoff column"
        value={name}
        disabled={!live}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <Button disabled={!live || !name.trim()} onClick={() => addPayoff(name)}>
        Add as column
      </Button>
      <Note>Scores every model, and colours the plot.</Note>
    </div>
  );
}
