import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Segmented, Select } from "../../ui";
import { Differences } from "./Differences";
import { Lift, Residuals } from "./Lift";
import { OverTime } from "./OverTime";
import { Profit } from "./Profit";
import { Note } from "./parts";
import { Roc } from "./Roc";
import { Summary } from "./Summary";
import type { ViewProps } from "./types";
import "./compare.css";

function viewsOf({ view, ...rest }: ViewProps) {
  const own =
    view.task === "regression"
      ? [{ label: "Residuals", shown: <Residuals {...{ ...rest, view }} />, byClass: false }]
      : [
          { label: "ROC", shown: <Roc {...{ ...rest, view }} />, byClass: true },
          { label: "Profit", shown: <Profit {...{ ...rest, view }} />, byClass: true },
        ];
  const props = { ...rest, view };
  return [
    { label: "Summary", shown: <Summary {...props} />, byClass: false },
    { label: "Differences", shown: <Differences {...props} />, byClass: false },
    { label: "Lift", shown: <Lift {...props} />, byClass: true },
    ...own,
    { label: "Over time", shown: <OverTime {...props} />, byClass: true },
  ];
}

/** A comparison, in the tab or alone in a cell. Every view is at hand, so all open without Python. */
export function Views({ children, ...props }: ViewProps & { children: ComponentChildren }) {
  const { view, params, setParams, live } = props;
  const [open, setOpen] = useState(0);
  const views = viewsOf(props);
  const { shown, byClass } = views[open] ?? views[0];
  return (
    <div class="vw-compare vw-stack">
      {children}
      <div class="vw-row">
        <Segmented
          label="View of the comparison"
          value={open}
          options={views.map(({ label }, value) => ({ label, value }))}
          onChange={setOpen}
        />
        {byClass && view.task === "classification" && (
          <span class="vw-row">
            <span class="vw-muted">Class</span>
            <Select
              label="Class"
              value={params.klass ?? view.klass}
              options={view.classes.map((label, value) => ({ label, value }))}
              disabled={!live}
              onChange={(klass) => setParams({ klass })}
            />
          </span>
        )}
      </div>
      {shown}
      {view.notes.map((note) => (
        <Note key={note}>{note}</Note>
      ))}
    </div>
  );
}
