/** The starred models: a hollow star around each one's dot, so that its colour shows, and its name. */

import { range } from "d3-array";
import { shorten } from "../format";
import type { Point, StarData } from "../messages";
import { LABEL_HEIGHT } from "./labels";
import { type Box, meet, type Pen } from "./renderer";

const TEXT_SIZE = 11;

/** Gives the boxes that the stars and their names took. A name that would cover another is left out. */
export function drawStars(pen: Pen, stars: StarData[], dotSize: number, reserved: Box[]): Box[] {
  const { frame, palette } = pen;
  const reach = Math.max(10, 2 * dotSize);
  const around = (x: number, y: number, across: number, up: number): Box => ({
    left: x - across,
    right: x + across,
    top: y - up,
    bottom: y + up,
  });
  const inView = stars
    .map((star) => ({ ...star, x: frame.x(star.x), y: frame.y(star.y) }))
    .filter(({ x, y }) => meet(around(x, y, 0, 0), frame));
  const taken = inView.map(({ x, y }) => around(x, y, reach, reach));
  for (const { model, name, x, y } of inView) {
    const outline = range(11).map((corner): Point => {
      const [radius, angle] = [corner % 2 ? reach / 2 : reach, (corner * Math.PI) / 5];
      return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
    });
    pen.line(outline, palette.bg, 3.4);
    pen.line(outline, palette.text, 1.4);

    const text = shorten(name ?? `Model ${model}`, 24);
    const half = pen.measure(text, TEXT_SIZE, true) / 2;
    const box = [1, -1]
      .map((side) => around(x + side * (reach + 3 + half), y, half, LABEL_HEIGHT / 2))
      .filter((each) => each.left > frame.left && each.right < frame.right)
      .find((each) => ![...reserved, ...taken].some((other) => meet(each, other)));
    if (!box) continue;
    taken.push(box);
    pen.text(text, box.left, y, { color: palette.text, size: TEXT_SIZE, bold: true, halo: palette.bg });
  }
  return taken;
}
