/** The dots: their places and sizes, and a stamp that draws 20,000 of them within a frame. */

import { type ColorScale, pixel } from "../colors";
import type { Marks } from "../decode";
import type { Frame } from "./frame";
import type { Box } from "./renderer";

export interface Dots {
  /** The marks in view, in drawing order. */
  visible: Uint32Array;
  x: Float32Array;
  y: Float32Array;
  /** How thickly other dots lie around each, from 0 to 255. */
  crowding: Uint8Array;
  /** How full the whole plot is, from 0 to 1. */
  busy: number;
  /** The radius of a dot that holds this many models. */
  radius(count: number): number;
}

const LEAST_ROOM = 0.36;
const LONE_GROWTH = 0.6;

export function placeDots(marks: Marks, frame: Box & Pick<Frame, "extent">, size: number): Dots {
  const [x0, x1, y0, y1] = frame.extent;
  const [across, up] = [frame.right - frame.left, frame.bottom - frame.top];
  const [x, y] = [new Float32Array(marks.length), new Float32Array(marks.length)];
  const { left, right, top, bottom } = frame;
  const kept = new Uint32Array(marks.length);
  let count = 0;
  for (let k = 0; k < marks.length; k++) {
    const i = marks.order[k];
    x[i] = left + ((marks.x[i] - x0) / (x1 - x0)) * across;
    y[i] = bottom - ((marks.y[i] - y0) / (y1 - y0)) * up;
    if (x[i] >= left && x[i] <= right && y[i] >= top && y[i] <= bottom) kept[count++] = i;
  }
  const visible = kept.subarray(0, count);
  // Crowds get smaller dots, or they would bury the surface and each other.
  const room = Math.max(LEAST_ROOM, Math.min(1, ((across * up) / (visible.length * 900)) ** 0.3));
  const fullest = Math.log(Math.max(30, marks.count[marks.order[0]] ?? 1));
  return {
    ...{ visible, x, y },
    busy: (1 - room) / (1 - LEAST_ROOM),
    crowding: crowdingOf(visible, x, y, frame, room * size),
    radius: (held) => room * size * (0.62 + (0.63 * Math.log(held)) / fullest),
  };
}

const CELL = 8;

/** From the share of the ground near each dot that dots of this radius would cover. */
function crowdingOf(visible: Uint32Array, x: Float32Array, y: Float32Array, box: Box, radius: number) {
  const columns = Math.ceil(box.right / CELL) + 3;
  const counts = new Uint16Array(columns * (Math.ceil(box.bottom / CELL) + 3));
  const cellOf = (i: number) => (((y[i] / CELL) | 0) + 1) * columns + ((x[i] / CELL) | 0) + 1;
  for (let k = 0; k < visible.length; k++) counts[cellOf(visible[k])]++;
  const crowding = new Uint8Array(x.length);
  const each = (Math.PI * radius ** 2) / (3 * CELL) ** 2;
  for (let k = 0; k < visible.length; k++) {
    const cell = cellOf(visible[k]);
    let near = -4; // a few neighbours are no crowd
    for (let at = cell - columns; at <= cell + columns; at += columns) {
      near += counts[at - 1] + counts[at] + counts[at + 1];
    }
    crowding[visible[k]] = Math.max(0, Math.min(255, 510 * near * each));
  }
  return crowding;
}

/** The mark at a point, or the nearest within reach. */
export function dotAt(dots: Dots, marks: Marks, x: number, y: number): number | null {
  let [best, least] = [null as number | null, Infinity];
  for (const i of dots.visible) {
    const distance = (dots.x[i] - x) ** 2 + (dots.y[i] - y) ** 2;
    if (distance <= least) [best, least] = [i, distance];
  }
  return best !== null && Math.sqrt(least) <= dots.radius(marks.count[best]) + 5 ? best : null;
}

/** Between two pixels, by 256ths. The result has no opacity. */
function mix(from: number, to: number, share: number): number {
  const redBlue = ((from & 0xff00ff) * (256 - share) + (to & 0xff00ff) * share) >>> 8;
  const green = ((from & 0xff00) * (256 - share) + (to & 0xff00) * share) >>> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00);
}

/** A disc as triples: the pixel's offset in the image, its opacity, and its share of the rim colour. */
function disc(radius: number, rim: number, stride: number): Int32Array {
  const triples: number[] = [];
  const reach = Math.ceil(radius);
  const part = (amount: number) => Math.max(0, Math.min(1, amount));
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const inside = radius + 0.5 - Math.hypot(dx, dy);
      const opacity = Math.round(255 * part(inside));
      if (opacity) triples.push(dy * stride + dx, opacity, 256 * (1 - part(inside - rim) / part(inside)));
    }
  }
  return Int32Array.from(triples);
}

