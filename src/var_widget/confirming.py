"""Scores on the holdout rows, which nothing else reads, and the record of who has looked at them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis import groups
from var_widget.analysis.datasets import Dataset
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.panel import Kinds
from var_widget.analysis.expected.quantities import scorers_of
from var_widget.analysis.gaps import group_of
from var_widget.analysis.metrics import Scorer
from var_widget.estimates import read_columns, read_confidence
from var_widget.model_table import ModelTable

RECORD = ["model", "threshold", "column", "value", "low", "high"]


def confirm(table: ModelTable, index: Any, columns: Any, confidence: Any) -> pd.DataFrame:
    """By test column: one model's `value` on the holdout rows, and the `low` and `high` of its interval."""
    family, registry = table.require_family("confirm"), table.registry
    if registry.holdout is None:
        raise ValueError("The set has no holdout rows. Open or fit it with holdout=0.2, or holdout=(X, y).")
    index, columns_read = table.check_index(index), read_columns(table, columns, "confirm")
    model, found = family.take(table.positions(index)), {}
    # Whoever confirms several models can pick among them, so they share the risk.
    looks = {(index, table.threshold), *(record[:2] for record in registry.confirmations)}
    confidence = 1 - (1 - read_confidence(confidence)) / len(looks)
    for spec, train in ((each.measured, each.train) for each in columns_read):
        if (own := _holdout(table, scorers_of(spec)[0]).column_like(spec, family)) is None:
            if columns is None:
                continue
            raise ValueError(
                f"{spec.info.name!r} cannot be confirmed, since the holdout has no rows that are known to be "
                "in its subset. Define groups by a column of X."
            )
        value, study = float(own.compute(model)[0]), Expected(own, train, Kinds(None)).study(model)
        ends = [np.nan] * 2 if study is None else study.intervals(model, np.arange(1), confidence)[0].tolist()
        found[spec.info.name] = value, *ends
    registry.confirmations += [(index, table.threshold, name, *row) for name, row in found.items()]
    return pd.DataFrame.from_dict(found, "index", columns=RECORD[3:]).rename_axis("column")


def confirmations(table: ModelTable) -> pd.DataFrame:
    return pd.DataFrame(table.registry.confirmations, columns=RECORD)


def _holdout(table: ModelTable, like: Scorer) -> Dataset:
    """The holdout rows, with the grouping that some test rows belong to, where it is known for them."""
    registry = table.registry
    assert registry.holdout is not None
    rows, grouping = registry.holdout.rows, like.grouping
    dataset = Dataset(replace(like, rows=rows, mask=None, subset=None, data="holdout"))
    if grouping is None:
        return dataset
    column = registry.grouping_columns.get(grouping, [None])[0]
    values = column if column in rows.table.columns else registry.holdout.groups.get(grouping)
    if values is None:
        return dataset
    terms = groups.Terms(group_of(like).min_size, group_of(like).reference)
    return dataset.with_grouping(
        grouping, groups.read_groups(grouping, values, rows, table.missing_codes), terms
    )
