"""The sentence above the plot: which models these are, and what they predict."""

import numpy as np

from var_widget.arrays import count_codes
from var_widget.core.family import Family
from var_widget.model_table import ModelTable
from var_widget.names import counted, shortened
from var_widget.sources.source import MODEL_TYPE
from var_widget.titles import outcome
from var_widget.widget.messages import HeadlineData


def headline(table: ModelTable) -> HeadlineData | None:
    """None for a table of metrics, which does not say what its models predict."""
    if table.family is None:
        return None
    splits = [rows for rows in (table.train, table.test) if rows is not None]
    size = counted(sum(map(len, splits)), "row")
    if table.family.is_quantity:
        rows = size
    elif table.positive is None:
        rows = f"{len(table.family.classes):,} classes, {size}"
    else:
        positives = sum(each.weight_of(each.y == table.positive) for each in splits)
        share = 100 * positives / (sum(each.total for each in splits) or 1)
        weighted = any(each.weight is not None for each in splits)
        rows = f"{share:.2g}% of {size}" if share < 99.5 else f"over 99% of {size}"
        rows += ", by weight" * weighted
    subject = f"{_kinds(table, table.family)} predict{'s' * (len(table) == 1)}"
    return HeadlineData(subject=subject, target=shortened(outcome(table)), rows=rows if splits else None)


def _kinds(table: ModelTable, family: Family) -> str:
    """Such as "1,445 trees and 4,200 scorecards". The names of classes make no plurals, so are left out."""
    if MODEL_TYPE in table.columns and (kinds := table.info(MODEL_TYPE).categories):
        counts = count_codes(table.numbers(MODEL_TYPE).astype(np.intp), len(kinds)).tolist()
        found = sorted(zip(counts, kinds, strict=True))
    else:
        found = [(len(table), family.describe(int(table.indices(np.zeros(1, np.intp))[0])).kind)]
    if len(found) > 2 or not all(kind.islower() for _, kind in found):
        return counted(len(table), "model")
    return " and ".join(counted(count, kind) for count, kind in found)