/** A dot for each visible mark whose entry in `counts` is above zero, sized by that entry. */
export interface Stamp {
  marks: Marks;
  dots: Dots;
  counts: Float64Array;
  scale: ColorScale;
  /** Whether a surface lies under the dots, which a crowd must not bury. */
  onSurface: boolean;
  rimWidth: number;
  /** One colour for every rim, for dots that must stand out in a crowd too. */
  boldRim?: string;
}

const DARKEST_RIMMED = 62; // the brightness, out of 255, below which no darker rim would show

/** A darker shade of the fill, or a lighter one where the fill is nearly black. */
function rimOf(fill: number): number {
  const brightness = (77 * (fill & 255) + 150 * ((fill >> 8) & 255) + 29 * (fill >> 16)) >> 8;
  return brightness < DARKEST_RIMMED ? mix(fill, 0xffffff, 128) : mix(fill, 0, 128);
}

/** How each dot looks. Its fill is the legend's colour. Rims thin in a crowd, or they would darken it. */
export function eachDot(
  { marks, dots, counts, scale, onSurface, rimWidth, boldRim }: Stamp,
  draw: (x: number, y: number, radius: number, fill: number, rim: number, edge: number) => void,
) {
  const { visible, crowding, busy } = dots;
  const bold = boldRim ? pixel(boldRim) & 0xffffff : null;
  // On a surface of its own colour, a dot shows only by its rim.
  const thinning = bold !== null ? 0.5 : onSurface ? 0.6 : 1;
  for (let k = 0; k < visible.length; k++) {
    const i = visible[k];
    if (!(counts[i] > 0)) continue;
    // On a full plot a few neighbours count as a crowd, or its edge would be mottled.
    const crowd = Math.min(1, (crowding[i] / 255) * (1 + 3 * busy));
    // The best models lie at the edge of the crowd, where there is room to see them.
    const alone = 1 + LONE_GROWTH * busy * (1 - crowd);
    const radius = dots.radius(counts[i]) * alone * (onSurface && bold === null ? 1 - 0.3 * crowd : 1);
    const mixed = scale.categories && marks.low[i] !== marks.high[i];
    const fill = scale.pixel(mixed ? Number.NaN : marks.mean[i]) & 0xffffff;
    const small = Math.min(1, onSurface ? radius / 3 : (radius / 4) * Math.sqrt(radius / 4));
    draw(dots.x[i], dots.y[i], radius, fill, bold ?? rimOf(fill), rimWidth * small * (1 - thinning * crowd));
  }
}

// One buffer serves every plot, since stamping is synchronous.
let buffer = new Uint32Array(0);

export function stampDots(ctx: CanvasRenderingContext2D, stamp: Stamp) {
  const { marks, dots, counts } = stamp;
  const ratio = ctx.getTransform().a;
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let k = 0; k < dots.visible.length; k++) {
    const i = dots.visible[k];
    if (!(counts[i] > 0)) continue;
    left = Math.min(left, dots.x[i]);
    right = Math.max(right, dots.x[i]);
    top = Math.min(top, dots.y[i]);
    bottom = Math.max(bottom, dots.y[i]);
  }
  if (left > right) return;
  const largest = dots.radius(marks.count[dots.visible[0]]) * (1 + LONE_GROWTH);
  const margin = Math.ceil((largest + stamp.rimWidth) * ratio) + 2;
  const [originX, originY] = [Math.floor(left * ratio) - margin, Math.floor(top * ratio) - margin];
  const width = Math.ceil(right * ratio) + margin - originX;
  const height = Math.ceil(bottom * ratio) + margin - originY;
  if (buffer.length < width * height) buffer = new Uint32Array(width * height);
  const pixels = buffer.fill(0, 0, width * height);

  const discs = new Map<number, Int32Array>();
  eachDot(stamp, (x, y, radius, fill, rim, edge) => {
    const quarters = Math.round(4 * radius);
    const eighths = Math.round(8 * edge);
    let shape = discs.get(16 * quarters + eighths);
    if (!shape) {
      shape = disc((quarters / 4 + eighths / 16) * ratio, (eighths / 8) * ratio, width);
      discs.set(16 * quarters + eighths, shape);
    }
    const centre = (Math.floor(y * ratio) - originY) * width + Math.floor(x * ratio) - originX;
    for (let k = 0; k < shape.length; k += 3) {
      const at = centre + shape[k];
      const color = shape[k + 2] ? mix(fill, rim, shape[k + 2]) : fill;
      const opacity = shape[k + 1];
      if (opacity === 255 || !pixels[at]) {
        pixels[at] = color | (opacity << 24);
      } else {
        const both = opacity + ((((pixels[at] >>> 24) * (255 - opacity)) / 255) | 0);
        pixels[at] = mix(pixels[at], color, ((256 * opacity) / both) | 0) | (both << 24);
      }
    }
  });
  const bytes = new Uint8ClampedArray(pixels.buffer, 0, 4 * width * height);
  ctx.putImageData(new ImageData(bytes, width), originX, originY);
}
