/** What lies behind the dots: grid, surface, axes and legend. */

import { CATEGORY_COLORS, type ColorScale, NO_COLOR } from "../colors";
import type { Marks, Surface } from "../decode";
import { digitsWithin, formatNumber, formatTrimmed, shorten } from "../format";
import { CHAR_WIDTH, type Frame, ticksOf } from "./frame";
import { type Lettering, newCanvas, type Pen, TEXT_SIZE } from "./renderer";

const GRID = "#808898";

/** A canvas of these pixels, given from the bottom row up. */
function raster(width: number, height: number, fill: (row: Uint32Array, start: number) => void) {
  const image = new ImageData(width, height);
  for (let row = 0; row < height; row++) {
    fill(new Uint32Array(image.data.buffer, 4 * (height - 1 - row) * width, width), row * width);
  }
  const ctx = newCanvas(width, height);
  ctx.putImageData(image, 0, 0);
  return ctx;
}

// Making a canvas is slow, and these are needed on every frame of a pan or a change of colours.
const made = new WeakMap<object, HTMLCanvasElement>();

function once(key: object, make: () => CanvasRenderingContext2D): HTMLCanvasElement {
  const image = made.get(key) ?? make().canvas;
  made.set(key, image);
  return image;
}

/** The surface in colour, fading out away from the models. */
export function surfaceImage({ levels, support, resolution, low, step }: Surface, scale: ColorScale) {
  const colors = new Uint32Array(2048).map((_, level) => scale.pixel(low + step * level));
  const ctx = raster(resolution, resolution, (row, start) => {
    for (let i = 0; i < row.length; i++) row[i] = colors[levels[start + i]];
  });
  const side = Math.sqrt(support.length);
  const mask = once(support, () =>
    raster(side, side, (row, start) => {
      for (let i = 0; i < side; i++) row[i] = support[start + i] << 24;
    }),
  );
  ctx.globalCompositeOperation = "destination-in";
  ctx.drawImage(mask, 0, 0, resolution, resolution);
  return ctx.canvas;
}

export function drawSurface(pen: Pen, image: HTMLCanvasElement, [x0, x1, y0, y1]: Surface["extent"]) {
  const { x, y } = pen.frame;
  // The grid's first and last values lie on the edges of the extent, not half a pixel inside.
  const [dx, dy] = [x1 - x0, y1 - y0].map((span) => span / (image.width - 1) / 2);
  const box = { left: x(x0 - dx), right: x(x1 + dx), top: y(y1 + dy), bottom: y(y0 - dy) };
  pen.clipped(pen.frame, () => pen.image(image, box));
}

const tick = (pen: Pen, text: string, x: number, y: number, align: Lettering["align"] = "start") =>
  pen.text(text, x, y, { color: pen.palette.muted, align });

const title = (pen: Pen, text: string, x: number, y: number, more: Partial<Lettering> = {}) =>
  pen.text(text, x, y, { color: pen.palette.text, bold: true, ...more });

function uprightTitle(pen: Pen, text: string, x: number) {
  const { top, bottom } = pen.frame;
  const fitting = shorten(text, (bottom - top + 28) / CHAR_WIDTH);
  title(pen, fitting, x, (top + bottom) / 2, { align: "middle", upright: true });
}

export function drawAxes(pen: Pen, marks: Marks) {
  const { frame } = pen;
  const { left, right, top, bottom } = frame;
  for (const { value, text } of frame.xTicks) {
    const x = Math.round(frame.x(value));
    pen.rect({ left: x, right: x + 1, top, bottom }, GRID, 0.13);
    tick(pen, text, frame.x(value), bottom + 14, "middle");
  }
  for (const { value, text } of frame.yTicks) {
    const y = Math.round(frame.y(value));
    pen.rect({ left, right, top: y, bottom: y + 1 }, GRID, 0.13);
    tick(pen, text, left - 8, frame.y(value), "end");
  }
  const [xs, ys] = [
    [left - 0.5, right + 0.5],
    [top - 0.5, bottom + 0.5],
  ];
  const corners = [0, 1, 3, 2, 0].map((i): [number, number] => [xs[i & 1], ys[i >> 1]]);
  pen.line(corners, pen.palette.border, 1);
  const name = shorten(marks.xAxis.title, (right - left) / CHAR_WIDTH);
  title(pen, name, (left + right) / 2, bottom + 35, { align: "middle" });
  uprightTitle(pen, marks.yAxis.title, 15);
}

