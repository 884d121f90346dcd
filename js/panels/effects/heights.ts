/** How the heights of lines are written: shares and scores, or values of a quantity. */

import { scaleLinear } from "d3-scale";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Domain } from "../../charts";
import { ticksOf } from "../../charts/axis";
import { formatAmount, formatFixed, formatSigned } from "../../format";

/** About how far the quantity varies, or null for labels. */
export const Width = createContext<number | null>(null);

const LEAST_LEFT = 40;
const DIGIT_WIDTH = 7;

export function useHeights(): (value: number, signed?: boolean) => string {
  const width = useContext(Width);
  if (width === null) return (value, signed) => (signed ? formatSigned : formatFixed)(value);
  return (value, signed) => {
    const text = formatAmount(value, width);
    return signed && value > 0 && text !== "0" ? `+${text}` : text;
  };
}

/** The margin that the ticks of a plot of this height need. */
export function leftOf(domain: Domain, height: number): number {
  const ticks = ticksOf({ domain }, scaleLinear(domain, [height, 0]), false);
  return Math.max(LEAST_LEFT, ...ticks.map(({ text }) => text.length * DIGIT_WIDTH + 5));
}
