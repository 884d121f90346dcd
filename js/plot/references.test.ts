import { expect, test } from "vitest";
import { placeNames } from "./references";
import { meet } from "./renderer";

test("a name with no room beside its mark does not take another's place", () => {
  const frame = { left: 0, right: 200, top: 0, bottom: 200 };
  const [hemmed, above, left] = [
    { x: 180, y: 60, width: 70 },
    { x: 185, y: 42, width: 50 },
    { x: 150, y: 62, width: 35 },
  ];
  const names = [hemmed, above, left];
  const marks = names.map(({ x, y }) => ({ left: x - 6, right: x + 6, top: y - 6, bottom: y + 6 }));
  const found = placeNames(names, frame, [...marks]);
  const beside = [...found].filter(([name, box]) => (box.top + box.bottom) / 2 === name.y);
  expect(beside.map(([name]) => name)).toEqual([above, left]);
  const boxes = [...marks, ...found.values()];
  expect(boxes.map((one) => boxes.filter((other) => meet(one, other)).length)).toEqual([1, 1, 1, 1, 1, 1]);
});
