/** What the views of a comparison share. */

import type { ComponentChildren } from "preact";
import { type Frame, Line, SERIES } from "../../charts";
import { formatNumber } from "../../format";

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
  predict_seconds: "Prediction time",
};

/** "12 rows". Weighted rows need not be a whole number. */
export const countRows = (rows: number) => `${formatNumber(rows)} ${rows === 1 ? "row" : "rows"}`;

/** A count, in bold where it beats the other. */
export const Count = ({ value, other }: { value: number; other: number }) =>
  value > other ? <strong>{formatNumber(value)}</strong> : formatNumber(value);
