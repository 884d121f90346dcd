/** Which keys a widget keeps from its notebook, and how it keeps the focus so that they still come to it. */

import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";

const SUPPRESS = "data-lm-suppress-shortcuts";

const saves = (event: KeyboardEvent) => (event.ctrlKey || event.metaKey) && event.key?.toLowerCase() === "s";

/** In a notebook these run the cell, which would replace the widget and all that was chosen in it. */
const runsCell = (event: KeyboardEvent) =>
  event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);

export const takesText = (target: EventTarget | null) =>
  (target as Element).matches(
    "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=color])",
  );

function keep(event: KeyboardEvent) {
  if (!saves(event)) event.stopPropagation();
}

/** Only Save reaches the notebook. The result is for the element at `root`. */
export function useHostKeys(root: RefObject<HTMLElement | null>, onRunCell?: () => void) {
  const clicked = useRef<Element | null>(null); // what the pointer last gave the focus to

  useEffect(() => {
    const element = root.current as HTMLElement;
    const stop = new AbortController();
    const early = { capture: true, signal: stop.signal };
    const page = element.ownerDocument.defaultView as Window;
    // Notebook 7 sees a key before the widget does, and ignores it if the focused element has this mark.
    function mark(event: KeyboardEvent) {
      const path = event.composedPath();
      if (!path.includes(element)) return;
      for (const each of element.querySelectorAll(`[${SUPPRESS}]`)) each.removeAttribute(SUPPRESS);
      element.removeAttribute(SUPPRESS);
      if (!saves(event)) (path[0] as Element).setAttribute(SUPPRESS, "true");
    }
    function forget(event: Event) {
      if (!event.composedPath().includes(element)) clicked.current = null;
    }
    page.addEventListener("keydown", mark, early);
    page.addEventListener("pointerdown", forget, early);
    page.addEventListener("focusin", forget, early);
    return () => stop.abort();
  }, []);

  // A click may remove its own button, as when it removes a filter. Ctrl+Z should still undo that.
  useEffect(() => {
    const [element, last] = [root.current as HTMLElement, clicked.current];
    const gone = last && (!last.isConnected || last.matches(":disabled"));
    if (gone && element.ownerDocument.hasFocus()) element.focus({ preventScroll: true });
  });

  return {
    tabIndex: -1,
    onKeyDown(event: KeyboardEvent) {
      // Otherwise it would press whichever button was clicked last.
      if (runsCell(event) && !takesText(event.target) && !event.defaultPrevented) {
        event.preventDefault();
        onRunCell?.();
      }
      keep(event);
    },
    onKeyUp: keep,
    onKeyPress: keep,
    onFocusIn({ target }: FocusEvent) {
      clicked.current = (target as Element).matches(":focus-visible") ? null : (target as Element);
    },
  };
}
