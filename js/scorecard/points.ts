import { CATEGORY_COLORS } from "../colors";

const [LOWERS, RAISES] = CATEGORY_COLORS;

export const pointsColor = (points: number) => (points > 0 ? RAISES : LOWERS);

/** Whole points, or amounts of a quantity, which can be of any size. */
export function formatPoints(points: number, plus = "+") {
  const size = Math.abs(points);
  const isPlain = size === 0 || (size >= 1e-5 && size < 1e10);
  const digits = isPlain
    ? size.toLocaleString("en-US", { maximumSignificantDigits: 15 })
    : size.toExponential();
  return `${points < 0 ? "−" : plus}${digits}`;
}
