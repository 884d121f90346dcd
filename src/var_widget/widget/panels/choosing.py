"""What the Importance, Missing data, Groups and Disagreement tabs share."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from var_widget.analysis import votes
from var_widget.analysis.datasets import Dataset
from var_widget.arrays import Positions
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows
from var_widget.model_table import ModelTable
from var_widget.names import shortened
from var_widget.scorecards.describe import scorecard_data
from var_widget.trees.describe import tree_data
from var_widget.widget.panel import Context, Params
from var_widget.widget.panels.common_messages import About, Card, IndexArgs, ModelNames, RowsScore
from var_widget.widget.panels.outlook import outlooks

T = TypeVar("T")


def has_rows(table: ModelTable) -> bool:
    return table.family is not None and bool(table.splits)


def family_of(context: Context) -> Family:
    return context.table.require_family("This tab")


def _remembered(context: Context, slot: str, models: object, key: Hashable, compute: Callable[[], T]) -> T:
    kept = context.cache.peek(slot)
    if kept is None or kept[0] is not models:
        kept = context.cache.put(slot, (models, Cache()))
    return kept[1].get((context.params.get("data"), key), compute)


def for_shown(context: Context, key: Hashable, compute: Callable[[], T]) -> T:
    """Kept for the chosen rows, until other models are shown."""
    return _remembered(context, "shown", context.scene.shown, key, compute)


def for_scope(context: Context, key: Hashable, compute: Callable[[], T]) -> T:
    """Kept until other models are selected or, with no selection, shown."""
    if not len(context.selected):
        return for_shown(context, key, compute)
    return _remembered(context, "selected", context.selected, key, compute)


def shown(context: Context) -> ModelSubset:
    return for_shown(
        context,
        "models",
        lambda: ModelSubset.of(family_of(context), None if context.scene.shown is None else context.shown),
    )


def scope(context: Context) -> ModelSubset:
    if not len(context.selected):
        return shown(context)
    return for_scope(context, "models", lambda: ModelSubset.of(family_of(context), context.selected))


def training_by_default(context: Context, data: str | None) -> Dataset:
    """In place of `context.dataset`, for a tab about what the models have learnt."""
    return context.table.dataset("train" if data is None and context.table.train else data)


def about(context: Context, dataset: Dataset | None = None) -> About:
    table, selected, dataset = context.table, len(context.selected), dataset or context.dataset
    return About(
        count=selected or context.scene.shown_count,
        which="selected" if selected else "shown",
        held=table.summary if len(table) < table.total else None,
        data=dataset.name,
        datasets=list(table.splits),
        rows=len(dataset.rows),
        weighted=dataset.rows.weight is not None,
        quantity=dataset.rows.target is not None,
    )


def read_index(context: Context, text: Any) -> int:
    """Indices travel as text, since those of a vast set are too long for the browser's numbers."""
    if not str(text).isdecimal():
        raise ValueError(f"A model's index is a whole number from 0, not {text!r}.")
    return context.table.check_index(int(text))


def model_names(table: ModelTable, indices: Iterable[Any]) -> ModelNames:
    """By index, the names of those of these models that have one. None among the indices is passed over."""
    if table.names is None:
        return {}
    held = sorted({int(index) for index in indices if index is not None and int(index) in table})
    names = table.names[table.positions(held)]
    return {str(index): shortened(str(name)) for index, name in zip(held, names, strict=True)}


def card(context: Context, index: Any) -> Card | None:
    """Any model of the source, held or not."""
    if index is None:
        return None
    table, family, index = context.table, family_of(context), read_index(context, index)
    view, position = table.describe(index), _position(table, index)
    scores = [
        RowsScore(data=name, value=_score(family, rows, index), weighted=rows.weight is not None)
        for name, rows in table.splits.items()
        if name in ("train", "test", context.dataset.name)
    ]
    return {
        "index": str(index),
        "held": len(position) > 0,
        "shown": len(context.scene.only_shown(position)) > 0,
        "tree": tree_data(view.tree) if view.tree else None,
        "scorecard": scorecard_data(view.scorecard, table.target) if view.scorecard else None,
        "name": model_names(table, [index]).get(str(index)),
        "label": None if view.readable else view.label,
        "outlook": outlooks(table, position).get(index),
        "accuracy": [] if family.is_quantity else scores,
        "rmse": scores if family.is_quantity else [],
    }


def _score(family: Family, rows: Rows, index: int) -> float:
    if family.is_quantity:
        return votes.rmse_of(family.values(rows, index), rows)
    return rows.share(family.predictions(rows, index) == rows.y)


def _position(table: ModelTable, index: int) -> Positions:
    """Empty for a model that is not held."""
    return table.positions([index] if index in table else [])


def plot(context: Context, args: Params) -> None:
    """Put columns on any of x, y and color. Naming a missing pattern's column adds it."""
    context.set(**{each: context.table.info(args[each]).name for each in ("x", "y", "color") if each in args})


def select_model(context: Context, args: IndexArgs) -> None:
    context.select(_position(context.table, read_index(context, args["index"])))


def with_filter(
    context: Context, column: str, ends: tuple[float | None, float | None] | None
) -> dict[str, Any]:
    """The widget's filters, with one of them replaced or taken away."""
    filters = {**context.view.filters, column: ends}
    return {name: each for name, each in filters.items() if each is not None}


ACTIONS: dict[str, Callable[[Context, Any], Any]] = {"plot": plot, "select_model": select_model}
