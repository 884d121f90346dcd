import { scaleLinear } from "d3-scale";
import { domainOf, Legend } from "../../charts";
import { CATEGORY_COLORS } from "../../colors";
import { formatCount, formatNumber, formatRange, formatShare, listed, plural } from "../../format";
import { Button, Pager, usePages } from "../../ui";
import { Histogram, ModelLink, PlotMenu, rowsName } from "../common";
import { Axis, placeOf, type Scale, spanOf } from "./Axis";
import { Details } from "./Details";
import type { Feature, Interval } from "./messages";
import { linearRange, nameOf, type Props, partnersOf, sameAs, VERDICTS, writerFor } from "./types";

const PAGE = 12;
const LINEAR = CATEGORY_COLORS[1];

export function Intervals(tab: Props) {
  const { data } = tab;
  const [rows, pager] = usePages(data.features, PAGE);
  const ends = data.features.flatMap(({ all }) => (all ? [all.lower, all.upper] : []));
  // A linear range can be vast, or have no end. It is then cut off at the edge.
  const far = 2 * Math.max(data.neutral, ...ends) - data.neutral;
  const linear = data.features.flatMap((row) => row.linear ?? []).map((end) => Math.min(end ?? far, far));
  const at = scaleLinear(domainOf([ends, linear, [data.neutral]], 0.03), [0, 1]).clamp(true);
  const measure = data.neutral ? "Switched loss ÷ loss" : "Switched loss − loss";

  return (
    <>
      <div class="vw-scroll">
        <table class="vw-table vw-reliance" aria-label="Model class reliance">
          <thead>
            <tr>
              <th>Feature</th>
              <th aria-label="Verdict" />
              <th data-number class="vw-wide">
                Used by
              </th>
              <th data-number>Least</th>
              <Axis at={at} label={measure} />
              <th>Most</th>
              {data.selected > 0 && <th class="vw-wide">Selection</th>}
              <th aria-label="Plot" />
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <Row key={JSON.stringify(row.features)} {...{ tab, row, at, measure }} />
            ))}
          </tbody>
        </table>
      </div>
      <div class="vw-row">
        <Legend
          items={[
            { label: "Model class reliance", color: "var(--vw-text)" },
            { label: `${plural(data.about.count, "model")} shown`, color: "var(--vw-muted)", kind: "area" },
            ...(linear.length ? [{ label: "All good linear models", color: LINEAR }] : []),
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
        {measure}: at {formatNumber(data.neutral)}, switching the feature between rows costs nothing. Click a
        verdict for its grounds, or an end for its model.
        {data.judgedOn !== data.about.data && ` Verdicts go by the ${rowsName(data.judgedOn)} rows.`}
        {data.about.held &&
          (data.whole
            ? ` The intervals are exact over the whole source; the bars count only the ${data.about.held}.`
            : ` This covers only models among the ${data.about.held}.`)}
        {linear.length > 0 &&
          " Linear models get the same ε above their own best, and the median for a missing number. An arrow marks a range that runs past the edge."}
        {data.flawless > 0 &&
          ` ${plural(data.flawless, "model")} with no loss cannot have a ratio: see Difference.`}
      </p>
    </>
  );
}

function Row({ tab, row, at, measure }: { tab: Props; row: Feature; at: Scale; measure: string }) {
  const { data, params, setParams, act, live } = tab;
  const [name, { all, selection, features, column }] = [nameOf(row), row];
  const columns = 7 + Number(data.selected > 0);
  const isOpen = sameAs(params.open)(row);
  const written = writerFor(data.features.map((each) => each.all?.upper ?? 0));
  const span = ({ lower, upper }: Interval) => spanOf(at, lower, upper);
  const end = (index: string, value: number, which: string) => (
    <ModelLink tab={tab} index={index} label={`${which} reliance on ${name}`}>
      {written(value)}
      {index in data.modelNames && <small class="vw-model-name">{data.modelNames[index]}</small>}
    </ModelLink>
  );
  const heading = (
    <th scope="row" title={name}>
      <div class="vw-reliance-name">
        <span class="vw-clip">{name}</span>
        {features.length > 1 && (
          <Button
            once
            kind="icon"
            label={`Remove ${name}`}
            disabled={!live}
            onClick={() => setParams({ sets: params.sets.filter((set) => !sameAs(set)(row)) })}
          >
            ×
          </Button>
        )}
      </div>
    </th>
  );
  if (column === null) {
    const partners = partnersOf(data, row).filter((each) => data.names.includes(each));
    return (
      <tr>
        {heading}
        <td data-verdict={row.verdict} colSpan={columns - 1}>
          {VERDICTS[row.verdict]}
          {partners.length > 0 && `, but it moves with ${listed(partners)}`}
        </td>
      </tr>
    );
  }
  return (
    <>
      <tr>
        {heading}
        <td data-verdict={row.verdict}>
          <button
            type="button"
            class="vw-reliance-why"
            title="Why, and what it costs to drop"
            aria-expanded={isOpen}
            disabled={!live}
            onClick={() => setParams({ open: isOpen ? [] : features })}
          >
            {VERDICTS[row.verdict]}
          </button>
        </td>
        <td data-number class="vw-wide vw-muted">
          {formatShare(row.using, data.about.count).replace(".0%", "%")}
        </td>
        <td data-number>{all && end(all.lowerModel, all.lower, "Least")}</td>
        <td>
          <div
            class="vw-reliance-strip"
            role="img"
            aria-label={`${name}: ${formatRange(all?.lower, all?.upper)}`}
            title={`${measure}: ${formatRange(all?.lower, all?.upper)}`}
          >
            <span class="vw-reliance-neutral" style={placeOf(at, data.neutral)} />
            {all && (
              <>
                <Histogram counts={all.counts} from={at(all.lower)} to={at(all.upper)} />
                <span class="vw-reliance-interval" style={span(all)} />
              </>
            )}
            {row.linear && (
              <span
                class="vw-reliance-linear"
                data-cut-off={at(row.linear[1] ?? Infinity) === 1 || undefined}
                title={`Linear models: ${linearRange(row.linear)}`}
                style={{
                  ...spanOf(at, row.linear[0] ?? -Infinity, row.linear[1] ?? Infinity),
                  color: LINEAR,
                }}
              />
            )}
            {all && selection && (
              <>
                <Histogram counts={selection.counts} from={at(all.lower)} to={at(all.upper)} chosen />
                <span class="vw-reliance-selection" style={span(selection)} />
              </>
            )}
          </div>
        </td>
        <td>{all && end(all.upperModel, all.upper, "Most")}</td>
        {data.selected > 0 && (
          <td class="vw-wide">
            {selection &&
              [...new Set([selection.lower, selection.upper])].map((each) => written(each)).join(" – ")}
          </td>
        )}
        <td>
          <PlotMenu
            tab={tab}
            column={column}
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
      {isOpen && data.details && sameAs(features)(data.details) && (
        <tr>
          <td colSpan={columns}>
            <Details tab={tab} row={row} found={data.details} />
          </td>
        </tr>
      )}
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
