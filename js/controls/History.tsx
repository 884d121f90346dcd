/** Undo and redo: their buttons, their keys, and what counts as one step. */

import { takesText } from "../hostKeys";
import { type Store, useStore } from "../store";
import "./history.css";

const ARROWS = {
  Undo: "M4.5 2 1.5 5l3 3M1.5 5H9a3.5 3.5 0 0 1 0 7H6",
  Redo: "M9.5 2l3 3-3 3M12.5 5H5a3.5 3.5 0 0 0 0 7h3",
};

export function HistoryButtons() {
  const store = useStore();
  const { undo = 0, redo = 0 } = store.history.value ?? {};
  const button = (name: keyof typeof ARROWS, back: boolean, steps: number, keys: string) => {
    const usable = steps > 0 && store.live.value;
    return (
      <button
        type="button"
        class="vw-button"
        aria-label={name}
        // A disabled button would drop the focus after the last step.
        aria-disabled={!usable}
        title={`${name} a change of selection, filters or view (${keys})`}
        onClick={() => usable && store.travel(back)}
      >
        <svg width="14" height="14" aria-hidden="true">
          <path d={ARROWS[name]} fill="none" stroke="currentColor" stroke-width="1.4" />
        </svg>
      </button>
    );
  };
  return (
    <div class="vw-segmented vw-history" role="group" aria-label="History">
      {button("Undo", true, undo, "Ctrl+Z or ⌘Z")}
      {button("Redo", false, redo, "Ctrl+Shift+Z or ⇧⌘Z")}
    </div>
  );
}

/** For the widget's outermost element. */
export function historyEvents(store: Store) {
  const endGesture = () => store.inGesture(false);
  return {
    onKeyDownCapture(event: KeyboardEvent) {
      const key = event.key?.toLowerCase();
      const asked = (event.ctrlKey || event.metaKey) && !event.altKey && (key === "z" || key === "y");
      if (!asked || takesText(event.target)) return; // a field undoes its own typing
      event.preventDefault();
      if (store.live.value) store.travel(key === "z" && !event.shiftKey);
    },
    // A slider or a colour well fires `input` all through a drag, and `change` at its end.
    onInputCapture: (event: Event) =>
      store.inGesture((event.target as Element).matches("[type=range], [type=color]")),
    onChangeCapture: endGesture,
    // A drag that ends where it began has no `change`.
    onPointerUpCapture: endGesture,
  };
}
