/** The column of best models. */

import { Button } from "../../ui";
import { ModelLink } from "../common";
import type { Props } from "./Missing";
import type { Data, Best as Found } from "./messages";

export const BestHeading = ({ expected }: Pick<Data, "expected">) => (
  <th
    data-number
    title={expected ? "By what is expected on new rows like these" : "New rows may favour another model"}
  >
    {expected ? "Best model" : "Best on these rows"}
  </th>
);

export function Best({ tab, best, label }: { tab: Props; best: Found; label: string }) {
  if (best.index !== null) return <ModelLink tab={tab} index={best.index} label={label} />;
  if (best.pending)
    return (
      <Button
        kind="link"
        label={`${label}: find it`}
        disabled={!tab.live}
        onClick={() => tab.setParams({ find_best: true })}
      >
        Find
      </Button>
    );
  return (
    <span class="vw-muted" title={`No model is named from fewer than ${tab.data.leastRows} rows.`}>
      too few rows
    </span>
  );
}
