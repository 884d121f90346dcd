/** The few shapes that a plot is made of, on a canvas. svg.ts writes the same shapes as SVG. */

import type { Point } from "../messages";
import type { Palette } from "../theme";
import { type Stamp, stampDots } from "./dots";
import type { Frame } from "./frame";

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export interface Lettering {
  color: string;
  align?: "start" | "middle" | "end";
  size?: number;
  bold?: boolean;
  /** Read from the bottom up. */
  upright?: boolean;
  /** The colour of an outline that lifts the text off what lies behind it. */
  halo?: string;
}

/** In CSS pixels. Text is centred on its y. */
export interface Renderer {
  rect(box: Box, fill: string, opacity?: number): void;
  line(points: Point[], stroke: string, width: number, dash?: number[]): void;
  /** Filled, with a thin rim that lifts it off what lies behind it. */
  polygon(points: Point[], fill: string, rim: string): void;
  circle(x: number, y: number, radius: number, fill: string, stroke?: string, width?: number): void;
  text(text: string, x: number, y: number, lettering: Lettering): void;
  measure(text: string, size: number, bold?: boolean): number;
  image(image: HTMLCanvasElement, box: Box): void;
  dots(stamp: Stamp): void;
  clipped(box: Box, draw: () => void): void;
}

export interface Pen extends Renderer {
  frame: Frame;
  palette: Palette;
}

export const TEXT_SIZE = 12;
export const HALO_WIDTH = 2.5;

export const sides = ({ left, right, top, bottom }: Box) => [left, top, right - left, bottom - top] as const;

export const meet = (a: Box, b: Box) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** The words of a text in lines of at most this width, where they can be. */
export function wrapped(renderer: Renderer, text: string, width: number, size: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && renderer.measure(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function newCanvas(width: number, height: number, ratio = 1): CanvasRenderingContext2D {
  return cleared(document.createElement("canvas"), width, height, ratio);
}

/** A canvas made blank and of this size, with `ratio` device pixels for each CSS pixel. */
export function cleared(canvas: HTMLCanvasElement, width: number, height: number, ratio: number) {
  const size = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const ctx = canvas.getContext("2d") as CanvasRenderingContext2D;
  ctx.reset();
  ctx.scale(ratio, ratio);
  return ctx;
}

export function canvasRenderer(ctx: CanvasRenderingContext2D, font: string): Renderer {
  function apart(settings: Partial<CanvasRenderingContext2D>, draw: () => void) {
    ctx.save();
    Object.assign(ctx, { lineJoin: "round", ...settings });
    ctx.beginPath();
    draw();
    ctx.restore();
  }
  return {
    rect: (box, fillStyle, globalAlpha = 1) =>
      apart({ fillStyle, globalAlpha }, () => ctx.fillRect(...sides(box))),
    line: (points, strokeStyle, lineWidth, dash = []) =>
      apart({ strokeStyle, lineWidth }, () => {
        ctx.setLineDash(dash);
        for (const [x, y] of points) ctx.lineTo(x, y);
        ctx.stroke();
      }),
    polygon: (points, fillStyle, strokeStyle) =>
      apart({ fillStyle, strokeStyle, lineWidth: 1 }, () => {
        for (const [x, y] of points) ctx.lineTo(x, y);
        ctx.closePath();
        ctx.fill();
        ctx.stroke();
      }),
    circle: (x, y, radius, fillStyle, strokeStyle, lineWidth) =>
      apart({ fillStyle, strokeStyle, lineWidth }, () => {
        ctx.arc(x, y, radius, 0, 2 * Math.PI);
        if (fillStyle !== "none") ctx.fill();
        if (strokeStyle) ctx.stroke();
      }),
    text: (text, x, y, { color, align = "start", size = TEXT_SIZE, bold, upright, halo }) =>
      apart({ fillStyle: color, strokeStyle: halo, lineWidth: HALO_WIDTH, textBaseline: "middle" }, () => {
        ctx.font = `${bold ? 600 : 400} ${size}px ${font}`;
        ctx.textAlign = ({ start: "left", middle: "center", end: "right" } as const)[align];
        ctx.translate(x, y);
        if (upright) ctx.rotate(-Math.PI / 2);
        if (halo) ctx.strokeText(text, 0, 0);
        ctx.fillText(text, 0, 0);
      }),
    measure(text, size, bold) {
      ctx.font = `${bold ? 600 : 400} ${size}px ${font}`;
      return ctx.measureText(text).width;
    },
    image: (image, box) => ctx.drawImage(image, ...sides(box)),
    dots: (stamp) => stampDots(ctx, stamp),
    clipped: (box, draw) =>
      apart({}, () => {
        ctx.rect(...sides(box));
        ctx.clip();
        draw();
      }),
  };
}
