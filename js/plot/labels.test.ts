import { expect, test } from "vitest";
import { decodeMarks } from "../decode";
import type { Extent, MarksData, Packed } from "../messages";
import { placeDots } from "./dots";
import { frameOf } from "./frame";
import { LABEL_HEIGHT, placeLabels } from "./labels";

function column(at: (i: number) => number): Packed {
  const values = Float64Array.from({ length: 3000 }, (_, i) => at(i));
  return { dtype: "float64", data: new DataView(values.buffer), offset: 0, scale: 1 };
}

const axis = { name: "axis", title: "", categories: null };
const index = column((i) => i);
const marks = decodeMarks({
  ...{ key: 1, extent: [0, 1, 0, 1], exact: true, complete: true, texts: [], references: [] },
  ...{ xAxis: axis, yAxis: axis, colorAxis: axis, first: index, mean: index, low: index, high: index },
  x: column((i) => ((i * Math.SQRT2) % 1) ** 3),
  y: column((i) => ((i * Math.E) % 1) ** 3),
  count: column(() => 14),
} as MarksData);

function labelled(extent: Extent) {
  const frame = frameOf(marks, extent, 900, 600, 90);
  const dots = placeDots(marks, frame, 6);
  return { labels: placeLabels(marks, dots, frame, (text) => 6 * text.length), dots: dots.visible.length };
}

test("labels never collide", () => {
  const { labels } = labelled([0, 1, 0, 1]);
  const collisions = labels.filter((a) =>
    labels.some(
      (b) =>
        a !== b &&
        Math.abs(a.middle - b.middle) < LABEL_HEIGHT &&
        a.left <= b.left &&
        b.left < a.left + 6 * a.text.length,
    ),
  );
  expect(labels.length).toBeGreaterThan(20);
  expect(labels[0].text).toMatch(/^\d+ \+13$/);
  expect(collisions).toEqual([]);
});

test("labels fill in on zoom", () => {
  const [whole, part] = [labelled([0, 1, 0, 1]), labelled([0.2, 0.3, 0.2, 0.3])];
  expect(whole.labels.length / whole.dots).toBeLessThan(0.2);
  expect(part.labels.length / part.dots).toBeGreaterThan(0.9);
});
