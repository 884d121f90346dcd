import { formatAmount, formatCount, formatFixed } from "../../format";
import { useStore } from "../../store";
import type { Outlook as Data, Estimate } from "./messages";
import "./outlook.css";

/** Three decimals suit a share. An error in a quantity's units can be far larger or smaller. */
function written({ expected, low, high }: Estimate, value: number) {
  const size = Math.max(...[expected, low, high].map((each) => Math.abs(each) || 0));
  return size >= 10 || (size > 0 && size < 0.01) ? formatAmount(value, size) : formatFixed(value);
}

/** A model's expected scores, with their intervals and the scores that it had on the test rows. */
export function Outlook({ outlook }: { outlook: Data | null }) {
  const columns = useStore().source.value?.columns ?? [];
  if (!outlook) return null;
  const { scores, benchmark, models } = outlook;
  const pick =
    models > 1 ? `Each interval holds whichever of the ${formatCount(models)} models you pick.` : "";
  return (
    <div class="vw-outlook">
      <table class="vw-table vw-numbers" aria-label="On new rows">
        <thead>
          <tr>
            <th scope="col" data-text>
              On new rows
            </th>
            <th scope="col">Expected</th>
            <th scope="col">95% interval</th>
            <th scope="col" class="vw-outlook-picture">
              {benchmark && `◆ ${benchmark}`}
            </th>
            <th scope="col">Test rows</th>
          </tr>
        </thead>
        <tbody>
          {scores.map((score) => (
            <tr key={score.column}>
              <th
                scope="row"
                data-text
                title={columns.find(({ name }) => name === score.column)?.description}
              >
                {score.title}
              </th>
              <td>
                <strong>{written(score, score.expected)}</strong>
              </td>
              <td class="vw-muted">
                {[score.low, score.high]
                  .map((end) => written(score, end))
                  .join(score.low < 0 ? " to " : " – ")}
              </td>
              <td class="vw-outlook-picture">
                <Picture score={score} benchmark={benchmark} />
              </td>
              <td class="vw-muted">{written(score, score.test)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {pick && <p class="vw-note">{pick}</p>}
    </div>
  );
}

function Picture({ score, benchmark }: { score: Estimate; benchmark: string | null }) {
  const { low, high, expected, benchmark: mark } = score;
  const [from, to] = [Math.min(low, mark ?? low), Math.max(high, mark ?? high)];
  const at = (value: number) => `${(100 * (value - from)) / (to - from || 1)}%`;
  const beside = mark === null ? "" : `; ${benchmark} scored ${written(score, mark)} on the test rows`;
  const label = `Expected ${written(score, expected)}${beside}`;
  return (
    <span role="img" aria-label={label} title={label}>
      <span class="vw-outlook-line" style={{ left: at(low), width: at(from + high - low) }} />
      <span class="vw-outlook-dot" style={{ left: at(expected) }} />
      {mark !== null && <span class="vw-outlook-mark" style={{ left: at(mark) }} />}
    </span>
  );
}
