/** The entry of the bundle that shows `rs.compare(a, b)` alone in a cell. */

import { signal } from "@preact/signals";
import { render } from "preact";
import "../../widget.css";
import { Shell } from "../../Shell";
import { createTransport, type Model } from "../../transport";
import type { Shown, ViewChoices } from "./messages";
import { Letter } from "./parts";
import { Views } from "./Views";

function connect(model: Model) {
  const transport = createTransport(model);
  const shown = signal(model.get("_shown") as Shown);
  const unconfirmed = signal<Partial<ViewChoices>[]>([]);
  const error = signal<string | null>(null);
  model.on("change:_shown", () => {
    shown.value = model.get("_shown") as Shown;
  });
  async function setParams(params: Partial<ViewChoices>) {
    unconfirmed.value = [...unconfirmed.peek(), params];
    error.value = (await transport.ask({ type: "tab", name: "compare", params })).error;
    unconfirmed.value = unconfirmed.peek().filter((each) => each !== params);
  }
  return { ...transport, shown, unconfirmed, error, setParams };
}

type Line = ReturnType<typeof connect>;

function Alone({ line, page }: { line: Line; page: Document }) {
  const busy = line.live.value && line.unconfirmed.value.length > 0;
  const { view, calls, params } = line.shown.value;
  const [a, b] = view.models;
  return (
    <Shell page={page} label="Comparison" busy={busy}>
      <div class={busy ? "vw-tab vw-stale" : "vw-tab"}>
        <Views
          {...{ view, calls }}
          params={Object.assign({}, params, ...line.unconfirmed.value)}
          setParams={line.setParams}
          live={line.live.value}
        >
          <div>
            <Letter side={0} /> <strong>{a.name}</strong> <span class="vw-muted">against</span>{" "}
            <Letter side={1} /> <strong>{b.name}</strong> <span class="vw-muted">on {view.about}</span>
          </div>
          {line.error.value && (
            <div class="vw-error" role="alert">
              {line.error.value}
            </div>
          )}
        </Views>
      </div>
    </Shell>
  );
}

export default function widget() {
  let line: Line;
  return {
    initialize({ model }: { model: Model }) {
      line = connect(model);
    },
    render({ el }: { el: HTMLElement }) {
      line.greet();
      render(<Alone line={line} page={el.ownerDocument} />, el);
      return () => render(null, el);
    },
  };
}
