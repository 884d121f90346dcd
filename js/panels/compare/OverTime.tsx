import { domainOf } from "../../charts";
import { Select } from "../../ui";
import { useHost } from "../common/host";
import type { View } from "./messages";
import { amountsOf, Block, BOTH, countRows, Note } from "./parts";
import { RateChart } from "./RateChart";
import type { ViewProps } from "./types";

export function OverTime({ view, setParams, live, calls }: ViewProps) {
  const { columns, column, given, series, error } = view.time;
  const unnamed = given ? "As given" : "Choose…";
  const options = [
    ...(given || column === null ? [{ value: null, label: unnamed }] : []),
    ...columns.map((name) => ({ value: name, label: name })),
  ];
  return (
    <div class="vw-stack">
      {columns.length > 0 && (
        <div class="vw-row">
          Time
          <Select<string | null>
            label="Time"
            value={column}
            options={options}
            disabled={!live}
            onChange={(time) => setParams({ time })}
          />
        </div>
      )}
      {series?.x.length ? (
        <Periods series={series} view={view} />
      ) : (
        <div class="vw-empty">
          {error ? <p>{error}</p> : <NeedsTimes code={calls.timed} canChoose={columns.length > 0} />}
        </div>
      )}
      {Boolean(series?.undated) && <Note>Not drawn: {countRows(series?.undated ?? 0)} with no time.</Note>}
    </div>
  );
}

function Periods({ series, view }: { series: NonNullable<View["time"]["series"]>; view: View }) {
  const { x, names, rows, actual } = series;
  const amount = view.task === "regression" ? amountsOf(view).amount : undefined;
  const measure = amount ? "Mean absolute error" : "Accuracy";
  const shared = {
    ...{ x, rows, amount },
    axis: { ticks: x, format: (place: number) => names[x.indexOf(place)] },
    describe: (at: number) => names[at],
  };
  const both = (a: number[], b: number[]) => [a, b].map((values, side) => ({ ...BOTH[side], values }));
  return (
    <div class="vw-compare-grid">
      <Block
        title={`${measure} in each period`}
        aside={<span class="vw-muted">{amount ? "lower" : "higher"} is better</span>}
      >
        <RateChart
          label={`${measure} over time`}
          measure={measure}
          domain={domainOf([series.a_fit, series.b_fit])}
          scores={both(series.a_fit, series.b_fit)}
          {...shared}
        />
      </Block>
      <Block
        title={
          view.task === "regression" ? "Mean prediction" : `Mean score for class ${view.classes[view.klass]}`
        }
        aside={
          <span class="vw-muted">{amount ? "shows bias, not error" : "shows calibration, not accuracy"}</span>
        }
      >
        <RateChart
          label="Predicted and actual over time"
          domain={domainOf([series.a, series.b, actual])}
          scores={both(series.a, series.b)}
          {...{ ...shared, actual }}
        />
      </Block>
    </div>
  );
}

function NeedsTimes({ code, canChoose }: { code: string; canChoose: boolean }) {
  const host = useHost();
  return (
    <>
      <p>
        This needs a time for each row. {host === "page" && "None was chosen when this page was saved."}
        {host !== "page" && canChoose && "Choose its column above, if it is there. "}
        {host === "app" && "Add a column of dates to the file, and keep the models from reading it:"}
        {host === "notebook" && "With your table’s times as a pandas Series:"}
      </p>
      {host !== "page" && <code>{host === "app" ? "--exclude COLUMN" : code}</code>}
    </>
  );
}
