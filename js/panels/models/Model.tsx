import { sum } from "d3-array";
import { useEffect, useRef, useState } from "preact/hooks";
import { copy, deliver, download } from "../../files";
import { formatNumber, formatPercent } from "../../format";
import { ScorecardTable } from "../../scorecard/ScorecardTable";
import { useStore } from "../../store";
import { TreeDiagram } from "../../tree/TreeDiagram";
import { Button, Menu, Segmented } from "../../ui";
import { Outlook, rowsName } from "../common";
import type { PanelProps } from "../types";
import { FORMATS } from "./formats";
import type { Actions, Confusion, Details } from "./messages";
import { AgainstActual, ResidualHistogram } from "./Residuals";
import { formatCell } from "./Table";

interface Props extends Pick<PanelProps<unknown, unknown, Actions>, "act" | "copyFrom" | "live"> {
  details: Details;
  starred: boolean;
  /** It has the best expected score of the models listed. */
  recommended: boolean;
  /** The kind of models in the table, if this one is not among them. */
  unlisted: string | null;
  note: { model: number; text: string };
  /** The model to compare it with, where there is a Compare tab. */
  other?: number;
}

const FITS: Record<string, typeof AgainstActual> = {
  "Predicted against actual": AgainstActual,
  Residuals: ResidualHistogram,
};

export function Model(props: Props) {
  const { details, starred, recommended, unlisted, note, other, act, copyFrom, live } = props;
  const store = useStore();
  const { model, name, kind, tree, scorecard, rules, exports, facts, confusion, residuals, outlook } =
    details;
  const benchmark = outlook?.benchmark;
  const [wanted, setView] = useState("");
  const views = [
    ...(tree ? ["Tree", "Rules"] : scorecard ? ["Scorecard"] : [kind ? "Parameters" : "Metrics"]),
    ...(confusion.length ? ["Confusion"] : []),
    ...(residuals.length ? Object.keys(FITS) : []),
  ];
  const view = views.includes(wanted) ? wanted : views[0];
  const Fit = FITS[view];

  const items = (toClipboard: boolean) =>
    FORMATS.filter(({ args }) => live || !args.dialect).map(({ label, hint, args }) => ({
      label,
      hint,
      onSelect() {
        // A dialect's SQL is not sent ahead, so only Python can give it.
        const text = args.dialect ? undefined : exports?.[args.format];
        if (!text) (toClipboard ? copyFrom : act)("export", { model, ...args, copy: toClipboard });
        else if (toClipboard) copy(store, text);
        else download(`model_${model}.${args.format}`, text);
      },
    }));

  return (
    <section class="vw-stack vw-model" aria-label="Chosen model">
      <div class="vw-row vw-model-head">
        <span class="vw-model-title vw-clip" title={[name, kind].filter(Boolean).join(" · ")}>
          <strong>{name ?? `Model ${model}`}</strong>
          {starred && <span class="vw-model-star"> ★</span>}
          <span class="vw-muted">
            {[
              name && `model ${model}`,
              !scorecard && kind,
              recommended && "recommended",
              unlisted && `not ${unlisted}`,
            ].map((each) => each && ` · ${each}`)}
          </span>
        </span>
        {other !== undefined && (
          <Button
            title={`Compare with ${benchmark ?? `model ${other}`}, or with another that you choose there`}
            disabled={!live}
            onClick={() => act("compare", { a: model, b: benchmark ?? other })}
          >
            {benchmark ? `Compare with ${benchmark}` : "Compare…"}
          </Button>
        )}
        {!store.offline && (
          <Button
            primary
            title="Download a few printable pages on this model, for a reviewer"
            disabled={!live}
            onClick={async () => deliver(await store.ask({ type: "report", model: String(model) }))}
          >
            Write report
          </Button>
        )}
      </div>
      <Outlook outlook={outlook} />
      <div class="vw-row vw-model-views">
        {views.length > 1 && (
          <Segmented
            label="View of the model"
            value={view}
            options={views.map((each) => ({ value: each, label: each }))}
            onChange={setView}
          />
        )}
        {(tree || scorecard) && <Menu label="Copy as" items={items(true)} disabled={!live && !exports} />}
        {(tree || scorecard) && <Menu label="Download" items={items(false)} disabled={!live && !exports} />}
      </div>
      {view === "Tree" && tree && <TreeDiagram tree={tree} label={name ?? `model ${model}`} />}
      {view === views[0] && scorecard && <ScorecardTable card={scorecard} label={name ?? `model ${model}`} />}
      {view === "Rules" && (
        <ul class="vw-model-text vw-model-rules" aria-label="Rules">
          {rules?.split("\n").map((line, at) => (
            <li key={at}>{line}</li>
          ))}
        </ul>
      )}
      {view === views[0] && facts && (
        <div class="vw-model-text" role="group" aria-label={view}>
          <dl class="vw-model-facts">
            {facts.map(([key, value]) => (
              <div key={key}>
                <dt>{key}</dt>
                <dd>{formatCell(value)}</dd>
              </div>
            ))}
          </dl>
          {!facts.length && <p class="vw-empty">This model lists no parameters.</p>}
        </div>
      )}
      {view === "Confusion" && (
        <div class="vw-model-matrices">
          {confusion.map((each) => (
            <Matrix key={each.data} {...each} />
          ))}
        </div>
      )}
      {Fit && (
        <div class="vw-model-fits">
          {residuals.map((each) => (
            <Fit key={each.data} found={each} />
          ))}
        </div>
      )}
      <Note key={note.model} {...note} {...{ act, live }} />
    </section>
  );
}

