import { useRef } from "preact/hooks";
import { plural } from "../../format";
import { useStore } from "../../store";
import { Button } from "../../ui";
import type { Tabs } from "../state";
import type { Data } from "./messages";
import { formatCell } from "./Table";
import "./starred.css";

/** The top of a shared page: the models that its author starred, and what they wrote of each. */
export function Starred({ tabs }: { tabs: Tabs }) {
  const store = useStore();
  const root = useRef<HTMLElement>(null);
  const data = tabs.saved.models?.data as Data | null | undefined;
  if (!data?.offline) return null;
  const { starred, details } = data.offline;
  const known = store.source.value?.columns ?? [];
  function show(model: number) {
    store.readerChoices.value = { ...store.readerChoices.peek(), starred: true, model, page: null };
    tabs.open("models");
    const widget = root.current?.closest(".vw");
    requestAnimationFrame(() => widget?.querySelector(".vw-model")?.scrollIntoView({ block: "center" }));
  }

  return (
    <section ref={root} class="vw-starred" aria-label="Starred models">
      {starred.length ? (
        <strong>The author starred {plural(starred.length, "model")}</strong>
      ) : (
        <span class="vw-muted">The author starred no model, so none on this page is their choice.</span>
      )}
      {starred.length > 0 && (
        <ul>
          {starred.map(({ model, name, values }) => (
            <li key={model}>
              <div class="vw-row">
                <span class="vw-grow">
                  <span class="vw-model-star">★ </span>
                  <strong>{name ?? `Model ${model}`}</strong>
                  {details[model].kind && <span class="vw-muted"> · {details[model].kind}</span>}
                </span>
                <Button label={`See model ${model} in full`} onClick={() => show(model)}>
                  See in full
                </Button>
              </div>
              <dl>
                {data.columns.map((column, at) => (
                  <div key={column}>
                    <dt>{known.find((each) => each.name === column)?.title ?? column}</dt>
                    <dd>{formatCell(values[at])}</dd>
                  </div>
                ))}
              </dl>
              {data.notes[model] && <p class="vw-written">{data.notes[model]}</p>}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
