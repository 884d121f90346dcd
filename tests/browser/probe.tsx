/** The widget with one more tab, for testing the framework. */

import { formatNumber, plural } from "../../js/format";
import type { Point } from "../../js/messages";
import { COMPONENTS } from "../../js/panels/TabArea";
import type { PanelProps } from "../../js/panels/types";
import { Button, ColumnPicker } from "../../js/ui";

export { default } from "../../js/widget";

function Probe({
  data,
  params,
  setParams,
  act,
  copyFrom,
  live,
  marked,
}: PanelProps<Data, { column: string }>) {
  const mark = () => {
    marked.value = data.first;
  };
  return (
    <div class="vw-row">
      <ColumnPicker
        label="Column"
        value={params.column}
        disabled={!live}
        onChange={(column) => setParams({ column })}
      />
      <span>{`${plural(data.models, "model")}, up to ${formatNumber(data.greatest)}`}</span>
      {["select_best", "plot_double", "fail", "download", "open"].map((action) => (
        <Button key={action} disabled={!live} onClick={() => act(action)}>
          {action}
        </Button>
      ))}
      <Button onClick={() => setParams({ column: "nowhere" })}>break</Button>
      <Button onClick={() => copyFrom("copy")}>copy</Button>
      <Button onClick={mark}>mark</Button>
    </div>
  );
}

interface Data {
  models: number;
  greatest: number | null;
  first: Point;
}

Object.assign(COMPONENTS, { probe: Probe, second: Probe });
