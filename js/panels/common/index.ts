/** What several tabs share. */

import "./shared.css";

export { PlotMenu, SelectCell } from "./actions";
export { amountRange, CountCell, domainOfSpreads, Histogram, SpreadCell } from "./cells";
export { useHost } from "./host";
export { LongWork, useSteps } from "./LongWork";
export { ModelCard, ModelLink } from "./ModelCard";
export type { About, Card, ModelNames } from "./messages";
export { Outlook } from "./Outlook";
export { NoModels, rowsName, Scope } from "./Scope";

/** The names, with some of them ticked or unticked. */
export const toggled = (names: string[], some: string[], on: boolean) => [
  ...names.filter((name) => !some.includes(name)),
  ...(on ? some : []),
];
