/** Links in a tab's tables that change the plot or the selection. */

import { useStore } from "../../store";
import { Button, Menu, type MenuItem } from "../../ui";
import type { PanelProps } from "../types";

type Tab<Actions> = Pick<PanelProps<unknown, unknown, Actions>, "act" | "live">;

const CHANNELS = [
  { channel: "x", label: "On the x axis", face: "on x" },
  { channel: "y", label: "On the y axis", face: "on y" },
  { channel: "color", label: "As the colour", face: "colour" },
] as const;

/** Puts a column on the plot, and says where it is. `value` is what the action takes for the column. */
export function PlotMenu<Value = string>(props: {
  tab: Tab<{ plot: { x?: Value; y?: Value; color?: Value } }>;
  column: string;
  value?: Value;
  more?: MenuItem[];
}) {
  const { tab, column, value = column, more = [] } = props;
  const traits = useStore().traits.value;
  const plotted = CHANNELS.find(({ channel }) => traits[channel] === column);
  const items = CHANNELS.map(({ channel, label }) => ({
    label,
    onSelect: () => tab.act("plot", { [channel]: value }),
  }));
  return (
    <span class="vw-plot-menu" data-plotted={!!plotted}>
      <Menu
        kind="link"
        label={`Plot ${column}`}
        title={`Plot ${column}`}
        face={plotted?.face ?? "Plot"}
        disabled={!tab.live}
        items={[...items, ...more]}
      />
    </span>
  );
}

/** A cell that selects some models. `that` ends "Select the models that…". */
export function SelectCell(props: { live: boolean; that: string; count: number; onSelect(): void }) {
  const { live, that, count, onSelect } = props;
  return (
    <td data-number>
      <Button
        kind="link"
        label={`Select the models that ${that}`}
        disabled={!live || !count}
        onClick={onSelect}
      >
        Select
      </Button>
    </td>
  );
}
