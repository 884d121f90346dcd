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
  // The user's own references come last, and get the first choice of places.
  for (const { reference, x, y, heading } of placed.toReversed()) {
    const values = ` (${formatNumber(reference.x, 3)}, ${formatNumber(reference.y, 3)})`;
    const text = shorten(reference.name, 24) + (heading === null ? "" : values);
    const width = pen.measure(text, TEXT_SIZE, true);
    // Beside the mark if there is room, else just above or below it, and else on the nearest free line.
    const sides = [x + REACH + 4, x - REACH - 4 - width];
    const centred = clamp(x - width / 2, frame.left + 2, frame.right - width - 2);
    const places = [0, -1, 1, -2, 2, -3, 3]
      .flatMap((line) =>
        (line ? [centred, ...sides] : sides).map((left) => {
          const top = y + line * (LABEL_HEIGHT + 1) - LABEL_HEIGHT / 2;
          return { left, right: left + width, top, bottom: top + LABEL_HEIGHT };
        }),
      )
      .filter((box) => box.left > frame.left && box.right < frame.right)
      .filter((box) => box.top > frame.top && box.bottom < frame.bottom);
    const box = places.find((each) => !taken.some((other) => meet(each, other))) ?? places[0];
    if (!box) continue;
    taken.push(box);
    const lettering = { color: palette.text, size: TEXT_SIZE, bold: heading === null, halo: palette.bg };
    pen.text(text, box.left, (box.top + box.bottom) / 2, lettering);
  }
  return taken;
}
