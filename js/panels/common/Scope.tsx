import type { ComponentChildren } from "preact";
import { formatCount, plural } from "../../format";
import { Select } from "../../ui";
import type { PanelProps } from "../types";
import type { About } from "./messages";

/** What the rows of a dataset are called, as in "the training rows". */
export const rowsName = (data: string) => (data === "train" ? "training" : data);

type Tab = Pick<PanelProps<unknown, { data: string | null }>, "params" | "setParams" | "live">;

type Props = { children?: ComponentChildren } & (
  | { about: About; tab: Tab }
  | { about: Pick<About, "count" | "which">; tab?: undefined }
);

/** The line that a tab starts with, and any controls beside it. Given the tab, it also names its rows. */
export function Scope({ about, tab, children }: Props) {
  return (
    <div class="vw-row vw-scope">
      <span class="vw-grow vw-muted">
        <strong>{`${plural(about.count, "model")} ${about.which}`}</strong>
        {tab && about.held && ` (the set holds ${about.held})`}
        {tab && <Rows {...{ about, tab }} />}
      </span>
      {children}
    </div>
  );
}

/** Such as "1,382 test rows". Where the set has other rows too, their name is a menu. */
function Rows({ about, tab }: { about: About; tab: Tab }) {
  const { data, datasets, rows, weighted } = about;
  return (
    <>
      {` · ${formatCount(rows)} `}
      {datasets.length > 1 && tab.live ? (
        <Select
          label="Rows to describe"
          value={tab.params.data ?? data}
          options={datasets.map((value) => ({ value, label: rowsName(value) }))}
          onChange={(chosen) => tab.setParams({ data: chosen })}
        />
      ) : (
        rowsName(data)
      )}
      {rows === 1 ? " row" : " rows"}
      {weighted && ", weighted"}
    </>
  );
}

export const NoModels = () => <p class="vw-empty">No model is shown. Widen or remove a filter.</p>;
