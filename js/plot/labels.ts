import { type Marks, modelName } from "../decode";
import { formatCount, shorten } from "../format";
import type { Dots } from "./dots";
import type { Frame } from "./frame";
import type { Box, Pen } from "./renderer";

const CELL = 3;
const MOST_LABELS = 250;
export const LABEL_HEIGHT = 12;

export interface Label {
  text: string;
  left: number;
  middle: number;
}

/** Labels such as "937 +13" beside each dot where one fits without covering a dot or another label. */
export function placeLabels(
  marks: Marks,
  dots: Dots,
  frame: Frame,
  measure: (text: string) => number,
  reserved: Box[] = [],
  named = new Set<number>(),
): Label[] {
  const columns = Math.ceil(frame.width / CELL) + 1;
  const taken = new Uint8Array(columns * (Math.ceil(frame.height / CELL) + 1));
  /** Whether a box is free; with `claim`, take it whatever it holds. */
  function box(left: number, right: number, top: number, bottom: number, claim: boolean): boolean {
    for (let row = Math.floor(top / CELL); row <= bottom / CELL; row++) {
      for (let at = row * columns + Math.floor(left / CELL); at <= row * columns + right / CELL; at++) {
        if (claim) taken[at] = 1;
        else if (taken[at]) return false;
      }
    }
    return true;
  }
  for (const i of dots.visible) {
    const radius = dots.radius(marks.count[i]) * 0.8;
    box(dots.x[i] - radius, dots.x[i] + radius, dots.y[i] - radius, dots.y[i] + radius, true);
  }
  for (const { left, right, top, bottom } of reserved) box(left, right, top, bottom, true);
  const labels: Label[] = [];
  for (const i of dots.visible) {
    if (marks.count[i] === 1 && named.has(marks.first[i])) continue;
    const gap = dots.radius(marks.count[i]) + CELL + 1;
    const [top, bottom] = [dots.y[i] - LABEL_HEIGHT / 2, dots.y[i] + LABEL_HEIGHT / 2];
    if (top < frame.top || bottom > frame.bottom) continue;
    const free = (side: number, width: number) => {
      const left = side > 0 ? dots.x[i] + gap : dots.x[i] - gap - width;
      return left > frame.left && left + width < frame.right && box(left, left + width, top, bottom, false);
    };
    // Measuring text is slow, so first see whether the shortest label would fit.
    if (!free(1, 8) && !free(-1, 8)) continue;
    const more = marks.count[i] > 1 ? ` +${formatCount(marks.count[i] - 1)}` : "";
    const text = shorten(modelName(marks, i), 24) + more;
    const width = measure(text);
    const side = [1, -1].find((each) => free(each, width));
    if (!side) continue;
    const left = side > 0 ? dots.x[i] + gap : dots.x[i] - gap - width;
    box(left - 6, left + width + 6, top - 1, bottom + 1, true);
    if (labels.push({ text, left, middle: dots.y[i] }) === MOST_LABELS) break;
  }
  return labels;
}

export function drawLabels(pen: Pen, marks: Marks, dots: Dots, reserved: Box[], named: Set<number>) {
  const lettering = { color: pen.palette.text, size: 11, halo: `${pen.palette.bg}c0` };
  const measure = (text: string) => pen.measure(text, lettering.size);
  for (const { text, left, middle } of placeLabels(marks, dots, pen.frame, measure, reserved, named)) {
    pen.text(text, left, middle + 0.5, lettering);
  }
}
