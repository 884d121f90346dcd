/** The features and conditions that the scorecards in scope share. */

import { NO_COLOR } from "../../colors";
import { formatShare, plural } from "../../format";
import { formatPoints, pointsColor } from "../../scorecard/points";
import { Button, Pager, repeats } from "../../ui";
import type { PanelProps } from "../types";
import type { Actions, Choices, SharedCondition, SharedLines } from "./messages";
import "./conditions.css";

type Tab = Pick<PanelProps<unknown, Choices, Actions>, "act" | "setParams" | "live">;

export function Conditions({ shared, tab }: { shared: SharedLines; tab: Tab }) {
  const { act, setParams, live } = tab;
  return (
    <section class="vw-conditions" aria-label="Conditions of the scorecards">
      <div class="vw-structure-bar">
        <strong>Conditions in {plural(shared.models, "scorecard")}</strong>
        <Pager paging={shared.paging} disabled={!live} onPage={(cardPage) => setParams({ cardPage })} />
      </div>
      <ul>
        {shared.features.map(({ feature, name, models, conditions }) => (
          <li key={feature}>
            <span class="vw-conditions-feature">
              <span class="vw-clip" title={name}>
                {name}
              </span>
              <Button
                once
                kind="link"
                label={`Select the ${plural(models, "scorecard")} with ${name}`}
                disabled={!live}
                onClick={() => act("select_feature", { feature, used: true })}
              >
                {formatShare(models, shared.models)}
              </Button>
              {live && models < shared.models && (
                <Button
                  once
                  kind="link"
                  label={`Select the ${plural(shared.models - models, "scorecard")} without ${name}`}
                  onClick={() => act("select_feature", { feature, used: false })}
                >
                  without
                </Button>
              )}
            </span>
            <span class="vw-conditions-chips">
              {conditions.map((each) => (
                <Condition key={each.cut} condition={each} shared={shared} tab={tab} />
              ))}
            </span>
          </li>
        ))}
      </ul>
      <p class="vw-note">
        Percentages are of these scorecards. Orange conditions raise the{" "}
        {shared.label === null ? "prediction" : `risk of ${shared.label}`}, green ones lower it, and grey ones
        do either.{live && " Click one to select the scorecards that have it."}
      </p>
    </section>
  );
}

function Condition({
  condition,
  shared,
  tab,
}: {
  condition: SharedCondition;
  shared: SharedLines;
  tab: Tab;
}) {
  const { cut, text, exact, models, low, high } = condition;
  const among = shared.models;
  const points = [...new Set([low, high])].map((each) => formatPoints(each)).join(" to ");
  const about = `${exact}: ${points}${shared.label === null ? "" : " points"}, in ${plural(models, "scorecard")}`;
  return (
    <button
      type="button"
      title={about}
      aria-label={about}
      disabled={!tab.live}
      style={{
        "--vw-points": low * high < 0 ? NO_COLOR : pointsColor(high),
        "--vw-tint": `${8 + (62 * models) / among}%`,
      }}
      onClick={(event) => repeats(event) || tab.act("select_condition", { cut })}
    >
      {text}{" "}
      <small>
        in <strong>{formatShare(models, among)}</strong>
      </small>
    </button>
  );
}
