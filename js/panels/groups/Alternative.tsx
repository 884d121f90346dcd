/** The lenders' question: is there a less discriminatory model of about the same accuracy? */

import { formatAmount, formatSigned } from "../../format";
import { Button, NumberField, Select } from "../../ui";
import { ModelLink } from "../common";
import type { Found } from "./messages";
import { formatValue, GAPS, type PartProps } from "./parts";

const points = (share: number) => formatSigned(100 * share, 1);

export function Alternative({ tab, comparing }: PartProps) {
  const { params, setParams, act, live } = tab;
  const { focus, found, gap, gaps, score, references } = comparing;
  if (!live && !found) return null;
  if (focus === null) {
    return (
      <p>
        <strong>Is there a less discriminatory model?</strong>{" "}
        <span class="vw-muted">Select one model{references.length > 0 && ", click a reference,"} or </span>
        <Button kind="link" onClick={() => act("show_best", { column: null })}>
          start from the recommended model
        </Button>
      </p>
    );
  }
  return (
    <section class="vw-box vw-stack" aria-label="A less discriminatory model">
      <div class="vw-row vw-group-controls">
        <strong class="vw-grow">Is there a less discriminatory model than {focus}?</strong>
        <span class="vw-row">
          <span class="vw-muted">By</span>
          <Select
            label="Gap to improve"
            value={gap}
            options={gaps.map(({ name }) => ({ value: name, label: GAPS[name].title }))}
            disabled={!live}
            onChange={(gap) => setParams({ gap })}
          />
        </span>
        <span class="vw-row">
          <span class="vw-muted">Points of {score} to spare</span>
          <NumberField
            label={`Points of ${score} to spare`}
            value={Number((100 * params.tolerance).toPrecision(12))}
            disabled={!live}
            onChange={(given) => setParams({ tolerance: Math.min(Math.max(given ?? 0, 0), 99) / 100 })}
          />
        </span>
        {!params.searching && <Button onClick={() => setParams({ searching: true })}>Search</Button>}
      </div>
      {found && <p role="status">{found.verdict}</p>}
      {found && <Differences {...{ tab, comparing, found }} />}
    </section>
  );
}

function Differences({ tab, comparing: { focus, gap, score }, found }: PartProps & { found: Found }) {
  if (found.model === null) return null;
  const { quantity } = tab.data.about;
  const names = [GAPS[gap].title, score[0].toUpperCase() + score.slice(1)];
  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-numbers vw-alternative" aria-label="Differences from the alternative">
          <thead>
            <tr>
              <td />
              <th>{focus}</th>
              <th>
                <ModelLink tab={tab} index={found.model} label="Show the alternative">
                  {tab.data.modelNames[found.model] ?? `Model ${found.model}`}
                </ModelLink>
              </th>
              <th>{quantity ? "Change" : "Change in points"}</th>
              <th>95% interval</th>
            </tr>
          </thead>
          <tbody>
            {found.differences.map(({ a, b, difference, low, high }, i) => {
              const amount = quantity && i === 0;
              const change = amount
                ? (value: number) => (value > 0 ? "+" : "") + formatAmount(value, high - low)
                : points;
              return (
                <tr key={names[i]}>
                  <th scope="row">{names[i]}</th>
                  <td>{formatValue(a, amount)}</td>
                  <td>{formatValue(b, amount)}</td>
                  <td>{change(difference) + (quantity && !amount ? " points" : "")}</td>
                  <td>{`${change(low)} to ${change(high)}`}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <p class="vw-note">The intervals allow for its having been picked from the set.</p>
    </>
  );
}
