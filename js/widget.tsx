import { render } from "preact";
import "./widget.css";
import { App } from "./App";
import type { TabData } from "./messages";
import { createTabs, type Tabs } from "./panels/state";
import { createStore, type Store } from "./store";
import type { Model } from "./transport";

/** Called once for each widget, whose views then share one store and one line to Python. */
export default function widget() {
  let store: Store;
  let tabs: Tabs;
  let views = 0;
  return {
    initialize({ model }: { model: Model }) {
      store = createStore(model);
      tabs = createTabs(store, model.get("_every_tab") as Record<string, TabData> | undefined);
    },
    render({ el }: { el: HTMLElement }) {
      store.countViews(++views);
      render(<App store={store} tabs={tabs} page={el.ownerDocument} />, el);
      return () => {
        render(null, el);
        store.countViews(--views);
      };
    },
  };
}
