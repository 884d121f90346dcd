import type { ComponentChildren, ComponentType } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { copy } from "../files";
import { plural } from "../format";
import { useStore } from "../store";
import { Button } from "../ui";
import { useHost } from "./common/host";
import * as registered from "./index";
import type { Tabs } from "./state";
import type { PanelProps } from "./types";

export const COMPONENTS = { ...registered } as unknown as Record<string, ComponentType<PanelProps<unknown>>>;

export function TabArea({ tabs }: { tabs: Tabs }) {
  const store = useStore();
  const name = tabs.name.value;
  // The plot goes first: a tab is asked for once nothing else is waiting.
  const due = tabs.outdated.value && !store.busy.value;
  useEffect(() => {
    if (name && tabs.outdated.peek() && !store.busy.peek()) tabs.compute(name);
  }, [due, name, store.revision.value]);
  const titles = store.source.value?.tabs ?? [];
  if (!name) return null;

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const at = (titles.findIndex((each) => each.name === name) + step + titles.length) % titles.length;
    tabs.open(titles[at].name);
    ((event.currentTarget as HTMLElement).children[at] as HTMLElement).focus();
  }

  return (
    <div class="vw-tabs">
      <div role="tablist" aria-label="Analyses" onKeyDown={onKeyDown}>
        {titles.map((each) => (
          <button
            key={each.name}
            type="button"
            role="tab"
            aria-selected={each.name === name}
            tabIndex={each.name === name ? 0 : -1}
            onClick={() => tabs.open(each.name)}
          >
            {each.title}
          </button>
        ))}
      </div>
      <div
        class="vw-tab"
        role="tabpanel"
        aria-label={titles.find((each) => each.name === name)?.title}
        aria-busy={tabs.waiting.value}
      >
        <Behind tabs={tabs} />
        <Guard key={`${store.source.value?.key} ${name}`} retryOn={tabs.shown.value}>
          <Content tabs={tabs} name={name} />
        </Guard>
      </div>
    </div>
  );
}

function Content({ tabs, name }: { tabs: Tabs; name: string }) {
  const store = useStore();
  const shown = tabs.shown.value;
  const live = store.live.value;
  const host = useHost();
  const Component = COMPONENTS[name];
  useEffect(
    () => () => {
      store.marked.value = null;
    },
    [],
  );
  if (!shown)
    return <p class="vw-empty">{live ? "Working…" : "This tab needs Python, which is not connected."}</p>;
  const { needs, reset } = shown;
  const error = tabs.failure.value ?? shown.error;
  if (needs) {
    return (
      <div class="vw-empty">
        <p>{needs.message}</p>
        {host === "notebook" && (
          <>
            <code>{needs.code}</code>
            <Button onClick={() => copy(store, needs.code)}>Copy</Button>
          </>
        )}
      </div>
    );
  }
  return (
    <>
      {error && (
        <Failure message={error}>
          {reset && live && (
            <Button onClick={() => tabs.compute(name, reset)}>Reset this tab’s settings</Button>
          )}
        </Failure>
      )}
      {shown.data !== null && (
        <div class={shown.error || tabs.behind.value || tabs.waiting.value ? "vw-stale" : undefined}>
          <Component
            data={shown.data}
            params={tabs.params.value}
            setParams={(changes) => tabs.compute(name, changes)}
            act={(action, args) => tabs.act(name, action, args)}
            copyFrom={(action, args) => tabs.copyFrom(name, action, args)}
            live={live}
            scale={store.scale.value}
            marked={store.marked}
          />
        </div>
      )}
    </>
  );
}

/** Says so whenever the tab's numbers are for another selection than the one on the plot. */
function Behind({ tabs }: { tabs: Tabs }) {
  const store = useStore();
  if (!tabs.behind.value) return null;
  if (store.live.value && (tabs.waiting.value || !tabs.shown.value?.error)) {
    return <output class="vw-toast vw-working">Updating…</output>;
  }
  const saved = store.counts.value?.selected;
  return (
    <div class="vw-behind vw-row" role="status">
      {store.offline
        ? `This tab is still for the ${saved ? `saved selection of ${plural(saved, "model")}` : "whole plot"}, ` +
          "as are the filters' bars. Computing another selection needs Python."
        : "This tab is still for an earlier selection or view, not for the one on the plot."}
      {store.offline && <Button onClick={store.withdraw}>Undo my selection</Button>}
      {store.live.value && <Button onClick={() => tabs.open(tabs.name.value as string)}>Try again</Button>}
    </div>
  );
}

const Failure = ({ message, children }: { message: string; children?: ComponentChildren }) => (
  <div class="vw-error vw-row" role="alert">
    <span class="vw-grow">{message}</span>
    {children}
  </div>
);

/** A component that throws takes only its own tab down. */
function Guard({ children, retryOn }: { children: ComponentChildren; retryOn: unknown }) {
  const [error, reset] = useErrorBoundary((failure) => reportError(failure));
  useEffect(() => {
    if (error) reset();
  }, [retryOn]);
  return error ? <Failure message={`This tab could not be drawn: ${error}`} /> : children;
}
