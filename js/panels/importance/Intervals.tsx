import { scaleLinear } from "d3-scale";
import { domainOf, Legend, useWidth } from "../../charts";
import { formatCount, formatFixed, formatNumber, formatRange, plural } from "../../format";
import { Button, Pager, usePages } from "../../ui";
import { Histogram, ModelLink, PlotMenu } from "../common";
import type { Interval } from "./messages";
import { nameOf, type Props, VERDICTS } from "./types";

const PAGE = 12;

export function Intervals(tab: Props) {
  const { data, params, setParams, act, live } = tab;
  const [ref, width] = useWidth();
  const [rows, pager] = usePages(data.features, PAGE);
  const ends = data.features.flatMap(({ all }) => (all ? [all.lower, all.upper] : []));
  const at = scaleLinear(domainOf([ends, [data.neutral]], 0.03), [0, 1]);
  const count = Math.max(2, width / 80);
  const place = (value: number) => `${100 * at(value)}%`;
  const span = ({ lower, upper }: Interval) => ({ left: place(lower), right: `${100 - 100 * at(upper)}%` });
  const named = (index: string) =>
    index in data.modelNames && <small class="vw-model-name">{data.modelNames[index]}</small>;
  const measure = data.neutral ? "Switched loss ÷ loss" : "Switched loss − loss";

  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-reliance" aria-label="Model class reliance">
          <thead>
            <tr>
              <th>Feature</th>
              <th aria-label="Verdict" />
              <th data-number>Least</th>
              <th aria-label={measure}>
                <div ref={ref} class="vw-reliance-axis" aria-hidden="true">
                  {at.ticks(count).map((tick) => (
                    <span key={tick} style={{ left: place(tick) }}>
                      {at.tickFormat(count)(tick)}
                    </span>
                  ))}
                </div>
              </th>
              <th>Most</th>
              {data.selected > 0 && <th class="vw-wide">Selection</th>}
              <th aria-label="Plot" />
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => {
              const [name, { all, selection, features }] = [nameOf(row), row];
              const others = () => params.sets.filter((set) => set.join() !== features.join());
              return (
                <tr key={row.column}>
                  <th scope="row" title={name}>
                    <div class="vw-reliance-name">
                      <span class="vw-clip">{name}</span>
                      {features.length > 1 && (
                        <Button
                          once
                          kind="icon"
                          label={`Remove ${name}`}
                          disabled={!live}
                          onClick={() => setParams({ sets: others() })}
                        >
                          ×
                        </Button>
                      )}
                    </div>
                  </th>
                  <td data-verdict={all?.verdict}>{all ? VERDICTS[all.verdict] : "undefined"}</td>
                  <td data-number>
                    {all && (
                      <ModelLink tab={tab} index={all.lowerModel} label={`Least reliance on ${name}`}>
                        {formatFixed(all.lower)}
                        {named(all.lowerModel)}
                      </ModelLink>
                    )}
                  </td>
                  <td>
                    <div
                      class="vw-reliance-strip"
                      role="img"
                      aria-label={`${name}: ${formatRange(all?.lower, all?.upper)}`}
                      title={`${measure}: ${formatRange(all?.lower, all?.upper)}`}
                    >
                      <span class="vw-reliance-neutral" style={{ left: place(data.neutral) }} />
                      {all && (
                        <>
                          <Histogram counts={all.counts} from={at(all.lower)} to={at(all.upper)} />
                          <span class="vw-reliance-interval" style={span(all)} />
                        </>
                      )}
                      {all && selection && (
                        <>
                          <Histogram
                            counts={selection.counts}
                            from={at(all.lower)}
                            to={at(all.upper)}
                            chosen
                          />
                          <span class="vw-reliance-selection" style={span(selection)} />
                        </>
                      )}
                    </div>
                  </td>
                  <td>
                    {all && (
                      <ModelLink tab={tab} index={all.upperModel} label={`Most reliance on ${name}`}>
                        {formatFixed(all.upper)}
                        {named(all.upperModel)}
                      </ModelLink>
                    )}
                  </td>
                  {data.selected > 0 && (
                    <td class="vw-wide">
                      {selection &&
                        [...new Set([selection.lower, selection.upper])]
                          .map((end) => formatFixed(end))
                          .join(" – ")}
                    </td>
                  )}
                  <td>
                    <PlotMenu
                      tab={tab}
                      column={row.column}
                      value={features}
                      more={[
                        {
                          label: "Against the loss",
                          hint: "With the ε band and the interval",
                          onSelect: () => act("figure", { features }),
                        },
                      ]}
                    />
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <Legend
          items={[
            { label: "Model class reliance", color: "var(--vw-text)" },
            { label: `${plural(data.about.count, "model")} shown`, color: "var(--vw-muted)", kind: "area" },
            ...(data.selected
              ? [
                  {
                    label: `${formatCount(data.selected)} selected, on their own scale`,
                    color: "var(--vw-accent)",
                    kind: "area" as const,
                  },
                ]
              : []),
          ]}
        />
        <span class="vw-grow" />
        {data.names.length > 1 && <Pair {...tab} />}
        <Pager {...pager} />
      </div>
      <p class="vw-note">
        {measure}: at {formatNumber(data.neutral)}, switching the feature between rows costs nothing. Click an
        end to see its model.
        {data.about.held &&
          (data.whole
            ? ` The intervals are exact over the whole source; the bars count only the ${data.about.held}.`
            : ` This covers only models among the ${data.about.held}.`)}
        {data.flawless > 0 &&
          ` ${plural(data.flawless, "model")} with no loss cannot have a ratio: see Difference.`}
      </p>
    </>
  );
}

/** The two leading features against each other; the Plot menus choose any others. */
function Pair({ data, act, live }: Props) {
  const [x, y] = data.features.filter((row) => row.features.length === 1);
  return (
    <Button kind="link" disabled={!live} onClick={() => act("plot", { x: x.features, y: y.features })}>
      Plot {nameOf(y)} against {nameOf(x)}
    </Button>
  );
}
