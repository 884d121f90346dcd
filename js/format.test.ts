import { expect, test } from "vitest";
import {
  digitsWithin,
  formatAmount,
  formatNumber,
  formatRange,
  formatShare,
  formatSigned,
  formatTrimmed,
  shorten,
} from "./format";

test("numbers keep four digits, whole ones all of theirs, and undefined ones are a dash", () => {
  const values = [0.66, 1234567, 12345.6, 1e-12, 0, null, Number.NaN];
  expect(values.map((each) => formatNumber(each)).join(" ")).toBe("0.6600 1,234,567 12,346 1e-12 0 – –");
});

test("values get more digits only where they are close for their size", () => {
  expect([digitsWithin(0.6, 0.7), digitsWithin(2, 2), digitsWithin(0.3, 0.1 + 0.2)]).toEqual([4, 4, 4]);
  expect(formatNumber(1e12 + 0.25, digitsWithin(1e12, 1e12 + 0.5))).toBe("1,000,000,000,000.25");
});

test("an amount has the digits that its width calls for, whatever its size", () => {
  const amounts = [
    [795.14, 700],
    [-60.94, 1500],
    [1e12 + 4165.2, 2500],
    [4.1652e12, 2.5e12],
    [4.1652e-12, 2.5e-12],
    [1e-13, 500],
  ];
  expect(amounts.map(([value, width]) => formatAmount(value, width))).toEqual([
    "795",
    "−60.9",
    "1,000,000,004,165",
    "4.17e+12",
    "4.17e-12",
    "0",
  ]);
});

test("a shortened name keeps its end, and splits no character", () => {
  expect(shorten("gradient boosting 12", 10)).toBe("gradie… 12");
  expect(shorten("🎂🎂🎂🎂🎂", 4)).toBe("🎂🎂…🎂");
});

test("a range has the digits that tell its ends apart", () => {
  expect(formatRange(0.662101, 0.662104)).toBe("0.662101 – 0.662104");
  expect(formatRange(2, 2)).toBe("2");
});

test("a share is 0% or 100% only when it is exactly that", () => {
  const shares = [0, 1, 500_000, 999_999, 1_000_000].map((count) => formatShare(count, 1e6));
  expect(shares).toEqual(["0.0%", "< 0.1%", "50.0%", "> 99.9%", "100.0%"]);
});

test("a difference that rounds to zero has no sign", () => {
  expect([0.25, -0.25, 1e-5, -1e-5, null].map((each) => formatSigned(each, 2)).join(" ")).toBe(
    "+0.25 −0.25 0.00 0.00 –",
  );
});

test("trimming takes zeros only from after the point", () => {
  expect([100, 2.5, 1200.0001].map((each) => formatTrimmed(each))).toEqual(["100", "2.5", "1,200"]);
});
