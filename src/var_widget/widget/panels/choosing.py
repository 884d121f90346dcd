"""What the Importance, Missing data, Groups and Disagreement tabs share."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from cachetools import LRUCache

from var_widget.arrays import Positions
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.model_table import ModelTable
from var_widget.trees.describe import tree_data
from var_widget.widget.encode import LONGEST_TEXT
from var_widget.widget.panel import Context, Params

T = TypeVar("T")


def has_rows(table: ModelTable) -> bool:
    return table.family is not None and bool(table.splits)


def family_of(context: Context) -> Family:
    return context.table.require_family("This tab")


def _remembered(context: Context, slot: str, models: object, key: Hashable, compute: Callable[[], T]) -> T:
    if slot not in context.memory or context.memory[slot][0] is not models:
        context.memory[slot] = models, LRUCache(256)
    cache = context.memory[slot][1]
    if key not in cache:
        cache[key] = compute()
    return cache[key]


def for_shown(context: Context, key: Hashable, compute: Callable[[], T]) -> T:
    """Kept until other models are shown."""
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


def about(context: Context) -> dict[str, Any]:
    """Which models and rows a tab's numbers cover."""
    table, selected = context.table, len(context.selected)
    return {
        "count": selected or context.scene.shown_count,
        "which": "selected" if selected else "shown",
        "held": table.summary if len(table) < table.total else None,
        "split": table.split,
        "rows": len(table.rows),
    }


def read_index(context: Context, text: Any) -> int:
    """Indices travel as text, since those of a vast set are too long for the browser's numbers."""
    if not str(text).isdecimal():
        raise ValueError(f"A model's index is a whole number from 0, not {text!r}.")
    return context.table.check_index(int(text))


def model_names(table: ModelTable, indices: Iterable[Any]) -> dict[str, str]:
    """By index, the names of those of these models that have one. None among the indices is passed over."""
    if table.names is None:
        return {}
    held = sorted({int(index) for index in indices if index is not None and int(index) in table})
    names = table.names[table.positions(held)]
    return {str(index): str(name)[:LONGEST_TEXT] for index, name in zip(held, names, strict=True)}


def card(context: Context, index: Any) -> dict[str, Any] | None:
    """Any model of the source, held or not."""
    if index is None:
        return None
    table, family, index = context.table, family_of(context), read_index(context, index)
    view, position = family.describe(index), _position(table, index)
    return {
        "index": str(index),
        "held": len(position) > 0,
        "shown": len(context.scene.only_shown(position)) > 0,
        "tree": tree_data(view.tree) if view.tree else None,
        "name": model_names(table, [index]).get(str(index)),
        "label": None if view.tree else view.label,
        "accuracy": {
            name: (family.predictions(rows, index) == rows.y).mean() for name, rows in table.splits.items()
        },
    }


def _position(table: ModelTable, index: int) -> Positions:
    """Empty for a model that is not held."""
    return table.positions([index] if index in table else [])


def plot(context: Context, args: Params) -> None:
    """Put columns on any of x, y and color. Naming a missing pattern's column adds it."""
    context.set(**{each: context.table.info(args[each]).name for each in ("x", "y", "color") if each in args})


def select_model(context: Context, args: Params) -> None:
    context.select(_position(context.table, read_index(context, args["index"])))


def with_filter(
    context: Context, column: str, ends: tuple[float | None, float | None] | None
) -> dict[str, Any]:
    """The widget's filters, with one of them replaced or taken away."""
    filters = {**context.view.filters, column: ends}
    return {name: each for name, each in filters.items() if each is not None}


ACTIONS = {"plot": plot, "select_model": select_model}
