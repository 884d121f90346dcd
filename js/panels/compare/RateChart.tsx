import { bisectCenter, max, min, pairs } from "d3-array";
import { type Axis, Band, Bars, Chart, type Domain, Legend, Line, Rule } from "../../charts";
import { formatBrief, formatFixed } from "../../format";
import { ACTUAL, amountAxis, countRows } from "./parts";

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
  /** The ends of a shaded range around the one line, which is then read against zero. */
  band?: { label: string; low: number[]; high: number[] };
  /** Writes the values, where they are in a quantity's units. */
  amount?(value: number): string;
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
    amount,
    measure = amount ? "Mean value" : "Mean score, actual rate",
    band,
    scores,
    actual,
    rows,
    describe,
  } = props;
  const step = min(pairs(x, (a, b) => b - a)) ?? 1;
  const across: Domain = [x[0] - 0.6 * step, x[x.length - 1] + 0.6 * step];
  const lines = actual ? [...scores, { label: "Actual", color: ACTUAL, values: actual }] : scores;
  const most = max(rows) ?? 1;
  const { y, left } = amount ? amountAxis(domain) : { y: { domain }, left: LEFT };
  const write = amount ?? formatFixed;
  const tip = (place: number) => {
    const at = bisectCenter(x, place);
    const values = lines.map((line) => `${line.label}  ${write(line.values[at])}`);
    if (band) values.push(`${band.label}  ${write(band.low[at])} to ${write(band.high[at])}`);
    return [describe(at), countRows(rows[at]), ...values].join("\n");
  };
  return (
    <div>
      <Legend
        items={[
          ...lines.map((line) => ({
            ...line,
            kind: line.color === ACTUAL ? ("dashed" as const) : ("line" as const),
          })),
          ...(band ? [{ label: band.label, color: scores[0].color, kind: "area" as const }] : []),
        ]}
      />
      <Chart
        label={label}
        height={190}
        left={left}
        x={{ domain: across, ticks: [] }}
        y={{ ...y, label: measure }}
        tip={tip}
      >
        {(frame) => (
          <>
            {band && <Band {...{ frame, x }} low={band.low} high={band.high} color={scores[0].color} />}
            {band && <Rule frame={frame} y={0} />}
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
        left={left}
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
