/** What the tables of the Groups tab share. */

import type { ComponentChildren } from "preact";
import { type Domain, SpreadBar } from "../../charts";
import { formatFixed, formatPercent } from "../../format";
import type { PanelProps } from "../types";
import type { Actions, Choices, Comparing, Data, Measured } from "./messages";

export type Props = PanelProps<Data, Choices, Actions>;

export interface PartProps {
  tab: Props;
  comparing: Comparing;
}

export const RATES: Record<string, string> = {
  acc: "Accuracy",
  positive_rate: "Predicted positive",
  recall: "True positive rate",
  fpr: "False positive rate",
};

export const GAPS: Record<string, { title: string; brief: string }> = {
  parity_gap: { title: "Demographic parity gap", brief: "Parity gap" },
  odds_gap: { title: "Equalised odds gap", brief: "Odds gap" },
  tpr_gap: { title: "True positive rate gap", brief: "TPR gap" },
  fpr_gap: { title: "False positive rate gap", brief: "FPR gap" },
  impact_ratio: { title: "Impact ratio", brief: "Impact ratio" },
  worst_acc: { title: "Worst group’s accuracy", brief: "Worst accuracy" },
};

/** The other measures are gaps, which are better lower. */
export const isBetterHigher = (name: string) => name === "impact_ratio" || name === "worst_acc";

export const formatInterval = ({ low, high }: Measured) =>
  `${formatFixed(100 * low, 1)} – ${formatPercent(high)}`;

/** One model's value and its interval, as text and as a line. */
export function IntervalCell(props: {
  what: string;
  own: Measured;
  domain: Domain;
  face?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const { value, low, high } = props.own;
  const label = `${props.what}: ${formatPercent(value)}, 95% interval ${formatInterval(props.own)}`;
  const spread = { min: low, q1: value, median: value, q3: value, max: high };
  return (
    <div class="vw-spread-cell vw-interval-cell">
      <span>
        {props.face ?? (
          <>
            {formatPercent(value)} <span class="vw-muted">({formatInterval(props.own).slice(0, -1)})</span>
          </>
        )}
      </span>
      <SpreadBar {...{ spread, label }} domain={props.domain} />
      {props.children}
    </div>
  );
}
