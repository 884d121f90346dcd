import { useState } from "preact/hooks";
import { formatCount, plural } from "../../format";
import { useStore } from "../../store";
import { Button, ColumnPicker, Menu, Pager, Popover } from "../../ui";
import { NoModels, Scope } from "../common";
import type { PanelProps } from "../types";
import { Model } from "./Model";
import "./models.css";
import { turned } from "./offline";
import { Table } from "./Table";
import type { Choices, Data } from "./types";

export function Models(props: PanelProps<Data, Choices>) {
  const { act, copyFrom, live, marked } = props;
  const source = useStore().source.value;
  const [local, setLocal] = useState<Partial<Choices>>({});
  const isText = (name: string) => source?.columns.find((each) => each.name === name)?.text ?? false;
  const offline = !live && props.data.offline !== undefined;
  const data = offline ? turned(props.data, local, isText) : props.data;
  const choose = offline
    ? (changes: Partial<Choices>) => setLocal({ ...local, ...changes })
    : props.setParams;
  const fixed = !live && !offline;
  const { details, stars, columns, listing } = data;
  const star = (model: number, starred: boolean) => act("star", { model, starred });
  const setColumns = (chosen: string[] | null) => choose({ columns: chosen });
  // Compared with another starred model if there is one, and otherwise with the best of this page.
  const other = [...stars, ...data.rows.map((row) => row.model)].find((each) => each !== details?.model);

  return (
    <div class="vw-models">
      <div class="vw-stack">
        <Scope about={{ count: props.data.total, which: listing }}>
          <Button
            label="Shortlist"
            title="List only the starred models"
            pressed={listing === "starred"}
            disabled={!live}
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
        {data.total > 0 ? (
          <>
            <Table {...{ data, choose, fixed, marked, isText }} star={live ? star : undefined} />
            <Pager
              paging={{ page: data.page, size: data.pageRows, total: data.total }}
              disabled={fixed}
              onPage={(page) => choose({ page })}
            />
          </>
        ) : listing === "starred" ? (
          <p class="vw-empty">Star a model to shortlist it.</p>
        ) : (
          <NoModels />
        )}
        {!live && (
          <p class="vw-note">
            {data.total < props.data.total &&
              `This page holds the first ${plural(data.total, "model")}, in the order in which it was saved. `}
            {offline ? "Stars, notes, other columns and the CSV need" : "Changing the table needs"} Python,
            which is not connected.
          </p>
        )}
      </div>
      {details && (
        <Model
          {...{ details, act, copyFrom, live }}
          starred={stars.includes(details.model)}
          note={data.notes[details.model] ?? ""}
          other={source?.tabs.some((tab) => tab.name === "compare") ? (other ?? details.model) : undefined}
        />
      )}
    </div>
  );
}
