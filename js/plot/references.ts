/** The references: a diamond and a name for each, or an arrow at the edge for one that is out of view. */

import { formatNumber, shorten } from "../format";
import type { Point, ReferenceData } from "../messages";
import { LABEL_HEIGHT } from "./labels";
import { type Box, meet, type Pen } from "./renderer";

const REACH = 6;
const INSET = 9;
const TEXT_SIZE = 11;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** Gives the boxes that the marks and their names took. */
export function drawReferences(pen: Pen, references: ReferenceData[]): Box[] {
  const { frame, palette } = pen;
  const placed = references.map((reference) => {
    const [trueX, trueY] = [frame.x(reference.x), frame.y(reference.y)];
    const inView = meet({ left: trueX, right: trueX, top: trueY, bottom: trueY }, frame);
    const x = inView ? trueX : clamp(trueX, frame.left + INSET, frame.right - INSET);
    const y = inView ? trueY : clamp(trueY, frame.top + INSET, frame.bottom - INSET);
    return { reference, x, y, heading: inView ? null : Math.atan2(trueY - y, trueX - x) };
  });
  const taken = placed.map(({ x, y }) => ({
    left: x - REACH,
    right: x + REACH,
    top: y - REACH,
    bottom: y + REACH,
  }));
  for (const { x, y, heading } of placed) {
    const turns = heading === null ? [0, 0.5, 1, 1.5] : [0, 0.76, 1.24];
    const corners = turns.map((turn): Point => {
      const angle = (heading ?? 0) + turn * Math.PI;
      return [x + REACH * Math.cos(angle), y + REACH * Math.sin(angle)];
    });
    pen.polygon(corners, palette.text, palette.bg);
  }
  const labels = placed.map(({ reference, x, y, heading }) => {
    const values = ` (${formatNumber(reference.x, 3)}, ${formatNumber(reference.y, 3)})`;
    const [text, bold] = [shorten(reference.name, 24) + (heading === null ? "" : values), heading === null];
    return { x, y, text, bold, width: pen.measure(text, TEXT_SIZE, bold) };
  });
  for (const [{ x, y, text, bold }, box] of placeNames(labels, frame, taken)) {
    const middle = (box.top + box.bottom) / 2;
    // A name that is not beside its mark could be read as another's.
    if (Math.abs(middle - y) > 1) {
      const end: Point = [clamp(x, box.left, box.right), clamp(y, box.top, box.bottom)];
      pen.line([[x, y], end], palette.text, 1);
    }
    pen.rect({ ...box, left: box.left - 2, right: box.right + 2 }, palette.bg, 0.75);
    pen.text(text, box.left, middle, { color: palette.text, size: TEXT_SIZE, bold });
  }
  return taken;
}

/** Each name goes beside its mark if it can, and the rest on the nearest free line. Adds to `taken`. */
export function placeNames<Name extends { x: number; y: number; width: number }>(
  names: Name[],
  frame: Box,
  taken: Box[],
): Map<Name, Box> {
  const found = new Map<Name, Box>();
  const boxes = ({ x, y, width }: Name, line: number) =>
    [x + REACH + 4, x - REACH - 4 - width]
      .map((left) => {
        const top = y + line * (LABEL_HEIGHT + 1) - LABEL_HEIGHT / 2;
        return { left, right: left + width, top, bottom: top + LABEL_HEIGHT };
      })
      .filter((box) => box.left > frame.left && box.right < frame.right)
      .filter((box) => box.top > frame.top && box.bottom < frame.bottom);
  for (const line of [0, -1, 1, -2, 2, -3, 3, -4, 4]) {
    for (const name of names.filter((each) => !found.has(each))) {
      const box = boxes(name, line).find((each) => !taken.some((other) => meet(each, other)));
      if (!box) continue;
      taken.push(box);
      found.set(name, box);
    }
  }
  for (const name of names.filter((each) => !found.has(each))) {
    const [crowded] = [0, -1, 1].flatMap((line) => boxes(name, line));
    if (crowded) found.set(name, crowded);
  }
  return found;
}
