/** The Effects tab: partial dependence and ICE. */

import { useEffect, useState } from "preact/hooks";
import { Legend } from "../../charts";
import { formatCount, plural } from "../../format";
import { useStore } from "../../store";
import { Button } from "../../ui";
import { LongWork, NoModels } from "../common";
import { drawnCount } from "./geometry";
import { Width } from "./heights";
import { COLORS, ownColors } from "./LinePlot";
import type { Box, Data, Plot, Requirement } from "./messages";
import { FeatureDetail, FeatureGrid } from "./OneWay";
import { Toolbar } from "./Toolbar";
import { PairDetail, PairGrid } from "./TwoWay";
import type { Brushing, Tab } from "./types";
import "./effects.css";

function outcome({ column, shown, selected }: Requirement): string {
  const share = ({ meet, of }: Requirement["shown"]) => `${formatCount(meet)} of ${plural(of, "model")}`;
  const among = `${selected.of ? `${share(selected)} selected, and ` : ""}${share(shown)} shown`;
  return `${column} holds for ${among}. ${shown.meet ? "It is now a filter." : "Nothing was filtered."}`;
}

export function Effects(given: Tab) {
  const { data, live } = given;
  const { body, drawn } = data;
  const [box, setBox] = useState<Box | null>(null);
  const [said, setNotice] = useState<string | Requirement>("");
  const { filters } = useStore().traits.value;
  // What was said of a filter goes when the filter does.
  if (typeof said !== "string" && said.shown.meet && String(filters[said.column]) !== "1,1") setNotice("");
  const notice = typeof said === "string" ? said : outcome(said);
  const [brushes, setBrushes] = useState(0); // that Python has yet to answer
  // A box means nothing once the lines under it have moved.
  useEffect(
    () => setBox(null),
    [drawn.lines, drawn.style === "standard", drawn.response, data.label, data.about.count, data.about.data],
  );

  const tab: Tab = {
    ...given,
    setParams(changes) {
      setNotice("");
      given.setParams(changes);
    },
    act(action, args) {
      setNotice("");
      if (action !== "require") setBox(action === "brush" ? (args as Box) : null);
      return given.act(action, args);
    },
  };

  async function onBrush(brushed: Box) {
    setBrushes((count) => count + 1);
    if ((await tab.act("brush", brushed)) === 0) setNotice("No line passes through there.");
    setBrushes((count) => count - 1);
  }

  async function onRequire(direction: string, on: string) {
    if (!plot) return;
    const asked = { feature: plot.scale.feature, direction, on };
    setNotice(((await tab.act("require", asked)) as Requirement | undefined) ?? "");
  }

  const highlighted = "highlighted" in body ? body.highlighted : 0;
  const brushing: Brushing = {
    box: highlighted || brushes ? box : null,
    onBrush: live ? onBrush : undefined,
  };
  const plot = body.kind === "feature" ? body.plot : body.kind === "features" ? body.plots.at(0) : undefined;
  const own = plot && "names" in body ? ownColors(plot, body.names) : null;
  const noun = drawn.lines === "models" ? "model" : "row";
  return (
    <div class="vw-stack vw-effects">
      <Toolbar tab={tab} onRequire={onRequire} />
      <div class="vw-effects-caption">
        <p class="vw-muted">
          {plot && linesCaption(data, plot)}
          {(body.kind === "pairs" || body.kind === "pair") && pairsCaption(data)}
          {data.leftOut > 0 && ` ${plural(data.leftOut, "row")} that some model refuses are left out.`}
        </p>
        <div class="vw-row" role="status">
          {notice}
          {plot && highlighted > 0 && (
            <Button label="Clear the highlight" pressed disabled={!live} onClick={() => tab.act("clear")}>
              {plural(highlighted, noun)} highlighted ×
            </Button>
          )}
          {plot && !highlighted && !notice && live && (
            <span class="vw-muted">
              Drag over lines to {noun === "row" ? "highlight rows" : "select models"}
            </span>
          )}
        </div>
        {plot && (
          <Legend
            items={[
              ...(highlighted ? [{ label: "their mean", color: COLORS.highlightedMean }] : []),
              { label: highlighted ? "mean of all" : "mean", color: COLORS.mean },
              {
                label: "range",
                color: highlighted || plot.clusters || own ? COLORS.quiet : COLORS.lines,
                kind: "area",
              },
            ]}
          />
        )}
      </div>
      {own && <Legend items={own} />}
      <Width.Provider value={data.about.quantity ? data.width : null}>
        {body.kind === "features" && <FeatureGrid {...{ tab, body, brushing }} />}
        {body.kind === "feature" && <FeatureDetail {...{ tab, body, brushing }} />}
        {body.kind === "pairs" && <PairGrid {...{ tab, body }} />}
        {body.kind === "pair" && <PairDetail {...{ tab, body }} />}
      </Width.Provider>
      {body.kind === "empty" && <NoModels />}
      {body.kind === "ask" && <Ask tab={tab} predictions={body.predictions} />}
    </div>
  );
}

function Ask({ tab, predictions }: { tab: Tab; predictions: number }) {
  return (
    <div class="vw-empty">
      <p>
        This view needs {plural(predictions, "prediction")} on altered rows from{" "}
        {plural(tab.data.about.count, "model")}, which may take a while.
        {tab.data.about.count > 1 && " Selecting fewer models makes it quicker."}
      </p>
      <LongWork name="Compute effects" step={() => tab.act("predict")} live={tab.live} />
    </div>
  );
}

function linesCaption({ drawn, about }: Data, { all }: Plot): string {
  const each =
    drawn.lines === "models"
      ? "Each line is a model, averaged over the rows"
      : `Each line is a row, under ${about.count === 1 ? "the one model" : `the models’ ${about.quantity ? "mean" : "vote"}`}`;
  const moved = drawn.style === "standard" ? "" : ", moved to start at 0";
  const sampled =
    drawnCount(all) < all.count
      ? ` A sample of ${drawnCount(all)} is drawn; range, mean and brush use all ${formatCount(all.count)}.`
      : "";
  return `${each}${moved}.${sampled}`;
}

function pairsCaption({ drawn, body }: Data): string {
  const what =
    drawn.color === "interaction" ? "The prediction minus the two one-way effects" : "The prediction";
  const which = body.kind === "pairs" ? " Pairs likely to interact are shown." : "";
  return `${what}, averaged over the models. A dot marks a cell with no rows.${which}`;
}
