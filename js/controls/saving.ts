import { deliver } from "../files";
import type { SourceData } from "../messages";
import type { Store } from "../store";
import type { MenuItem } from "../ui/Menu";

const WORK = "Models, view, stars and notes";

/** The Export menu's entries for a file to open again. Each says whether the file holds rows of data. */
export function saveItems(store: Store, source: SourceData): MenuItem[] {
  if (store.offline) return [];
  const item = (label: string, rows: boolean, hint: string): MenuItem => ({
    label,
    hint: store.live.value ? hint : "Needs Python",
    disabled: !store.live.value,
    onSelect: async () => deliver(await store.ask({ type: "save", rows })),
  });
  if (!source.hasRows) {
    const held = source.headline ? "no rows of your data" : "the rows of this table";
    return [item("Save", !source.headline, `${WORK}. Holds ${held}`)];
  }
  return [
    item("Save with rows", true, `${WORK}, to carry on later. Holds every row of your data`),
    item("Save without rows", false, "Holds no rows of your data, so tabs that need them are left out"),
  ];
}
