import { Button, NumberField, Picker, Segmented, Select } from "../../ui";
import { ModelCard, NoModels, rowsName, Scope, useHost } from "../common";
import { Alternative } from "./Alternative";
import { Gaps, References } from "./Gaps";
import "./groups.css";
import type { PartProps, Props } from "./parts";
import { Rates } from "./Rates";

export function Groups(tab: Props) {
  const { data, setParams, act, live } = tab;
  const host = useHost();
  const add = (column: string) => act("add", { column });
  if (data.grouping === null) {
    return (
      <>
        {data.about.datasets.length > 1 && <Scope about={data.about} tab={tab} />}
        <div class="vw-empty">
          {host === "page" ? (
            <p>No groups were chosen when this page was saved.</p>
          ) : (
            <>
              <p>
                No groups yet. Give each of the {rowsName(data.about.data)} rows a group, which need not be a
                feature,{" "}
                {host === "app"
                  ? "by starting with a column of the file:"
                  : "from a pandas Series over your table:"}
              </p>
              <code>{host === "app" ? "--groups COLUMN" : data.code}</code>
            </>
          )}
          {host !== "page" && data.offered.length > 0 && (
            <>
              <p>Or group by one of their columns:</p>
              <div class="vw-row vw-offers">
                {data.offered.map((column) => (
                  <Button
                    key={column}
                    label={`Group by ${column}`}
                    disabled={!live}
                    onClick={() => add(column)}
                  >
                    {column}
                  </Button>
                ))}
              </div>
            </>
          )}
        </div>
      </>
    );
  }
  const { comparing } = data;
  if (!comparing) return <NoModels />;
  return (
    <div class="vw-stack">
      <Scope about={data.about} tab={tab}>
        <div class="vw-row vw-scroll">
          <span class="vw-muted">Grouped by</span>
          <Segmented
            label="Grouping"
            value={data.grouping}
            options={data.groupings.map((value) => ({ value, label: value || "Subsets" }))}
            disabled={!live}
            onChange={(grouping) => setParams({ grouping })}
          />
          {data.offered.length > 0 && (
            <Picker
              label="Group by another column"
              face="Another…"
              kind="link"
              options={data.offered.map((value) => ({ value }))}
              disabled={!live}
              onChange={add}
            />
          )}
        </div>
      </Scope>
      <Controls {...{ tab, comparing }} />
      <Rates key={data.grouping} {...{ tab, comparing }} />
      {comparing.gaps.length > 0 && <Gaps {...{ tab, comparing }} />}
      {comparing.gaps.length > 0 && data.about.data !== "train" && <Alternative {...{ tab, comparing }} />}
      {comparing.references.length > 0 && <References {...{ tab, comparing }} />}
      {/* A new key keeps the card from scrolling into view, away from the tables that have just changed. */}
      <ModelCard key={data.card?.index} tab={tab} card={data.card} />
    </div>
  );
}

function Controls({ tab, comparing }: PartProps) {
  const { data, params, setParams, act, live } = tab;
  const { minSize, referenceGroup, classes, label, focus, groups } = comparing;
  const terms = { grouping: data.grouping ?? "", minSize, referenceGroup };
  const clicked = params.model !== null || params.reference !== null;
  return (
    <div class="vw-row vw-group-controls">
      <span class="vw-row vw-grow">
        <strong class="vw-clip">{focus ?? "Across the models"}</strong>
        {focus !== null && clicked && live && (
          <Button kind="link" onClick={() => setParams({ model: null, reference: null })}>
            Back to the models {data.about.which}
          </Button>
        )}
      </span>
      {classes.length > 0 && label !== null && (
        <span class="vw-row">
          <span class="vw-muted">Class</span>
          <Select
            label="Class whose rates are shown"
            value={label}
            options={classes.map((value) => ({ value, label: value }))}
            disabled={!live}
            onChange={(chosen) => setParams({ label: chosen })}
          />
        </span>
      )}
      {comparing.gaps.length > 0 && (
        <>
          <span class="vw-row">
            <span class="vw-muted">Measure gaps from</span>
            <Select
              label="Reference group"
              value={referenceGroup}
              options={[
                { value: null, label: "any group" },
                ...groups.map((group) => ({ value: group.label as string | null, label: group.label })),
              ]}
              disabled={!live}
              onChange={(chosen) => act("set_terms", { ...terms, referenceGroup: chosen })}
            />
          </span>
          <span class="vw-row">
            <span class="vw-muted">Least rows</span>
            <NumberField
              label="Least rows for a group to enter a gap"
              value={minSize}
              disabled={!live}
              onChange={(size) => act("set_terms", { ...terms, minSize: size ?? minSize })}
            />
          </span>
        </>
      )}
    </div>
  );
}
