/** How one model of a quantity fits each set of rows. Python sends bins, never a row. */

import { max } from "d3-array";
import type { ComponentChildren } from "preact";
import { Bars, Chart, Line, Rule, SERIES } from "../../charts";
import { formatAmount, plural } from "../../format";
import { rowsName } from "../common";
import type { Residuals } from "./messages";

const HEIGHT = 230;
const QUIET = "var(--vw-muted)";

function Figure(props: { found: Residuals; note: string; children: ComponentChildren }) {
  const { data, weighted, refused } = props.found;
  return (
    <div>
      <div>
        <strong>{rowsName(data)} rows</strong>
        {weighted && ", weighted"} · {props.note}
        {refused > 0 && ` · without ${plural(refused, "row")} that it refuses`}
      </div>
      {props.children}
    </div>
  );
}

export function AgainstActual({ found }: { found: Residuals }) {
  const { data, span, cells, counts, rmse } = found;
  const edge = (bin: number) => span[0] + ((span[1] - span[0]) * bin) / counts.length;
  const most = max(cells, ([, , weight]) => weight) ?? 1;
  return (
    <Figure found={found} note={`RMSE ${formatAmount(rmse)}`}>
      <Chart
        label={`Predicted against actual values on ${rowsName(data)} rows. Stronger cells hold more rows.`}
        height={HEIGHT}
        x={{ domain: span, label: "Actual" }}
        y={{ domain: span, label: "Predicted" }}
      >
        {(frame) => (
          <>
            {cells.map(([across, up, weight]) => (
              <rect
                key={`${across} ${up}`}
                x={frame.x(edge(across))}
                y={frame.y(edge(up + 1))}
                width={frame.width / counts.length}
                height={frame.height / counts.length}
                shape-rendering="crispEdges"
                style={{ fill: SERIES[0], opacity: 0.15 + 0.85 * Math.sqrt(weight / most) }}
              />
            ))}
            <Line frame={frame} x={span} y={span} color={QUIET} width={1} dashed />
          </>
        )}
      </Chart>
    </Figure>
  );
}

export function ResidualHistogram({ found }: { found: Residuals }) {
  const { data, weighted, reach, counts, mean, rmse } = found;
  const step = (2 * reach) / counts.length;
  return (
    <Figure found={found} note={`mean residual ${formatAmount(mean, rmse)}`}>
      <Chart
        label={`Residuals on ${rowsName(data)} rows`}
        height={HEIGHT}
        x={{ domain: [-reach, reach], label: "Actual less predicted" }}
        y={{ domain: [0, 1.05 * Math.max(...counts)], label: weighted ? "Weight" : "Rows" }}
      >
        {(frame) => (
          <>
            <Bars
              {...{ frame, step }}
              x={counts.map((_, bin) => (bin + 0.5) * step - reach)}
              y={counts}
              color={SERIES[0]}
            />
            <Rule frame={frame} x={0} color={QUIET} />
          </>
        )}
      </Chart>
    </Figure>
  );
}
