import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatAmount, formatNumber } from "../../format";
import { ScorecardTable } from "../../scorecard/ScorecardTable";
import { TreeDiagram } from "../../tree/TreeDiagram";
import { Button } from "../../ui";
import type { PanelProps } from "../types";
import { useHost } from "./host";
import type { Card, CardActions, ModelNames } from "./messages";
import { Outlook } from "./Outlook";
import { rowsName } from "./Scope";

type Tab = Pick<
  PanelProps<{ modelNames: ModelNames }, { model: string | null }, Pick<CardActions, "select_model">>,
  "data" | "act" | "live" | "setParams"
>;

export function ModelLink(props: { tab: Tab; index: string; label: string; children?: ComponentChildren }) {
  const { tab, index } = props;
  const name = tab.data.modelNames[index];
  const face = props.children ?? (name ? <span class="vw-model-name">{name}</span> : index);
  // With no Python it is still a number to read, which a greyed link would not be.
  if (!tab.live) return <span title={name}>{face}</span>;
  return (
    <Button
      kind="link"
      label={`${props.label}: ${name ?? `model ${index}`}`}
      onClick={() => tab.setParams({ model: index })}
    >
      {face}
    </Button>
  );
}

/** The model that a link led to, whether or not the set holds it. */
export function ModelCard({ tab, card }: { tab: Tab; card: Card | null }) {
  const ref = useRef<HTMLElement>(null);
  const host = useHost();
  const before = useRef(card?.index);
  useLayoutEffect(() => {
    if (card?.index !== before.current) ref.current?.scrollIntoView({ block: "nearest" });
    before.current = card?.index;
  }, [card?.index]);
  if (!card) return null;
  const { index, name } = card;
  const scores = Object.entries({ accuracy: card.accuracy, RMSE: card.rmse }).flatMap(([title, found]) =>
    found.map(
      ({ data, value, weighted }) =>
        `${weighted ? "weighted " : ""}${rowsName(data)} ${title} ${card.rmse.length ? formatAmount(value) : formatNumber(value)}`,
    ),
  );
  return (
    <section ref={ref} class="vw-box" aria-label={`Model ${index}`}>
      <div class="vw-row">
        <strong class="vw-clip">{name ?? `Model ${index}`}</strong>
        <span class="vw-muted vw-grow">{[...(name ? [`model ${index}`] : []), ...scores].join(" · ")}</span>
        {card.shown ? (
          <Button disabled={!tab.live} onClick={() => tab.act("select_model", { index })}>
            Select it
          </Button>
        ) : (
          <span class="vw-muted">
            {card.held ? "Hidden by a filter." : "Not among the models held."}
            {host === "notebook" && (
              <>
                {" "}
                It is <code>w.models[{index}]</code>
              </>
            )}
          </span>
        )}
        <Button
          kind="icon"
          label="Close the model"
          disabled={!tab.live}
          onClick={() => tab.setParams({ model: null })}
        >
          ×
        </Button>
      </div>
      <Outlook outlook={card.outlook} />
      {card.tree && <TreeDiagram tree={card.tree} label={name ?? `model ${index}`} />}
      {card.scorecard && <ScorecardTable card={card.scorecard} label={name ?? `model ${index}`} />}
      {card.label && <p>{card.label}</p>}
    </section>
  );
}
