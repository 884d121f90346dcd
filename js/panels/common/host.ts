import { useContext } from "preact/hooks";
import { type Store, StoreContext } from "../../store";

/**
 * Where the user is, which decides what can be suggested: code in a notebook, options in the web app, and
 * neither on a shared page. A comparison alone has no store, and is always in a notebook.
 */
export function useHost(): "notebook" | "app" | "page" {
  const store: Store | null = useContext(StoreContext);
  if (store?.offline) return "page";
  return store?.inApp.value ? "app" : "notebook";
}
