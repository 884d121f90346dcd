/** One plot or several, saved as a picture. Both formats are drawn by the code that draws the screen. */

import { download } from "../files";
import { shorten } from "../format";
import type { Palette } from "../theme";
import { CHAR_WIDTH, type Frame } from "./frame";
import { canvasRenderer, cleared, newCanvas, type Pen, type Renderer } from "./renderer";
import { element, svgRenderer } from "./svg";

interface Layer {
  draw(pen: Pen): void;
  opacity: number;
}

/** A plot as it stands. */
export interface Drawing {
  frame: Frame;
  palette: Palette;
  font: string;
  layers: Layer[];
  title?: string;
}

const TITLE_HEIGHT = 22;
const LEAST_RATIO = 2; // sharp in print, whatever the screen

interface Part {
  x: number;
  y: number;
  opacity: number;
  draw(renderer: Renderer): void;
}

export function saveFigure(name: string, format: "png" | "svg", drawings: Drawing[]) {
  const [{ frame, palette, font, title }] = drawings;
  const columns = drawings.length === 4 ? 2 : Math.min(3, drawings.length);
  const above = title ? TITLE_HEIGHT : 0;
  const [width, height] = [
    columns * frame.width,
    Math.ceil(drawings.length / columns) * (frame.height + above),
  ];
  const sheet = { left: 0, top: 0, right: width, bottom: height };
  const parts: Part[] = [{ x: 0, y: 0, opacity: 1, draw: (renderer) => renderer.rect(sheet, palette.bg) }];
  drawings.forEach((each, i) => {
    const [x, y] = [(i % columns) * frame.width, Math.floor(i / columns) * (frame.height + above)];
    for (const { draw, opacity } of each.layers) {
      parts.push({
        x,
        y: y + above,
        opacity,
        draw: (renderer) => draw({ ...renderer, frame: each.frame, palette }),
      });
    }
    const text = shorten(each.title ?? "", (frame.width - 20) / (CHAR_WIDTH - 1));
    if (text)
      parts.push({
        x,
        y,
        opacity: 1,
        draw: (renderer) => renderer.text(text, 10, 18, { color: palette.text }),
      });
  });

  if (format === "svg") {
    const lettering = { "font-family": font, "stroke-linejoin": "round" };
    const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...lettering });
    for (const { x, y, opacity, draw } of parts) {
      draw(svgRenderer(element("g", { transform: `translate(${x} ${y})`, opacity }, svg), font));
    }
    return download(`${name}.svg`, new XMLSerializer().serializeToString(svg), "image/svg+xml");
  }
  const ratio = Math.max(LEAST_RATIO, devicePixelRatio);
  const [whole, scratch] = [newCanvas(width, height, ratio), document.createElement("canvas")];
  parts[0].draw(canvasRenderer(whole, font));
  for (const { x, y, opacity, draw } of parts.slice(1)) {
    // Dots replace the pixels under them, so each part is drawn on a blank canvas first.
    const ctx = cleared(scratch, frame.width, frame.height, ratio);
    draw(canvasRenderer(ctx, font));
    whole.globalAlpha = opacity;
    whole.drawImage(ctx.canvas, x, y, frame.width, frame.height);
  }
  // Not toBlob, which Chromium runs only while the page is idle, and may put off for a second.
  const bytes = atob(whole.canvas.toDataURL().split(",")[1]);
  const image = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) image[i] = bytes.charCodeAt(i);
  download(`${name}.png`, image, "image/png");
}
