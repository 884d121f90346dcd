/** Which tab is open, what each last showed, and their requests to Python. */

import { computed, effect, signal } from "@preact/signals";
import { copy, deliver } from "../files";
import type { Params, TabData } from "../messages";
import type { Store } from "../store";

/** A shared page comes with every tab, `saved`. */
export function createTabs(store: Store, saved: Record<string, TabData> = {}) {
  const chosen = signal<string | null>(null);
  const unconfirmed = signal<{ name: string; params: Params }[]>([]);
  const seen = signal<Record<string, TabData>>({});
  const asked = signal("");
  const failure = signal<string | null>(null);
  const sourceKey = computed(() => store.source.value?.key);

  const name = computed(() => {
    const titles = store.source.value?.tabs ?? [];
    return (titles.find((each) => each.name === chosen.value) ?? titles.at(0))?.name ?? null;
  });

  effect(() => {
    sourceKey.value;
    seen.value = saved;
  });
  effect(() => {
    const tab = store.tab.value;
    if (!tab) return;
    // After an error the old data stays, so that its controls can undo the cause.
    const { data, revision } = (tab.error && seen.peek()[tab.name]) || tab;
    seen.value = { ...seen.peek(), [tab.name]: { ...tab, data, revision } };
    if (!unconfirmed.peek().length) chosen.value = tab.name; // an action may open another tab
  });

  const wanted = computed(() => `${name.value} ${store.revision.value}`);
  const outdated = computed(() => {
    const held = `${store.tab.value?.name} ${store.tab.value?.revision}`;
    return store.live.value && name.value !== null && ![held, asked.value].includes(wanted.value);
  });

  async function compute(tab: string, params: Params = {}) {
    const change = { name: tab, params };
    chosen.value = tab;
    if (!outdated.peek() || tab !== store.tab.peek()?.name) failure.value = null;
    asked.value = wanted.peek();
    unconfirmed.value = [...unconfirmed.peek(), change];
    const answer = await store.ask({ type: "tab", ...change });
    unconfirmed.value = unconfirmed.peek().filter((each) => each !== change);
    // A refused request is not repeated until something changes.
    if (!answer.error && !unconfirmed.peek().length) asked.value = "";
  }

  async function run(tab: string, action: string, args: Params = {}) {
    failure.value = null;
    const answer = await store.ask({ type: "act", tab, action, args });
    failure.value = answer.error;
    return answer;
  }

  async function act(tab: string, action: string, args?: Params) {
    const answer = await run(tab, action, args);
    deliver(answer);
    return answer.result?.value;
  }

  function copyFrom(tab: string, action: string, args?: Params) {
    copy(
      store,
      run(tab, action, args).then((answer) => answer.result?.copy),
    );
  }

  function open(tab: string) {
    if (store.live.peek()) compute(tab);
    else chosen.value = tab;
  }

  const shown = computed(() => (name.value ? (seen.value[name.value] ?? null) : null));
  const brushed = computed(() => store.pending.value.length > 0);

  return {
    name,
    saved,
    outdated,
    /** The tab's numbers are not those of the selection and the view on show. */
    behind: computed(
      () => shown.value?.data != null && (brushed.value || shown.value.revision !== store.revision.value),
    ),
    /** Why the last action failed. */
    failure,
    shown,
    params: computed<Params>(() => {
      const changes = unconfirmed.value.filter((each) => each.name === name.value).map((each) => each.params);
      return Object.assign({}, name.value && seen.value[name.value]?.params, ...changes);
    }),
    waiting: computed(() => store.live.value && (outdated.value || unconfirmed.value.length > 0)),
    open,
    compute,
    act,
    copyFrom,
  };
}

export type Tabs = ReturnType<typeof createTabs>;