/** Saved on Enter, on leaving it or the page, and when another model opens. Until Python has it, what was typed stays. */
function Note({ model, text, act, live }: Props["note"] & Pick<Props, "act" | "live">) {
  const [typed, setTyped] = useState<string | null>(null);
  const unsaved = useRef<string | null>(null);
  if (typed === text && unsaved.current === null) setTyped(null);
  function save() {
    if (unsaved.current !== null) act("note", { model, text: unsaved.current });
    unsaved.current = null;
  }
  useEffect(() => {
    addEventListener("beforeunload", save);
    return () => {
      removeEventListener("beforeunload", save);
      save();
    };
  }, []);
  if (useStore().offline) return text ? <p class="vw-written">{text}</p> : null;
  return (
    <input
      class="vw-field"
      aria-label="Note"
      placeholder={live ? `Add a note on model ${model}` : "No note"}
      maxLength={2000}
      disabled={!live}
      value={typed ?? text}
      onInput={({ currentTarget: { value } }) => {
        unsaved.current = value;
        setTyped(value);
      }}
      onChange={save}
    />
  );
}

function Matrix({ data, weighted, labels, counts }: Confusion) {
  const rows = `${rowsName(data)} rows`;
  const total = sum(counts.flat());
  const right = sum(counts, (row, at) => row[at]);
  const predicted = [...labels, "no answer"].slice(0, counts[0].length);
  return (
    <table class="vw-model-matrix" aria-label={`Confusion matrix on ${rows}`}>
      <caption>
        <strong>{rows}</strong>
        {weighted && ", weighted"} · {formatPercent(right / total)} right
      </caption>
      <thead>
        <tr>
          <td />
          <th scope="colgroup" colSpan={predicted.length}>
            predicted
          </th>
        </tr>
        <tr>
          <th scope="col">actual</th>
          {predicted.map((label, at) => (
            <th key={at} scope="col" title={label}>
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {counts.map((row, actual) => (
          <tr key={actual}>
            <th scope="row" title={labels[actual]}>
              {labels[actual]}
            </th>
            {row.map((count, at) => (
              <td
                key={at}
                data-right={at === actual || undefined}
                style={{ "--vw-share": `${(45 * count) / (sum(row) || 1)}%` }}
                title={`${formatPercent(count / sum(row))} of the rows labelled ${labels[actual]}`}
              >
                {formatNumber(count, 3)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
