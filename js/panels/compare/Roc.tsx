import { useState } from "preact/hooks";
import { Chart, Legend, Line, SERIES } from "../../charts";
import { formatFixed, formatNumber } from "../../format";
import { Slider } from "../../ui";
import type { AtThresholds, LabelView } from "./messages";
import { Block, BOTH, Dot, METRICS, OUTCOMES, SideBySide } from "./parts";
import type { ViewProps } from "./types";

type Statistic = keyof AtThresholds;

const RATES: Statistic[] = ["acc", "f1", "precision", "recall", "fpr"];

export function Roc({ view }: ViewProps<LabelView>) {
  const [percent, setPercent] = useState(50);
  const { models } = view;
  const label = view.classes[view.klass];
  const row = (name: string, key: Statistic, write: (value: number) => string): [string, ...string[]] => [
    name,
    ...models.map((model) => write(model.thresholds[key][percent])),
  ];
  const legend = BOTH.map((each, side) => ({
    ...each,
    label: `${each.label}: AUC ${formatFixed(models[side].auc, 4)}`,
  }));
  return (
    <div class="vw-compare-grid">
      <Block title={`ROC for class ${label}`} aside={<Legend items={legend} />}>
        {models[0].auc === null ? (
          <p class="vw-empty">A ROC curve needs rows of class {label} and rows of another.</p>
        ) : (
          <Chart
            label="ROC curves"
            height={290}
            x={{ domain: [-0.01, 1.01], label: "False positive rate" }}
            y={{ domain: [-0.015, 1.015], label: "True positive rate" }}
          >
            {(frame) => (
              <>
                <Line frame={frame} x={[0, 1]} y={[0, 1]} color="var(--vw-muted)" width={1} dashed />
                {models.map(({ curve }, side) => (
                  <Line
                    key={side}
                    frame={frame}
                    x={curve.fpr}
                    y={curve.tpr}
                    color={SERIES[side]}
                    width={3 - 1.25 * side}
                  />
                ))}
                {models.map(({ thresholds: { fpr, recall } }, side) => (
                  <Dot
                    key={side}
                    frame={frame}
                    x={fpr[percent]}
                    y={recall[percent]}
                    color={SERIES[side]}
                    width={9 - 4 * side}
                  />
                ))}
              </>
            )}
          </Chart>
        )}
      </Block>
      <Block
        title="Threshold"
        aside={
          <Slider
            label="Threshold on the curves"
            min={0}
            max={100}
            value={percent}
            text={formatFixed(percent / 100, 2)}
            onChange={setPercent}
          />
        }
      >
        <SideBySide
          label="At the threshold"
          rows={[
            ...RATES.map((key) => row(METRICS[key], key, (value) => formatFixed(value, 4))),
            ...Object.entries(OUTCOMES).map(([key, name]) => row(name, key as Statistic, formatNumber)),
          ]}
        />
      </Block>
    </div>
  );
}
