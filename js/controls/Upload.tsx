import { useRef } from "preact/hooks";
import { UPLOAD_LIMIT, upload } from "../files";
import { useStore } from "../store";
import { Button } from "../ui";
import "./upload.css";

const KINDS = `CSV, TSV, Excel or Parquet, up to ${UPLOAD_LIMIT}`;

export function UploadButton({ kind, children }: { kind: "link" | "button"; children: string }) {
  const store = useStore();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button
        kind={kind}
        title={`A table of metrics: ${KINDS}`}
        disabled={!store.live.value}
        onClick={() => input.current?.click()}
      >
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        aria-label="Metrics file"
        accept=".csv,.tsv,.gz,.txt,.xlsx,.xls,.parquet"
        onChange={({ currentTarget: field }) => {
          const file = field.files?.[0];
          field.value = ""; // so that the same file, once mended, can be chosen again
          if (file) upload(store, file);
        }}
      />
    </>
  );
}

/** Asked before an upload replaces work that cannot be brought back. */
export function UploadQuestion() {
  const store = useStore();
  function answer(replace: boolean) {
    store.question.value = null;
    store.ask({ type: "answer_upload", replace });
  }
  return store.question.value ? (
    <div class="vw-question" role="alertdialog" aria-label={store.question.value}>
      <span role="alert">{store.question.value}</span>
      <div class="vw-row">
        <Button onClick={() => answer(false)}>Keep this table</Button>
        <Button onClick={() => answer(true)}>Open it anyway</Button>
      </div>
    </div>
  ) : null;
}

export function UploadPrompt() {
  const store = useStore();
  return (
    <section
      class="vw-empty vw-prompt"
      aria-label="Upload"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        const file = event.dataTransfer?.files[0];
        if (file) upload(store, file);
      }}
    >
      <strong>Open a table of metrics</strong>
      <p>One row for each model, one column for each metric. {KINDS}.</p>
      <UploadButton kind="button">Choose a file…</UploadButton>
      <p>{store.live.value ? "or drop it here" : "Python is busy or not connected."}</p>
    </section>
  );
}
