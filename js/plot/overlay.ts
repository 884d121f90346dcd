/** What is drawn with the dots: guides, the band within noise of the best, and the Pareto front. */

import type { Marks } from "../decode";
import { shorten } from "../format";
import type { FrontData, Guide, Point } from "../messages";
import type { Frame } from "./frame";
import { type Box, meet, type Pen, wrapped } from "./renderer";

export interface Overlay {
  guides: Guide[];
  noise: Guide[];
  front: FrontData | null;
}

const SIZE = 11;
const LINE = 15;
const PAD = 6;
const BESIDE_WIDTH = 120;
const MOST_LINES = 3;
const MOST_RINGS = 60;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

interface Band {
  label: string;
  /** The part in view, and a line for each end that is. */
  box: Box;
  edges: Box[];
  upright: boolean;
  /** Of the band within noise, which the user did not ask for. */
  calm: boolean;
}

function bandsOf(frame: Frame, marks: Marks, { guides, noise }: Overlay): Band[] {
  return [...noise, ...guides].flatMap((guide) =>
    [marks.xAxis, marks.yAxis].flatMap(({ name }, axis) => {
      const { low, high, label } = guide;
      const [least, most] = frame.extent.slice(2 * axis);
      const [from, to] = [Math.max(low ?? least, least), Math.min(high ?? most, most)];
      if (name !== guide.column || from > to) return [];
      const upright = axis === 0;
      const boxOf = (a: number, b: number): Box =>
        upright
          ? { left: frame.x(a), right: frame.x(b), top: frame.top, bottom: frame.bottom }
          : { left: frame.left, right: frame.right, top: frame.y(b), bottom: frame.y(a) };
      const edges = [low, high].flatMap((end) =>
        end !== null && end >= least && end <= most ? boxOf(end, end) : [],
      );
      return { label, box: boxOf(from, to), edges, upright, calm: noise.includes(guide) };
    }),
  );
}

const tint = ({ palette }: Pen, { calm }: Band) => (calm ? palette.muted : palette.accent);

/** This goes under the surface and the dots, whose colours must stay those of the legend. */
export function shadeBands(pen: Pen, marks: Marks, overlay: Overlay) {
  for (const band of bandsOf(pen.frame, marks, overlay)) pen.rect(band.box, tint(pen, band), 0.07);
}

/** At the foot of an upright band, or an end of a level one, moved until it meets no other label. */
function labelBand(pen: Pen, { label, box: band, upright, calm }: Band, taken: Box[], line: Box[]) {
  const { frame } = pen;
  const color = calm ? pen.palette.text : pen.palette.accent;
  const room = frame.right - frame.left - 2 * PAD;
  const inner = band.right - band.left - 2 * PAD;
  const narrow = wrapped(pen, label, inner, SIZE);
  const inside = narrow.length <= MOST_LINES && narrow.every((line) => pen.measure(line, SIZE) <= inner);
  const lines = (inside ? narrow : wrapped(pen, label, Math.min(room, BESIDE_WIDTH), SIZE)).map((line) =>
    shorten(line, room / 5),
  );
  const [width, height] = [Math.max(...lines.map((line) => pen.measure(line, SIZE))), LINE * lines.length];
  // Beside a band that is too narrow for it.
  const beside = band.left - width - PAD > frame.left ? band.left - width - PAD : band.right + PAD;
  const left = clamp(inside ? band.left + PAD : beside, frame.left + PAD, frame.right - PAD - width);
  const start = clamp(upright ? Infinity : band.top + 2, frame.top + 2, frame.bottom - height - 2);
  const step = start > (frame.top + frame.bottom) / 2 ? -LINE : LINE;
  for (let top = start; top >= frame.top && top + height <= frame.bottom; top += step) {
    const free = (upright ? [left] : [left, frame.right - PAD - width])
      .map((from) => ({ left: from, right: from + width, top, bottom: top + height }))
      // Two labels that nearly touch on one line would read as one sentence.
      .filter(
        (each) =>
          !taken.some((other) => meet({ ...each, left: each.left - 24, right: each.right + 24 }, other)),
      );
    const box = free.find((each) => !line.some((other) => meet(each, other))) ?? free[0];
    if (!box) continue;
    taken.push(box);
    const lettering = { color, size: SIZE, halo: `${pen.palette.bg}c0` };
    for (const [i, text] of lines.entries()) pen.text(text, box.left, top + LINE * (i + 0.5), lettering);
    return;
  }
}

/** A staircase, since no model lies on the slope between two of its corners. */
function drawFront(pen: Pen, front: FrontData): Box[] {
  const { frame, palette } = pen;
  const corners = front.x.map((x, i): Point => [frame.x(x), frame.y(front.y[i])]);
  const steps = corners.flatMap((at, i): Point[] => (i ? [[at[0], corners[i - 1][1]], at] : [at]));
  pen.line(steps, `${palette.bg}b0`, 3.6);
  pen.line(steps, palette.text, 1.4);
  if (corners.length <= MOST_RINGS) {
    for (const [x, y] of corners) pen.circle(x, y, 5.5, "none", palette.text, 1.4);
  }
  const within = (low: number, high: number, ...ends: number[]) =>
    [Math.min(...ends) - 2, Math.max(...ends) + 2].map((end) => clamp(end, low, high));
  return steps.map(([x, y], i) => {
    const [toX, toY] = steps[i + 1] ?? [x, y];
    const [left, right] = within(frame.left, frame.right, x, toX);
    const [top, bottom] = within(frame.top, frame.bottom, y, toY);
    return { left, right, top, bottom };
  });
}

/** Gives the reserved boxes, and those that its labels and its line took. */
export function drawOverlay(pen: Pen, marks: Marks, overlay: Overlay, reserved: Box[]): Box[] {
  const bands = bandsOf(pen.frame, marks, overlay);
  for (const band of bands) {
    for (const { left, right, top, bottom } of band.edges) {
      const ends: Point[] = [
        [left, top],
        [right, bottom],
      ];
      pen.line(ends, `${tint(pen, band)}a0`, 1, [4, 3]);
    }
  }
  const line = overlay.front ? drawFront(pen, overlay.front) : [];
  const taken = [...reserved];
  for (const band of bands) if (band.label) labelBand(pen, band, taken, line);
  return [...taken, ...line];
}
