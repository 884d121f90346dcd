import { CATEGORY_COLORS } from "../colors";

const [LOWERS, RAISES] = CATEGORY_COLORS;

export const pointsColor = (points: number) => (points > 0 ? RAISES : LOWERS);

export const formatPoints = (points: number, plus = "+") => `${points < 0 ? "−" : plus}${Math.abs(points)}`;
