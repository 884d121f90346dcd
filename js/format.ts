/** Numbers and names as the widget writes them. Undefined values, which arrive as null or NaN, are a dash. */

import { format } from "d3-format";

type Value = number | null | undefined;

const defined = (value: Value): value is number => value != null && Number.isFinite(value);

export const formatCount = (value: Value) => (defined(value) ? format(",d")(value) : "–");

/** "1 model", "1,476 models". */
export const plural = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const formatPercent = (value: Value, decimals = 1) =>
  defined(value) ? format(`.${decimals}%`)(value) : "–";

/** A percentage that does not round a few among millions away. */
export function formatShare(count: number, total: number): string {
  const part = count / total;
  if (part > 0 && part < 0.001) return "< 0.1%";
  return part > 0.999 && part < 1 ? "> 99.9%" : formatPercent(part);
}

export const formatFixed = (value: Value, decimals = 3) =>
  defined(value) ? format(`,.${decimals}f`)(value) : "–";

/** With its sign, unless it rounds to zero. */
export const formatSigned = (value: Value, decimals = 3) =>
  (defined(value) && Number(value.toFixed(decimals)) > 0 ? "+" : "") + formatFixed(value, decimals);

/** "9500", "12.5k", "6.06M": for where there is little room. */
export const formatBrief = (count: number) => format(count < 1e4 ? "d" : ".3~s")(count);

/** To this many significant digits, with no zeros at the end. */
export const formatTrimmed = (value: Value, digits = 6) =>
  formatNumber(value, digits)
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\.$/, "");

/** A whole number in full; any other to this many significant digits. */
export function formatNumber(value: Value, digits = 4): string {
  if (!defined(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return format(`.${digits - 1}~e`)(value);
  return format(Number.isInteger(value) || size >= 10 ** digits ? ",d" : `,.${digits}r`)(value);
}

/** The significant digits that tell apart values spread from low to high, and at least `least`. */
export function digitsWithin(low: number, high: number, least = 4): number {
  const size = Math.max(Math.abs(low), Math.abs(high));
  // A narrower spread is only rounding.
  if (!(high - low > 1e-14 * size)) return least;
  return Math.max(least, Math.floor(Math.log10(size)) - Math.floor(Math.log10(high - low)) + 2);
}

/** A value of a quantity, with the digits that show a hundredth of `width`, and at least three. */
export function formatAmount(value: Value, width = 0): string {
  if (!defined(value)) return "–";
  const size = Math.abs(value);
  // Anything smaller is only rounding.
  if (size <= 1e-9 * width) return "0";
  const above = Math.floor(Math.log10(size)) - Math.floor(Math.log10(width));
  const digits = width > 0 ? Math.min(16, 3 + Math.max(0, above)) : 4;
  return size >= 10 ** (digits + 5) ? format(`.${digits - 1}~e`)(value) : formatNumber(value, digits);
}

/** At most this many characters. The middle goes, since long names tend to differ at their ends. */
export function shorten(text: string, most: number): string {
  const [letters, room] = [Array.from(text), Math.max(2, Math.floor(most))];
  if (letters.length <= room) return text;
  const tail = Math.floor((room - 1) / 3);
  return [...letters.slice(0, room - 1 - tail), "…", ...letters.slice(letters.length - tail)].join("");
}

/** "2 – 5", with as many digits as tell the ends apart; one number if they are equal. */
export function formatRange(low: Value, high: Value, digits = 4): string {
  let enough = digits;
  while (low !== high && enough < 15 && formatNumber(low, enough) === formatNumber(high, enough)) enough++;
  const [from, to] = [formatNumber(low, enough), formatNumber(high, enough)];
  return from === to ? formatNumber(low, digits) : `${from} – ${to}`;
}

/** "a, b and c", cut short if there are many. */
export function listed(names: string[], most = 6): string {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}
