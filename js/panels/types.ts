import type { Signal } from "@preact/signals";
import type { ColorScale } from "../colors";
import type { Params, Point } from "../messages";

/** What a tab's component is given. `useStore()` has the rest: traits, columns, counts. */
export interface PanelProps<Data, P = Params, A = Record<string, Params>> {
  /** What `compute` last returned. While Python works, it is older than `params`. */
  data: Data;
  params: P;
  /** Change some params, and compute the tab again. */
  setParams(changes: Partial<P>): void;
  /** Run an action. Resolves to what it returned, or to undefined if it failed; the error is shown. */
  act<Name extends keyof A & string>(action: Name, args?: A[Name]): Promise<unknown>;
  /** Run an action that returns a `Copy`. Call it within the click: the clipboard then waits for the text. */
  copyFrom<Name extends keyof A & string>(action: Name, args?: A[Name]): void;
  /** False with no Python: disable whatever calls `setParams` or `act`. */
  live: boolean;
  scale: ColorScale;
  /** Set to a model's [x, y] to mark its dot, and back to null. */
  marked: Signal<Point | null>;
}
