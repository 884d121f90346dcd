import { max, min } from "d3-array";
import { Fragment } from "preact";
import { type Marks, modelName } from "../decode";
import { digitsWithin, formatCount, formatNumber, formatRange, plural, shorten } from "../format";
import type { AxisData } from "../messages";

/** What a dot holds, for its tooltip. */
export function MarkNote(props: {
  marks: Marks;
  mark: number;
  selected: number;
  how: "pointer" | "key" | "box";
}) {
  const { marks, mark, selected, how } = props;
  const { xAxis, yAxis, colorAxis } = marks;
  const [count, low, high] = [marks.count[mark], marks.low[mark], marks.high[mark]];
  const about = marks.exact || count === 1 ? "" : "≈ ";
  const rows = new Map<string, string>();
  for (const { name, values, codes } of marks.texts) {
    if (name !== null) rows.set(name, `${values[codes[mark]] ?? "–"}${count > 1 ? " (first)" : ""}`);
  }
  // An axis names only its first few categories, and a code must never pass for a value.
  const textOf = ({ name, categories }: AxisData, value: number, digits: number) =>
    categories ? (categories[value] ?? rows.get(name) ?? "–") : formatNumber(value, digits);
  const named = marks.texts.some((text) => text.name === null);
  const mixed = low < high;
  const [x0, x1, y0, y1] = marks.extent;
  const digits = digitsWithin(min(marks.low) ?? 0, max(marks.high) ?? 0);
  const range = colorAxis.categories ? "mixed" : formatRange(low, high, digits);
  const color = mixed ? range : textOf(colorAxis, low, digits);
  const axes = new Map([
    [xAxis.title, about + textOf(xAxis, marks.x[mark], digitsWithin(x0, x1))],
    [yAxis.title, about + textOf(yAxis, marks.y[mark], digitsWithin(y0, y1))],
    [colorAxis.title, color],
  ]);
  if (mixed && !colorAxis.categories) axes.set("mean ", formatNumber(marks.mean[mark], digits));
  if (selected)
    axes.set("selected ", count === 1 ? "yes" : selected === count ? "all" : formatCount(selected));
  return (
    <>
      <strong>
        {count === 1
          ? `${named ? "" : "Model "}${modelName(marks, mark)}`
          : `${plural(count, "model")} ${about ? "near " : ""}here`}
      </strong>
      {named && count > 1 && (
        <div>
          {modelName(marks, mark)} and {formatCount(count - 1)} more
        </div>
      )}
      <dl>
        {[
          ...axes,
          ...[...rows]
            .filter(([name]) => ![xAxis, yAxis, colorAxis].some((axis) => axis.name === name))
            .slice(0, 8),
        ].map(([name, value]) => (
          <Fragment key={name}>
            <dt>{shorten(name, 48)}</dt>
            <dd>{shorten(value, 56)}</dd>
          </Fragment>
        ))}
      </dl>
      <div class="vw-muted">
        {how === "pointer" ? "Click" : "Enter"} to select{" "}
        {how === "box" ? "the box" : count === 1 ? "it" : "them"}
      </div>
    </>
  );
}
