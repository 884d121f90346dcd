import { bisectCenter, max, min, pairs } from "d3-array";
import { type Axis, Band, Bars, Chart, type Domain, Legend, Line } from "../../charts";
import { formatBrief, formatFixed } from "../../format";
import { ACTUAL, countRows } from "./parts";

interface Props {
  label: string;
  x: number[];
  axis: Omit<Axis, "domain">;
  domain: Domain;
  /** The title of the vertical axis. */
  measure?: string;
  /** One line, or two with the gap between them shaded. */
  scores: { label: string; color: string; values: number[] }[];
  actual?: number[];
  rows: number[];
  /** What the bin or period at a position in `x` holds. */
  describe(at: number): string;
}

const LEFT = 52;

/** The models' lines and any actual rate, above the rows that each point rests on. */
export function RateChart(props: Props) {
  const {
    label,
    x,
    axis,
    domain,
    measure = "Mean score, actual rate",
    scores,
    actual,
    rows,
    describe,
  } = props;
  const step = min(pairs(x, (a, b) => b - a)) ?? 1;
  const across: Domain = [x[0] - 0.6 * step, x[x.length - 1] + 0.6 * step];
  const lines = actual ? [...scores, { label: "Actual", color: ACTUAL, values: actual }] : scores;
  const most = max(rows) ?? 1;
  const tip = (place: number) => {
    const at = bisectCenter(x, place);
    const values = lines.map((line) => `${line.label}  ${formatFixed(line.values[at])}`);
    return [describe(at), countRows(rows[at]), ...values].join("\n");
  };
  return (
    <div>
      <Legend items={lines.map((line) => ({ ...line, kind: line.color === ACTUAL ? "dashed" : "line" }))} />
      <Chart
        label={label}
        height={190}
        left={LEFT}
        x={{ domain: across, ticks: [] }}
        y={{ domain, label: measure }}
        tip={tip}
      >
        {(frame) => (
          <>
            {scores.length > 1 && (
              <Band
                frame={frame}
                x={x}
                low={scores[0].values}
                high={scores[1].values}
                color="var(--vw-muted)"
              />
            )}
            {/* The first of two is wider, so that it shows where they coincide. */}
            {lines.map(({ label, color, values }, at) => (
              <Line
                key={label}
                {...{ frame, x, color }}
                y={values}
                width={color === ACTUAL ? 1.25 : at < scores.length - 1 ? 2.75 : 1.75}
                dashed={color === ACTUAL}
                dots={x.length <= 40}
              />
            ))}
          </>
        )}
      </Chart>
      <Chart
        label={`${label}: rows`}
        height={axis.label ? 84 : 68}
        left={LEFT}
        x={{ ...axis, domain: across }}
        y={{
          domain: [0, most * 1.05],
          ticks: [0, most],
          format: formatBrief,
          label: "Rows",
        }}
        tip={tip}
      >
        {(frame) => <Bars frame={frame} x={x} y={rows} step={0.85 * step} />}
      </Chart>
    </div>
  );
}
