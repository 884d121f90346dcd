/** What the views of a comparison share. */

import { ticks as niceTicks } from "d3-array";
import type { ComponentChildren } from "preact";
import { type Domain, type Frame, Line, SERIES } from "../../charts";
import { formatAmount, formatNumber } from "../../format";
import type { View } from "./messages";

export const LETTERS = ["A", "B"];
export const ACTUAL = "var(--vw-text)";
export const BOTH = LETTERS.map((label, i) => ({ label, color: SERIES[i] }));

export const Letter = ({ side }: { side: number }) => (
  <span class="vw-compare-letter" style={{ color: SERIES[side] }}>
    {LETTERS[side]}
  </span>
);

export function Block(props: {
  title: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class="vw-stack vw-compare-block">
      <div class="vw-compare-title">
        <strong>{props.title}</strong>
        {props.aside}
      </div>
      {props.children}
    </div>
  );
}

export const Note = ({ children }: { children: ComponentChildren }) => <p class="vw-note">{children}</p>;

export const Dot = (props: { frame: Frame; x: number; y: number; color: string; width?: number }) => (
  <Line {...props} x={[props.x]} y={[props.y]} width={props.width ?? 6} />
);

/** A table of one column for A and one for B, and any further ones. */
export function SideBySide(props: {
  label: string;
  more?: string[];
  rows: [string, ...ComponentChildren[]][];
}) {
  return (
    <table class="vw-table vw-numbers vw-compare-table" aria-label={props.label}>
      <thead>
        <tr>
          <td />
          {LETTERS.map((letter, side) => (
            <th key={letter} scope="col">
              <Letter side={side} />
            </th>
          ))}
          {props.more?.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.rows.map(([name, ...cells]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {cells.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const OUTCOMES = {
  tp: "True positives",
  fp: "False positives",
  fn: "False negatives",
  tn: "True negatives",
};

export const METRICS: Record<string, string> = {
  acc: "Accuracy",
  balanced_acc: "Balanced accuracy",
  f1: "F1",
  precision: "Precision",
  recall: "Recall",
  fpr: "False positive rate",
  auc: "AUC",
  average_precision: "Average precision",
  brier: "Brier score",
  log_loss: "Log loss",
  r2: "R²",
  rmse: "RMSE",
  mae: "MAE",
  mean_residual: "Mean residual",
  predict_seconds: "Prediction time",
};

/** Writes a quantity's values with the digits that matter beside the two models' errors. */
export function amountsOf(view: View) {
  const rmse = view.metrics.find(({ metric }) => metric === "rmse");
  const width = Math.max(rmse?.a ?? 0, rmse?.b ?? 0) / 2;
  const amount = (value: number | null) => formatAmount(value, width);
  const signed = (value: number | null) =>
    ((value ?? 0) > 0 && amount(value) !== "0" ? "+" : "") + amount(value);
  return { amount, signed };
}

/** The vertical axis of a quantity, and the margin that its labels need. */
export function amountAxis(domain: Domain) {
  const [width, ticks] = [domain[1] - domain[0], niceTicks(...domain, 4)];
  const format = (value: number) =>
    formatAmount(value, width)
      .replace(/(\.\d*?)0+$/, "$1")
      .replace(/\.$/, "");
  return {
    y: { domain, ticks, format },
    left: 26 + 6.5 * Math.max(4, ...ticks.map((tick) => format(tick).length)),
  };
}

/** "12 rows". Weighted rows need not be a whole number. */
export const countRows = (rows: number) => `${formatNumber(rows)} ${rows === 1 ? "row" : "rows"}`;

/** A count, in bold where it beats the other. */
export const Count = ({ value, other }: { value: number; other: number }) =>
  value > other ? <strong>{formatNumber(value)}</strong> : formatNumber(value);
