/** The shapes of renderer.ts as SVG. They are built as elements, so that no text can become markup. */

import { cssColor } from "../colors";
import { eachDot } from "./dots";
import { type Box, canvasRenderer, HALO_WIDTH, newCanvas, type Renderer, sides, TEXT_SIZE } from "./renderer";

type Attributes = Record<string, string | number | undefined>;

const short = (value: number) => Math.round(100 * value) / 100;

export function element(name: string, attributes: Attributes, parent?: Element): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(key, String(typeof value === "number" ? short(value) : value));
  }
  parent?.append(made);
  return made;
}

function placed(box: Box): Attributes {
  const [x, y, width, height] = sides(box);
  return { x, y, width, height };
}

export function svgRenderer(group: Element, font: string): Renderer {
  let parent = group;
  const add = (name: string, attributes: Attributes) => element(name, attributes, parent);
  return {
    rect: (box, fill, opacity) => add("rect", { ...placed(box), fill, opacity }),
    line: (points, stroke, width, dash) =>
      add("polyline", {
        points: points.map((point) => point.map(short)).join(" "),
        fill: "none",
        stroke,
        "stroke-width": width,
        "stroke-dasharray": dash?.join(" "),
      }),
    polygon: (points, fill, stroke) =>
      add("polygon", { points: points.map((point) => point.map(short)).join(" "), fill, stroke }),
    circle: (cx, cy, r, fill, stroke, width) =>
      add("circle", { cx, cy, r, fill, stroke, "stroke-width": width }),
    text(text, x, y, { color, align, size = TEXT_SIZE, bold, upright, halo }) {
      // XML has no way to write a control character.
      add("text", {
        transform: `translate(${short(x)} ${short(y)})${upright ? " rotate(-90)" : ""}`,
        dy: "0.34em",
        fill: color,
        "font-size": size,
        "font-weight": bold ? 600 : undefined,
        "text-anchor": align,
        ...(halo && { stroke: halo, "stroke-width": HALO_WIDTH, "paint-order": "stroke" }),
      }).textContent = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
    },
    measure: canvasRenderer(newCanvas(1, 1), font).measure,
    image: (image, box) =>
      add("image", { ...placed(box), href: image.toDataURL(), preserveAspectRatio: "none" }),
    dots: (stamp) =>
      eachDot(stamp, (cx, cy, r, fill, rim, edge) =>
        add("circle", {
          ...{ cx, cy, r, fill: cssColor(fill), class: "dot" },
          ...(edge && { stroke: cssColor(rim), "stroke-width": edge }),
        }),
      ),
    clipped(box, draw) {
      const outer = parent;
      // A nested picture clips what it holds, with no id that two figures on a page could share.
      parent = add("svg", { ...placed(box), viewBox: sides(box).map(short).join(" ") });
      draw();
      parent = outer;
    },
  };
}
