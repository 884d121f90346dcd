/** Asks what an uploaded file is. For data, it takes the settings of a fit, and shows its progress. */

import { useEffect, useId, useRef, useState } from "preact/hooks";
import { formatCount, plural } from "../format";
import type { UploadChoices, UploadData, UploadStepRequest } from "../messages";
import { useStore } from "../store";
import { Button, Picker, Select } from "../ui";

const POLL_MS = 400;

const KINDS = [
  ["data", "Data to fit models to", "Each row is a case, such as a person."],
  ["metrics", "Scores of my own models", "Each row is a model, and goes into exports."],
] as const;

interface Part {
  file: UploadData;
  choices: UploadChoices;
  change(some: Partial<UploadChoices>): void;
}

export function UploadForm({ file }: { file: UploadData }) {
  const store = useStore();
  const [choices, setChoices] = useState(file.choices);
  const [group, root] = [useId(), useRef<HTMLElement>(null)];
  useEffect(() => root.current?.scrollIntoView({ block: "nearest" }), []);
  const take = (step: UploadStepRequest["step"], now = choices) =>
    store.ask({ type: "upload_step", step, choices: now });
  // Python is told of each change, so that the form is the same after a reload.
  function change(some: Partial<UploadChoices>) {
    setChoices({ ...choices, ...some });
    take("choose", { ...choices, ...some });
  }
  const isData = choices.kind === "data";
  const ready = choices.kind === "metrics" || (isData && choices.target !== null);

  return (
    <section ref={root} class="vw-upload" aria-label={`Open ${file.name}`}>
      <fieldset disabled={file.fitting}>
        <div class="vw-row">
          <strong class="vw-upload-title">What is in {file.name}?</strong>
          {file.sheets.length > 1 && (
            <Select
              label="Sheet"
              value={choices.sheet}
              options={file.sheets.map((value) => ({ value, label: `Sheet: ${value}` }))}
              onChange={(sheet) => change({ sheet })}
            />
          )}
          {file.rows > 0 && (
            <span class="vw-muted">
              {plural(file.rows, "row")}, {plural(file.columns.length, "column")}
            </span>
          )}
        </div>
        <div class="vw-upload-pair" role="radiogroup" aria-label="What the rows are">
          {KINDS.map(([kind, title, hint]) => (
            <label key={kind} class="vw-upload-kind">
              <input
                type="radio"
                name={group}
                checked={choices.kind === kind}
                onChange={() => change({ kind })}
              />
              <strong>{title}</strong>
              <span class="vw-muted">{hint}</span>
            </label>
          ))}
        </div>
        {isData && <FitFields {...{ file, choices, change }} />}
        {file.columns.length > 0 && <Columns {...{ file, choices, change }} />}
      </fieldset>
      {file.error && (
        <div class="vw-error" role="alert">
          {file.error}
        </div>
      )}
      {file.fitting ? (
        <Progress onEnd={() => take("finish")} onStop={() => take("stop")} />
      ) : (
        <div class="vw-row">
          <button
            type="button"
            class="vw-button vw-upload-go"
            disabled={!ready || !store.live.value}
            onClick={() => take("submit")}
          >
            {isData ? "Fit models" : "Open"}
          </button>
          <Button onClick={() => take("cancel")}>Cancel</Button>
          {isData && !ready && <span class="vw-muted">Choose the target first.</span>}
        </div>
      )}
    </section>
  );
}

function FitFields({ file, choices, change }: Part) {
  const labels = file.columns.find(({ name }) => name === choices.target)?.labels ?? [];
  return (
    <div class="vw-upload-pair">
      <div class="vw-upload-field">
        <strong>Target</strong>
        <Picker
          label="Target"
          value={choices.target}
          options={file.columns.map(({ name, values }) => ({ value: name, description: values }))}
          onChange={(target) => change({ target, positive: null })}
        />
        <span class="vw-muted">The column that the models predict.</span>
      </div>
      <label class="vw-upload-field">
        <strong>Missing codes</strong>
        <input
          class="vw-field"
          placeholder="such as -9, unknown"
          value={choices.missing}
          onInput={(event) => change({ missing: event.currentTarget.value })}
        />
        <span class="vw-muted">An empty cell is always missing.</span>
      </label>
      {labels.length > 0 && (
        <div class="vw-upload-field">
          <strong>Positive label</strong>
          <Select
            label="Positive label"
            value={choices.positive}
            options={[
              { value: null, label: "1, yes, true, or else the rarer" },
              ...labels.map((label) => ({ value: label, label })),
            ]}
            onChange={(positive) => change({ positive })}
          />
          <span class="vw-muted">The outcome that the models look for.</span>
        </div>
      )}
    </div>
  );
}

const ROLES = [
  ["exclude", "Leave out"],
  ["groups", "Group by"],
] as const;

function Columns({ file, choices, change }: Part) {
  const roles = choices.kind === "data" ? ROLES : [];
  function toggle(role: "exclude" | "groups", name: string, on: boolean) {
    const others = choices[role].filter((each) => each !== name);
    change({ [role]: on ? [...others, name] : others });
  }
  return (
    <div class="vw-upload-field">
      <div class="vw-upload-columns">
        <table aria-label="Columns">
          <thead>
            <tr>
              <th>Column and its values</th>
              {roles.map(([role, title]) => (
                <th key={role}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {file.columns.map(({ name, values, empty }) => (
              <tr key={name}>
                <th scope="row">
                  <span>{name}</span>
                  <span class="vw-muted">
                    {[values, empty && `${formatCount(empty)} empty`].filter(Boolean).join(" · ")}
                  </span>
                </th>
                {roles.length > 0 && name === choices.target ? (
                  <td colSpan={roles.length}>Target</td>
                ) : (
                  roles.map(([role, title]) => (
                    <td key={role}>
                      <input
                        type="checkbox"
                        aria-label={`${title} ${name}`}
                        checked={choices[role].includes(name)}
                        onChange={(event) => toggle(role, name, event.currentTarget.checked)}
                      />
                    </td>
                  ))
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {roles.length > 0 && (
        <span class="vw-muted">
          Leave out what is known only after the outcome, or must not count. Group by a column such as sex to
          measure fairness; models can still use it unless you also leave it out.
        </span>
      )}
    </div>
  );
}

function Progress({ onEnd, onStop }: { onEnd(): void; onStop(): void }) {
  const store = useStore();
  const [text, setText] = useState("Starting");
  useEffect(() => {
    let shown = true;
    async function poll() {
      if (!shown) return;
      const { error, result } = await store.ask({ type: "fit_progress" });
      if (result?.value === null) {
        setText("Drawing the models");
        if (shown) onEnd();
      } else {
        if (!error) setText(result?.value as string);
        setTimeout(poll, POLL_MS);
      }
    }
    poll();
    return () => {
      shown = false;
    };
  }, []);
  return (
    <div class="vw-row">
      <Button onClick={onStop}>Stop</Button>
      <progress aria-label="Fitting" />
      <span class="vw-muted">{text}</span>
    </div>
  );
}
