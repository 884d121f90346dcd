/** The tab's one sentence, and the groups of features that it offers. */

import { formatNumber, listed, plural } from "../../format";
import { Button } from "../../ui";
import { rowsName } from "../common";
import type { Data, Feature } from "./messages";
import { nameOf, type Props, sameAs } from "./types";

const MOST_OFFERED = 3;

export function Findings({ data }: { data: Data }) {
  const having = (rows: Feature[], ...verdicts: Feature["verdict"][]) =>
    rows.filter((row) => verdicts.includes(row.verdict));
  const singles = data.features.filter((row) => row.features.length === 1);
  const needed = having(singles, "needed");
  // A set is news only if none of its features is needed alone.
  const sets = having(data.features, "needed").filter(
    (row) => !needed.some((one) => row.features.includes(one.features[0])),
  );
  const leant = having(singles, "replaceable", "all", "most");
  const unchecked = data.resampling !== null && having(singles, "all").length > 0;
  const untold = having(singles, "untold");
  const more = singles.filter((row) => row.selectionLeans && row.leaning < data.about.count);
  const names = [...needed.map(nameOf), ...sets.map((row) => `one of ${row.features.join(" or ")}`)];
  const many = data.covers > 1;
  const models = `${plural(data.covers, "model")}${data.about.held && data.whole ? " of the source" : ""}`;
  return (
    <p role="status">
      {names.length ? (
        <>
          {many ? `Every one of the ${models}` : "The one model"} needs <strong>{listed(names)}</strong>
        </>
      ) : (
        `No single feature is ${unchecked ? "shown to be" : "clearly"} needed by ${many ? `all ${models}` : "the one model"}`
      )}
      {leant.length > 0 && (
        <>
          {names.length ? ", and" : ", but"} {many ? "most lean" : "it leans"} on{" "}
          <strong>{listed(leant.map(nameOf), 4)}</strong>
        </>
      )}
      {more.length > 0 && (
        <>
          ; every selected model leans on <strong>{listed(more.map(nameOf), 4)}</strong>
        </>
      )}
      .
      {untold.length > 0 &&
        ` The ${rowsName(data.judgedOn)} rows are too few to tell about ${listed(untold.map(nameOf), 4)}.`}
      {data.judgedAt !== null && (
        <span class="vw-muted">
          {" "}
          Verdicts use a threshold of {formatNumber(data.judgedAt, 2)}, the share of positives. The ranges use
          the set’s own, where most rows get one label, so they can be lower.
        </span>
      )}
      {!data.exact && <span class="vw-muted"> Estimated from permutations.</span>}
    </p>
  );
}

/** Features that move together can stand in for each other, so each alone looks less needed than both. */
export function Groups({ data, params, setParams, live }: Props) {
  const offered = data.groups
    .map((group) => group.filter((name) => data.names.includes(name)))
    .filter((group) => group.length > 1 && !data.features.some(sameAs(group)));
  if (!offered.length) return null;
  return (
    <div class="vw-row vw-note vw-offered">
      Correlated features can stand in for each other. Judge them together:
      {offered.slice(0, MOST_OFFERED).map((features) => (
        <Button
          once
          key={nameOf({ features })}
          kind="link"
          disabled={!live}
          onClick={() => setParams({ sets: [...params.sets, features] })}
        >
          {nameOf({ features })}
        </Button>
      ))}
    </div>
  );
}
