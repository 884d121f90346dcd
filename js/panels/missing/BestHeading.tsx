import type { Data } from "./messages";

export const BestHeading = ({ expected }: Pick<Data, "expected">) => (
  <th
    data-number
    title={expected ? "By the accuracy expected on new rows like these" : "New rows may favour another model"}
  >
    {expected ? "Best model" : "Best on these rows"}
  </th>
);
