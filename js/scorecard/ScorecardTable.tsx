/** A scorecard: its conditions with a bar for their points, and what the total means. */

import { extent } from "d3-array";
import type { ScorecardData } from "../panels/common/messages";
import { formatPoints, pointsColor } from "./points";
import "./scorecard.css";

interface Props {
  card: ScorecardData;
  /** What a screen reader calls the model. */
  label: string;
  /** Lines to outline, by their places in the card. */
  marked?: number[];
}

export function ScorecardTable({ card, label, marked = [] }: Props) {
  const [low = 0, high = 0] = extent([0, ...card.lines.map((line) => line.points)]);
  const share = (points: number) => `${(100 * points) / (high - low)}%`;
  const [before, predicted, after] = card.rule;
  const widest = Math.max(...card.lines.map((line) => formatPoints(line.points).length));
  const hasRisks = card.steps.length > 0;
  return (
    <div class="vw-scorecard" role="figure" aria-label={`Scorecard of ${label}`}>
      <ul
        aria-label={`Conditions and their ${hasRisks ? "points" : "amounts"}`}
        style={{ "--vw-points-width": `${widest + 0.5}ch` }}
      >
        {card.lines.map(({ test, exact, points }, at) => (
          <li key={at} data-marked={marked.includes(at) || undefined}>
            <span title={exact}>{test}</span>{" "}
            <span class="vw-scorecard-bar">
              <span
                style={{
                  marginLeft: share(Math.min(points, 0) - low),
                  width: share(Math.abs(points)),
                  background: pointsColor(points),
                }}
              />
            </span>
            <strong>{formatPoints(points)}</strong>
          </li>
        ))}
      </ul>
      {hasRisks && (
        <p>
          {`Risk of ${card.outcome} by total: `}
          {card.steps.map(({ total, risk }, at) => (
            <>
              {at > 0 && " · "}
              <span class="vw-scorecard-step">
                <strong>{formatPoints(total, "")}</strong> → {risk}
              </span>
            </>
          ))}
        </p>
      )}
      <p>
        {before}
        <strong>{predicted}</strong>
        {after}
      </p>
      <details class="vw-fold vw-note">
        <summary>Missing values</summary>
        {card.missing}
      </details>
    </div>
  );
}
