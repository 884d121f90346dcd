"""Which tested columns have no missing value, so that a rule about them need not say "or missing"."""

from collections.abc import Collection

from pandas.api.types import is_numeric_dtype

from var_widget.data.categories import is_blank
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema


def complete_columns(schema: Schema, splits: Collection[Rows]) -> frozenset[str]:
    """The raw columns of the schema's cuts with no gap in any of these rows. With no rows, none is known."""
    gappy = {cut.column for rows in splits for cut in schema.cuts if _may_miss(schema, cut, rows)}
    return frozenset({cut.column for cut in schema.cuts} - gappy if splits else ())


def _may_miss(schema: Schema, cut: Cut, rows: Rows) -> bool:
    if cut.feature in rows.hidden:
        return True
    name, codes = schema.column_for(cut, rows), schema.missing.of(cut.column) if schema.codes_fail else ()
    if name != cut.column and codes:
        return True  # a binary column says "no" where the raw value was a code, and so hides the gap

    def has_gaps() -> bool:
        values = rows.table[name]
        missing = schema.missing.mask(values) if codes else values.isna()
        return bool(missing.any()) or (not is_numeric_dtype(values) and any(map(is_blank, values.unique())))

    return rows.derived(("has gaps", name, codes), has_gaps)
