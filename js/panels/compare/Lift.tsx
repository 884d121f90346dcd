import { domainOf, SERIES } from "../../charts";
import { formatFixed, formatSigned } from "../../format";
import { Slider } from "../../ui";
import type { QuantityView } from "./messages";
import { amountsOf, Block, BOTH, LETTERS, Note } from "./parts";
import { RateChart } from "./RateChart";
import type { ViewProps } from "./types";

const numbered = (rows: number[]) => rows.map((_, i) => i + 1);

function span(low: number, high: number, write: (value: number) => string) {
  return write(low) === write(high) ? write(low) : `${write(low)} to ${write(high)}`;
}

function Bins({ view, params, setParams, live }: ViewProps) {
  return (
    <div class="vw-row">
      Bins
      <Slider
        label="Bins"
        min={2}
        max={50}
        value={params.bins}
        disabled={!live}
        onChange={(bins) => setParams({ bins })}
      />
      <Note>
        Rows of equal {view.task === "regression" ? "prediction" : "score"} share a bin, so there can be
        fewer.
      </Note>
    </div>
  );
}

export function Residuals(props: ViewProps<QuantityView>) {
  const { amount, signed } = amountsOf(props.view);
  const both = props.view.models.map((model) => model.residuals);
  const domain = domainOf([[0], ...both.flatMap(({ mean, p10, p90 }) => [mean, p10, p90])]);
  return (
    <div class="vw-stack">
      <Bins {...props} />
      <div class="vw-compare-grid">
        {both.map(({ low, high, rows, predicted, mean, p10, p90 }, side) => (
          <Block
            key={side}
            title={`Residuals of ${LETTERS[side]}`}
            aside={<span class="vw-muted">above zero, it predicts too little</span>}
          >
            <RateChart
              label={`Residuals of ${LETTERS[side]}`}
              x={numbered(rows)}
              axis={{
                label: "Prediction, mean of the bin",
                ticks: numbered(rows),
                format: (bin) => amount(predicted[bin - 1]),
              }}
              measure="Actual − predicted"
              scores={[{ label: "Mean", color: SERIES[side], values: mean }]}
              band={{ label: "Middle 80% of rows", low: p10, high: p90 }}
              describe={(at) => `Prediction ${span(low[at], high[at], amount)}`}
              {...{ domain, rows, amount: signed }}
            />
          </Block>
        ))}
      </div>
    </div>
  );
}

export function Lift(props: ViewProps) {
  const { dual, models, task } = props.view;
  const { amount, signed } =
    task === "regression" ? amountsOf(props.view) : { amount: undefined, signed: undefined };
  // Two good models often differ by under a point in most bins.
  const small = dual.a.filter((score, at) => Math.abs(dual.b[at] - score) < 0.01).length;
  const apart = signed ?? ((share: number) => formatSigned(share, small > 1 ? 3 : 2));
  const noun = amount ? "Prediction" : "Score";
  const lifts = models.map((model) => model.lift);
  const domain = domainOf([dual.a, dual.b, dual.actual, ...lifts.flatMap((l) => [l.predicted, l.actual])]);
  const places = numbered(dual.rows);
  return (
    <div class="vw-stack">
      <Bins {...props} />
      <div class="vw-compare-grid vw-compare-three">
        <Block title="Dual lift">
          <RateChart
            label="Dual lift"
            x={places}
            axis={{
              label: `${noun} of B − A, mean of the bin`,
              ticks: places,
              format: (bin) => apart(dual.b[bin - 1] - dual.a[bin - 1]),
            }}
            scores={[dual.a, dual.b].map((values, side) => ({ ...BOTH[side], values }))}
            describe={(at) => `B − A ${span(dual.low[at], dual.high[at], signed ?? formatSigned)}`}
            {...{ domain, amount, actual: dual.actual, rows: dual.rows }}
          />
        </Block>
        {lifts.map(({ low, high, rows, predicted, actual }, side) => (
          <Block key={side} title={`Lift of ${LETTERS[side]}`}>
            <RateChart
              label={`Lift of ${LETTERS[side]}`}
              x={numbered(rows)}
              axis={{ label: `Bin, by rising ${noun.toLowerCase()}`, ticks: numbered(rows), format: String }}
              scores={[{ label: "Predicted", color: SERIES[side], values: predicted }]}
              describe={(at) => `${noun} ${span(low[at], high[at], amount ?? formatFixed)}`}
              {...{ domain, amount, actual, rows }}
            />
          </Block>
        ))}
      </div>
    </div>
  );
}
