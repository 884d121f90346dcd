import { rgb } from "d3-color";
import { interpolateLab, interpolateRgb, piecewise } from "d3-interpolate";
import * as chromatic from "d3-scale-chromatic";
import type { Marks } from "./decode";
import type { Range } from "./messages";

type Ramp = (share: number) => string;

/** None passes through white, which means "no models here". */
export const COLORMAPS: Record<string, { label: string; ramp: Ramp }> = {
  blue_red: {
    label: "Blue to red",
    ramp: piecewise(interpolateRgb, [
      "#4575b4",
      "#86b6d6",
      "#cbe5ea",
      "#fdf3ae",
      "#fdc778",
      "#f6844e",
      "#d73027",
    ]),
  },
  spectral: { label: "Spectral", ramp: (share) => chromatic.interpolateSpectral(1 - share) },
  viridis: { label: "Viridis", ramp: chromatic.interpolateViridis },
  plasma: { label: "Plasma", ramp: chromatic.interpolatePlasma },
  inferno: { label: "Inferno", ramp: chromatic.interpolateInferno },
  magma: { label: "Magma", ramp: chromatic.interpolateMagma },
  cividis: { label: "Cividis", ramp: chromatic.interpolateCividis },
  turbo: { label: "Turbo", ramp: chromatic.interpolateTurbo },
};

/** Tints of these stay apart too. Blue and red come late, since Compare gives them to A and B. */
export const CATEGORY_COLORS = [
  "#14a89a",
  "#f08a1c",
  "#9b66dd",
  "#d9c00c",
  "#a5744a",
  "#5aad2f",
  "#3585e0",
  "#e5484d",
  "#e05fc0",
];
/** A class has one colour everywhere: in trees, votes, histograms and the plot. */
export const classColor = (place: number) => CATEGORY_COLORS[place % CATEGORY_COLORS.length];
/** For a model with no value, a dot of mixed categories, and categories past the palette. */
export const NO_COLOR = "#a3a9b3";

const rampOf = (colormap: string | string[]): Ramp =>
  typeof colormap === "string" ? COLORMAPS[colormap].ramp : piecewise(interpolateLab, colormap);

export function gradient(colormap: string | string[]): string {
  const ramp = rampOf(colormap);
  return `linear-gradient(to right, ${Array.from({ length: 13 }, (_, i) => ramp(i / 12)).join()})`;
}

/** An opaque pixel as a Uint32Array over ImageData holds it. */
export function pixel(color: string): number {
  const { r, g, b } = rgb(color).clamp();
  return ((255 << 24) | (b << 16) | (g << 8) | r) >>> 0;
}

export const cssColor = (pixel: number) =>
  rgb(pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255).formatHex();

export interface ColorScale {
  /** The CSS colour of a value of the colour column. */
  color(value: number): string;
  pixel(value: number): number;
  /** The CSS colour at a share, 0 to 1, of the way along the scale. */
  ramp: Ramp;
  domain: [number, number];
  /** The least and greatest value among the models drawn. */
  dataRange: [number, number];
  categories: string[] | null;
}

/** An open end is the models' own. Where they all lie past the other end, the scale still needs a length. */
function domainOf([low, high]: Range, least: number, greatest: number): [number, number] {
  const length = greatest > least ? greatest - least : Math.abs(low ?? high ?? 0) || 1;
  if (low !== null) return [low, high ?? (greatest > low ? greatest : low + length)];
  return high === null ? [least, greatest] : [least < high ? least : high - length, high];
}

export function colorScale(
  colormap: string | string[],
  range: Range | null,
  marks: Marks | null,
): ColorScale {
  const ramp = rampOf(colormap);
  const categories = marks?.colorAxis.categories ?? null;
  let [least, greatest] = [Infinity, -Infinity];
  for (let i = 0; marks && i < marks.length; i++) {
    least = Math.min(least, marks.low[i]);
    greatest = Math.max(greatest, marks.high[i]);
  }
  const [low, high] = domainOf(range ?? [null, null], least, greatest);
  const colors = categories ? CATEGORY_COLORS : Array.from({ length: 256 }, (_, i) => ramp(i / 255));
  const pixels = colors.map(pixel);
  const none = pixel(NO_COLOR);
  function place(value: number): number {
    if (categories || Number.isNaN(value)) return value;
    const share = high > low ? (value - low) / (high - low) : 0.5 + Math.sign(value - low);
    return Math.round(255 * Math.max(0, Math.min(1, share)));
  }
  return {
    color: (value) => colors[place(value)] ?? NO_COLOR,
    pixel: (value) => pixels[place(value)] ?? none,
    ramp,
    domain: [low, high],
    dataRange: [least, greatest],
    categories,
  };
}
