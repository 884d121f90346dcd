/** What the tables of the Groups tab share. */

import type { ComponentChildren } from "preact";
import { type Domain, SpreadBar } from "../../charts";
import { formatAmount, formatFixed, formatPercent } from "../../format";
import { amountRange } from "../common/cells";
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
  mae: "Mean absolute error",
  mean_residual: "Mean residual",
};

export const GAPS: Record<string, { title: string; brief: string }> = {
  parity_gap: { title: "Demographic parity gap", brief: "Parity gap" },
  odds_gap: { title: "Equalised odds gap", brief: "Odds gap" },
  tpr_gap: { title: "True positive rate gap", brief: "TPR gap" },
  fpr_gap: { title: "False positive rate gap", brief: "FPR gap" },
  impact_ratio: { title: "Impact ratio", brief: "Impact ratio" },
  worst_acc: { title: "Worst group’s accuracy", brief: "Worst accuracy" },
  residual_gap: { title: "Mean residual gap", brief: "Residual gap" },
  mae_gap: { title: "Mean absolute error gap", brief: "MAE gap" },
  worst_mae: { title: "Worst group’s MAE", brief: "Worst MAE" },
};

/** The other measures are gaps, which are better lower. */
export const isBetterHigher = (name: string) => name === "impact_ratio" || name === "worst_acc";

/** A share, or with `amount` a value in a quantity's units. */
export const formatValue = (value: number | null, amount: boolean) =>
  amount ? formatAmount(value) : formatPercent(value);

export const formatInterval = ({ low, high }: Measured, amount: boolean) =>
  amount
    ? amountRange({ min: low, max: high }, high - low)
    : `${formatFixed(100 * low, 1)} – ${formatPercent(high)}`;

/** One model's value and its interval, as text and as a line. */
export function IntervalCell(props: {
  what: string;
  own: Measured;
  domain: Domain;
  amount: boolean;
  face?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const { value, low, high } = props.own;
  const text = props.amount ? formatAmount(value, high - low) : formatPercent(value);
  const interval = formatInterval(props.own, props.amount);
  const label = `${props.what}: ${text}, 95% interval ${interval}`;
  const spread = { min: low, q1: value, median: value, q3: value, max: high };
  return (
    <div class="vw-spread-cell vw-interval-cell" data-amount={props.amount || undefined}>
      <span>
        {props.face ?? (
          <>
            {text} <span class="vw-muted">({interval.replace("%", "")})</span>
          </>
        )}
      </span>
      <SpreadBar {...{ spread, label }} domain={props.domain} />
      {props.children}
    </div>
  );
}