const END_ROOM = 24; // pixels of the plot's height that a marked end keeps clear of other ticks

/** Each tick's share of the way up the bar. An end that models lie beyond says so. */
function barTicks({ domain: [low, high], dataRange }: ColorScale, height: number) {
  const [below, above] = [dataRange[0] < low, dataRange[1] > high];
  if (!(high > low)) {
    const value = formatNumber(low);
    const texts = high !== low ? [] : below || above ? [`< ${value}`, value, `> ${value}`] : [value];
    return texts.map((text, i) => ({ share: (i + 0.5) / texts.length, text }));
  }
  const end = (value: number) => formatTrimmed(value, digitsWithin(low, high, 6));
  const ends = [
    ...(below ? [{ share: 0, text: `≤ ${end(low)}` }] : []),
    ...(above ? [{ share: 1, text: `≥ ${end(high)}` }] : []),
  ];
  const whole = dataRange.every(Number.isInteger) && high - low >= 2;
  const round = ticksOf(low, high, height / 80, whole)
    .map(({ value, text }) => ({ share: (value - low) / (high - low), text }))
    .filter(({ share }) => ends.every((each) => Math.abs(each.share - share) * height > END_ROOM));
  return [...ends, ...round];
}

/** The room that the legend needs beside the plot. */
export function legendWidth(scale: ColorScale, width: number, height: number): number {
  const texts =
    scale.categories?.slice(0, CATEGORY_COLORS.length) ?? barTicks(scale, height).map((t) => t.text);
  const longest = Math.max(scale.categories ? 10 : 5, ...texts.map((text) => text.length));
  // A name can be cut, to about a fifth of the plot's width. A number cannot.
  const letters = scale.categories
    ? Math.min(Math.max(16, Math.floor(width / 5 / CHAR_WIDTH)), longest)
    : longest;
  return 62 + letters * CHAR_WIDTH - (scale.categories ? 18 : 0);
}

const legendLeft = (frame: Frame) => frame.right + 16;

/** A text cut until it ends inside the picture, if it starts at `left`. */
function inside(pen: Pen, text: string, left: number, bold = false): string {
  const room = pen.frame.width - left - 4;
  let letters = Math.min(text.length, Math.floor(room / 3));
  while (letters > 2 && pen.measure(shorten(text, letters), TEXT_SIZE, bold) > room) letters--;
  return shorten(text, letters);
}

function drawCategories(pen: Pen, marks: Marks, scale: ColorScale, categories: string[]) {
  const { top } = pen.frame;
  const left = legendLeft(pen.frame);
  title(pen, inside(pen, marks.colorAxis.title, left, true), left, top + 7);
  const entries = categories.slice(0, CATEGORY_COLORS.length).map((text, i) => [text, scale.color(i)]);
  if (marks.low.some((low, i) => low !== marks.high[i] || low >= entries.length)) {
    entries.push([categories.length > entries.length ? "other, mixed" : "mixed, none", NO_COLOR]);
  }
  entries.forEach(([text, color], i) => {
    pen.circle(left + 5, top + 30 + 20 * i, 5, color);
    tick(pen, inside(pen, text, left + 16), left + 16, top + 30 + 20 * i);
  });
}

export function drawLegend(pen: Pen, marks: Marks, scale: ColorScale) {
  if (scale.categories) return drawCategories(pen, marks, scale, scale.categories);
  const { frame } = pen;
  const left = legendLeft(frame);
  const name = marks.colorAxis.title;
  const fitsAbove = inside(pen, name, left, true) === name;
  if (fitsAbove) title(pen, name, left - 1, frame.top + 7);
  else uprightTitle(pen, name, frame.width - 13);
  const top = frame.top + (fitsAbove ? 25 : 0);
  const [low, high] = scale.domain;
  const ticks = barTicks(scale, frame.height);
  // A range of one value has a band for each of its ticks: less, that value, and more.
  const band = (level: number) => [-Infinity, low, Infinity][ticks.length > 1 ? Math.floor(level / 86) : 1];
  const shade = (level: number) => scale.pixel(high > low ? low + ((high - low) * level) / 255 : band(level));
  const bar = once(scale, () => raster(1, 256, (row, level) => row.fill(shade(level))));
  pen.image(bar, { left, right: left + 13, top, bottom: frame.bottom });
  for (const { share, text } of ticks)
    tick(pen, text, left + 20, frame.bottom - share * (frame.bottom - top));
}
