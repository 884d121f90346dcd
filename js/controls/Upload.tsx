import { useRef } from "preact/hooks";
import { UPLOAD_LIMIT, upload } from "../files";
import { useStore } from "../store";
import { Button } from "../ui";
import "./upload.css";

const KINDS = `CSV, TSV, Excel, Parquet or .varset, up to ${UPLOAD_LIMIT}`;

export function UploadButton({ kind, children }: { kind: "link" | "button"; children: string }) {
  const store = useStore();
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button
        kind={kind}
        title={`Data to fit models to, a table of metrics, or saved work: ${KINDS}`}
        disabled={!store.live.value}
        onClick={() => input.current?.click()}
      >
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        aria-label="File to open"
        accept=".csv,.tsv,.gz,.txt,.xlsx,.xls,.parquet,.varset"
        onChange={({ currentTarget: field }) => {
          const file = field.files?.[0];
          field.value = ""; // so that the same file, once mended, can be chosen again
          if (file) upload(store, file);
        }}
      />
    </>
  );
}

/** Asked before another set replaces work that cannot be brought back. */
export function UploadQuestion() {
  const store = useStore();
  const answer = (replace: boolean) => store.ask({ type: "answer_upload", replace });
  return store.question.value ? (
    <div class="vw-question" role="alertdialog" aria-label={store.question.value}>
      <span role="alert">{store.question.value}</span>
      <div class="vw-row">
        <Button onClick={() => answer(false)}>Keep this set</Button>
        <Button onClick={() => answer(true)}>Go ahead</Button>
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
      <strong>Open a file</strong>
      <p>Data to fit models to, a table of your own models’ scores, or work that you saved.</p>
      <p>{KINDS}.</p>
      <UploadButton kind="button">Choose a file…</UploadButton>
      <p>{store.live.value ? "or drop it here" : "Python is busy or not connected."}</p>
    </section>
  );
}
