/** The entry of the file that `to_html` writes: the widget, with its state from the page and no Python. */

import { followTheme, standIn } from "./host";
import widget from "./widget";

// Shown inside a notebook, the file has lost its own body, and follows the notebook's theme.
if (document.body.matches(".vw-alone")) followTheme();

for (const holder of document.querySelectorAll<HTMLElement>("[data-vw-state]")) {
  const { model } = standIn(JSON.parse(holder.dataset.vwState as string));
  const [view, el] = [widget(), document.createElement("div")];
  holder.replaceWith(el);
  view.initialize({ model });
  view.render({ el });
}
