import { useState } from "preact/hooks";
import { formatCount } from "../format";
import type { Paging } from "../messages";
import { Button, NumberField } from "./inputs";

/** Pages a list that the browser holds whole. If the list shrinks, the page is its last. */
export function usePages<Item>(items: Item[], size: number) {
  const [wanted, onPage] = useState(0);
  const page = Math.max(0, Math.min(wanted, Math.ceil(items.length / size) - 1));
  const pager = { paging: { page, size, total: items.length }, onPage };
  return [items.slice(page * size, (page + 1) * size), pager] as const;
}

export function Pager(props: { paging: Paging; onPage(page: number): void; disabled?: boolean }) {
  const { paging, onPage, disabled } = props;
  const { page } = paging;
  const pages = Math.ceil(paging.total / paging.size);
  if (pages < 2) return null;
  const within = (to: number) => Math.max(0, Math.min(pages - 1, Math.round(to)));
  const step = (label: string, face: string, to: number) => (
    <Button kind="icon" label={label} disabled={disabled || within(to) === page} onClick={() => onPage(to)}>
      {face}
    </Button>
  );
  return (
    <nav class="vw-pager" aria-label="Pages" style={{ "--vw-digits": String(pages).length }}>
      {pages > 2 && step("First page", "«", 0)}
      {step("Previous page", "‹", page - 1)}
      Page
      <NumberField
        label="Page"
        value={page + 1}
        disabled={disabled}
        onChange={(typed) => typed === null || onPage(within(typed - 1))}
      />
      of {formatCount(pages)}
      {step("Next page", "›", page + 1)}
      {pages > 2 && step("Last page", "»", pages - 1)}
    </nav>
  );
}
