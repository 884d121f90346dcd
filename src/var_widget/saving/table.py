"""A table of models, with its rows, columns and references, as plain values, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.catalog import Score, Trait, Uses
from var_widget.analysis.columns import ColumnSpec, Given
from var_widget.analysis.effects.reports import Monotonicity
from var_widget.analysis.kept import Kept
from var_widget.analysis.profiles import Prediction
from var_widget.analysis.reliance import Reliance
from var_widget.analysis.votes import Simplest
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.estimates import ranking_column
from var_widget.model_table import ModelTable
from var_widget.names import unknown
from var_widget.references.adding import read_alone
from var_widget.saving import families
from var_widget.saving.recorded import Recorded
from var_widget.saving.records import RECORDS
from var_widget.sources.source import MODEL_TYPE, Source
from var_widget.titles import title

Stored = dict[str, Any]

NO_ROWS = "It was saved without its rows, so it has only the columns that had been computed by then."


def store(table: ModelTable, rows: bool) -> Stored:
    registry, family = table.registry, table.with_threshold(None).family
    holdout = registry.holdout if rows else None
    every = [*table.splits.values(), *([holdout.rows] if holdout else [])] if rows else []
    stored: Stored = {
        "rows": every,
        "models": None if family is None else families.store(family, every),
        "total": table.total,
        "index": None if len(table) == table.total and family is not None else table.index,
        "names": table.names,
        "sampled": table.sampled,
        "notes": tuple(dict.fromkeys([*table.notes, *[NO_ROWS] * bool(table.splits and not rows)])),
        "report": table.report,
        "recipe": table.recipe,
        "missing codes": table.missing_codes,
        "positive": table.positive_label,
        "target": table.target,
        "min group size": table.min_group_size,
        "threshold": table.threshold,
        "datasets": registry.datasets if rows else {},
        "grouping columns": registry.grouping_columns if rows else {},
        "holdout": holdout,
        "confirmations": registry.confirmations,
        "references": {
            name: families.store(own, every) for name, (own, _) in registry.references.items() if rows
        },
    }
    if not rows and family is not None:
        view, ranking = table.default_view(), ranking_column(table)
        stored |= {"view": view, "ranking": ranking}
        for name in filter(None, (*view, ranking)):
            table.numbers(name)  # so that it is among those that are kept
    is_recorded = stored["models"] is not None and families.has_predictions(stored["models"])
    found = (_column(table, name, rows, is_recorded) for name in table.columns)
    return stored | {"columns": [column for column in found if column]}


def _column(table: ModelTable, name: str, rows: bool, is_recorded: bool) -> Stored | None:
    """Its definition where the file can compute it again, and its values where that may not be possible."""
    spec = table.registry[name]
    column: Stored = {"name": name}
    if isinstance(spec, Given) or (
        rows and type(spec) in RECORDS.values() and not table.registry.is_implied(name)
    ):
        column["spec"] = spec
    if isinstance(spec, Given):
        return column
    if not rows and not (
        isinstance(spec, Trait | Uses | Kept) or table.registry.values.has(spec, table.family)
    ):
        return None
    if not rows or isinstance(spec, Kept) or (is_recorded and _needs_models(spec)):
        assert table.family is not None
        values, threshold = table.numbers(name), table.family.threshold
        column["kept"] = spec.info, values, threshold, spec.follows_threshold, title(spec)
    return column


def _needs_models(spec: ColumnSpec) -> bool:
    """Whether it takes more than the models' predictions for the set's own rows."""
    alters_rows = isinstance(spec, Score) and bool(spec.scorer.rows.hidden)
    return alters_rows or isinstance(spec, Trait | Uses | Simplest | Reliance | Monotonicity | Prediction)


def restore(stored: Stored) -> tuple[ModelTable, list[ColumnSpec]]:
    """The table, at each model's own rule; and the columns that can be computed once all models are there."""
    every, datasets = stored["rows"], stored["datasets"]
    family = None if stored["models"] is None else families.restore(stored["models"], every)
    train, test = (datasets[name].rows if name in datasets else None for name in ("train", "test"))
    types = next((each["spec"] for each in stored["columns"] if each["name"] == MODEL_TYPE), None)
    source = Source(
        stored["total"],
        family,
        train,
        test,
        index=stored["index"],
        names=stored["names"],
        columns={} if types is None else {MODEL_TYPE: pd.Series(types.values)},
        notes=stored["notes"],
        report=stored["report"],
        recipe=stored["recipe"],
    )
    table = ModelTable(source, None, stored["sampled"], stored["missing codes"], stored["positive"])
    table.target, table.min_group_size, registry = stored["target"], stored["min group size"], table.registry
    registry.grouping_columns, registry.holdout = stored["grouping columns"], stored["holdout"]
    table.kept_view, table.kept_ranking = stored.get("view"), stored.get("ranking")
    registry.confirmations = stored["confirmations"]
    registry.add_references(
        {name: families.restore(own, every) for name, own in stored["references"].items()}
    )
    columns = {
        each["name"]: Kept(*each["kept"]) if "kept" in each else each.get("spec")
        for each in stored["columns"]
    }
    registry.restore(columns, datasets)
    return table, [
        each["spec"]
        for each in stored["columns"]
        if "kept" in each and "spec" in each and not isinstance(each["spec"], Trait | Uses | Simplest)
    ]


def hand_in(table: ModelTable, models: Any, waiting: list[ColumnSpec]) -> None:
    """Put the user's models behind their saved predictions, so that they can answer for other rows again."""
    if not isinstance(models, Mapping | list | tuple):
        raise TypeError(
            "models= takes the list that the set was opened with, or a dict of models by name or index."
        )
    for key, model in models.items() if isinstance(models, Mapping) else enumerate(models):
        family, index = _holder(table, key)
        recorded = getattr(family.model(index), "estimator", None)
        if isinstance(recorded, Recorded):
            live = read_alone(table, str(key), model)
            if not all(_agree(live, family, index, rows) for rows in table.splits.values()):
                raise ValueError(f"The model given for {key!r} does not predict as the one that was saved.")
            recorded.model, recorded.example = live.model(0), table.rows.table.head(1)
    family = table.require_family("models=")
    held = (getattr(family.model(int(index)), "estimator", None) for index in table.index)
    if waiting and not any(isinstance(each, Recorded) and each.model is None for each in held):
        table.registry.restore(
            {spec.info.name: spec for spec in waiting}, table.registry.datasets, keep_others=True
        )


def _holder(table: ModelTable, key: Any) -> tuple[Family, int]:
    if not isinstance(key, str):
        return table.require_family("models="), table.check_index(key)
    if key in table.registry.references:
        return table.registry.references[key][0], 0
    names = [] if table.names is None else list(table.names)
    if key not in names:
        raise ValueError(f"In models=: {unknown('model', key, [*names[:100], *table.registry.references])}")
    return table.require_family("models="), int(table.index[names.index(key)])


def _agree(live: Family, saved: Family, index: int, rows: Rows) -> bool:
    if not saved.is_quantity:
        return np.array_equal(live.predictions(rows, 0), saved.predictions(rows, index))
    model = saved.model(index)
    values = model.scores(model.intake(rows.table))
    return np.allclose(next(live.scores(rows)), values, rtol=1e-6, atol=0, equal_nan=True)  # type: ignore[arg-type]
