"""Saving a set, with whatever a widget adds to it, and opening it again."""

from typing import Any

from var_widget.model_table import ModelTable
from var_widget.saving import archive
from var_widget.saving import table as tables
from var_widget.saving.archive import File


def save(file: File, table: ModelTable, rows: Any, widget: dict[str, Any] | None = None) -> None:
    if not isinstance(rows, bool):
        raise TypeError(f"rows must be True or False, not {rows!r}.")
    archive.write(file, tables.store(table, rows) | {"widget": widget})


def is_meant_as_saved(file: File, name: str) -> bool:
    """The name counts too, so that a damaged file is reported as such, and is not read as a table."""
    return name.lower().endswith(archive.SUFFIX) or archive.is_saved_set(file)


def load(file: File, models: Any = None) -> tuple[ModelTable, dict[str, Any] | None]:
    with archive.reading(file) as stored:
        table, waiting = tables.restore(stored)
        saved, widget = table.with_threshold(stored["threshold"]), stored["widget"]
    if models is not None:
        tables.hand_in(table, models, waiting)
    return saved, widget
