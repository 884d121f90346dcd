import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useHostKeys } from "./hostKeys";
import { ThemeContext, useHostTheme } from "./theme";

interface Props {
  page: Document;
  label: string;
  busy: boolean;
  /** Further listeners, for the capture phase. */
  events?: object;
  /** The user pressed the keys that run a cell, which the widget keeps to itself. */
  onRunCell?(): void;
  children: ComponentChildren;
}

/** A widget's outermost element, in its host's theme. */
export function Shell({ page, label, busy, events, onRunCell, children }: Props) {
  const theme = useHostTheme(page);
  const root = useRef<HTMLElement>(null);
  const keys = useHostKeys(root, onRunCell);
  const variables = Object.entries(theme.palette).map(([name, color]) => [`--vw-${name}`, color]);
  return (
    <ThemeContext.Provider value={theme}>
      <section
        ref={root}
        class="vw"
        aria-label={label}
        aria-busy={busy}
        data-vw-theme={theme.dark ? "dark" : "light"}
        style={Object.fromEntries(variables)}
        {...keys}
        {...events}
      >
        {children}
      </section>
    </ThemeContext.Provider>
  );
}
