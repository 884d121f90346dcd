import { formatCount, plural } from "../../format";
import { useStore } from "../../store";
import { Button, ColumnPicker, Menu, NumberField, Pager, Popover } from "../../ui";
import { NoModels, Scope } from "../common";
import type { PanelProps } from "../types";
import { Model } from "./Model";
import "./models.css";
import type { Actions, Choices, Data } from "./messages";
import { type LocalChoices, turned } from "./offline";
import { Table } from "./Table";

export function Models(props: PanelProps<Data, Choices, Actions>) {
  const { act, copyFrom, live, marked } = props;
  const store = useStore();
  const source = store.source.value;
  const local: LocalChoices = store.readerChoices.value;
  function setLocal(choices: LocalChoices) {
    store.readerChoices.value = choices;
  }
  const isText = (name: string) => source?.columns.find((each) => each.name === name)?.text ?? false;
  const offline = !live && props.data.offline !== null;
  const data = offline ? turned(props.data, local, isText) : props.data;
  const choose = offline
    ? (changes: Partial<Choices>) => setLocal({ ...local, ...changes })
    : props.setParams;
  const fixed = !live && !offline;
  const { details, stars, columns, listing } = data;
  // The model that was last asked for, which Python may not have sent yet. A note goes to this one.
  const open = (offline ? null : props.params.model) ?? details?.model;
  function star(model: number, starred: boolean) {
    act("star", { model, starred });
    if (starred) choose({ model });
  }
  function goTo(model: number | null) {
    if (model === null) return;
    if (!offline) act("go_to", { model });
    else if (data.offline?.details[model]) {
      const listed = data.offline.rows.some((row) => row.model === model);
      const starred = stars.includes(model) && (listing === "starred" || !listed);
      setLocal({ ...local, model, starred, page: null });
    } else store.notice.value = `This page does not hold model ${model}.`;
  }
  const setColumns = (chosen: string[] | null) => choose({ columns: chosen });
  // Compared with another starred model if there is one, and otherwise with the best of this page.
  const other = [...stars, ...data.rows.map((row) => row.model)].find((each) => each !== details?.model);
  // The table takes more of the width where it has names, or other text that is longer than a word.
  const named = data.rows.some(
    ({ name, values }) =>
      name !== null || values.some((each) => typeof each === "string" && each.length > 12),
  );

  return (
    <div class="vw-models" data-listing={listing} data-named={named}>
      <div class="vw-stack">
        <Scope about={{ count: data.total, which: listing }}>
          <Button
            label="Shortlist"
            title="List only the starred models"
            pressed={listing === "starred"}
            disabled={fixed || (offline && !stars.length)}
            onClick={() => choose({ starred: listing !== "starred", page: 0, model: null })}
          >
            ★ {formatCount(stars.length)}
          </Button>
          <Popover label="Columns" face="Columns" disabled={!live}>
            {() => (
              <div class="vw-models-columns">
                {columns.map((name) => (
                  <div key={name}>
                    <span class="vw-clip">{name}</span>
                    <Button
                      once
                      kind="icon"
                      label={`Remove column ${name}`}
                      onClick={() => setColumns(columns.filter((each) => each !== name))}
                    >
                      ×
                    </Button>
                  </div>
                ))}
                <div>
                  <ColumnPicker
                    label="Add a column"
                    face="Add…"
                    kind="link"
                    except={columns}
                    onChange={(name) => setColumns([...columns, name])}
                  />
                  <Button kind="link" disabled={!props.params.columns} onClick={() => setColumns(null)}>
                    Follow the plot
                  </Button>
                </div>
              </div>
            )}
          </Popover>
          <Menu
            label="CSV"
            disabled={!live || !data.total}
            items={[
              { label: "These columns", onSelect: () => act("csv") },
              { label: "All columns", onSelect: () => act("csv", { every: true }) },
            ]}
          />
        </Scope>
        {data.alike !== null && (
          <p class="vw-note">
            {`These predict as model ${data.alike} does on every training and test row. `}
            <Button
              kind="link"
              disabled={!live}
              onClick={() => choose({ alike: null, page: 0, model: null })}
            >
              Back to all
            </Button>
          </p>
        )}
        {data.total > 0 ? (
          <>
            <Table {...{ data, choose, fixed, marked, isText }} star={live ? star : undefined} />
            <div class="vw-row vw-models-foot">
              <NumberField
                label="Go to model"
                placeholder="Go to model…"
                value={null}
                disabled={fixed}
                onChange={goTo}
              />
              <Pager
                paging={{ page: data.page, size: data.pageRows, total: data.lines }}
                disabled={fixed}
                onPage={(page) => choose({ page })}
              />
            </div>
          </>
        ) : listing === "starred" ? (
          <p class="vw-empty">Star a model to shortlist it.</p>
        ) : (
          <NoModels />
        )}
        {!live && (
          <p class="vw-note">
            {listing !== "starred" &&
              data.lines < props.data.lines &&
              `This page holds the first ${plural(data.lines, "model")}, in the order in which it was saved. `}
            {offline ? "New stars and notes, other columns and the CSV need" : "Changing the table needs"}{" "}
            Python, which is not connected.
          </p>
        )}
      </div>
      {details && open !== undefined && (
        <Model
          {...{ details, act, copyFrom, live }}
          starred={stars.includes(details.model)}
          recommended={details.model === data.recommended && props.data.total > 1}
          unlisted={data.listed ? null : listing}
          note={{ model: open, text: data.notes[open] ?? "" }}
          other={source?.tabs.some((tab) => tab.name === "compare") ? (other ?? details.model) : undefined}
        />
      )}
    </div>
  );
}
