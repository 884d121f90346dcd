"""What the Models tab shows of one model, and that model's exports."""

from typing import Any

import numpy as np

from var_widget.arrays import FloatArray
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.scores import NO_CLASS
from var_widget.model_table import ModelTable
from var_widget.names import shortened
from var_widget.scorecards.describe import scorecard_data
from var_widget.trees.describe import MOST_DRAWN, rules, tree_data
from var_widget.trees.readable import ReadableModel
from var_widget.widget.panel import MOST_DOWNLOAD_BYTES, Context, Copy, Download
from var_widget.widget.panels.common_messages import Outlook
from var_widget.widget.panels.models_messages import Cell, Confusion, Details, ExportArgs, Residuals
from var_widget.widget.panels.models_table import LONGEST_CELL, cell

# By file extension: the method, and the media type.
FORMATS: dict[str, tuple[str, str]] = {
    "txt": ("rules", "text/plain"),
    "sql": ("to_sql", "application/sql"),
    "py": ("to_python", "text/x-python"),
    "json": ("to_json", "application/json"),
}
MOST_SENT_EXPORTS = 100_000  # characters; larger ones are made on request
MOST_RULES = 200
MOST_FACTS = 300
MOST_CLASSES = 40
BINS = 31  # odd, so that a residual of 0 is in the middle of a bin


def details(table: ModelTable, index: int, outlook: Outlook | None) -> Details:
    """Counts and the model itself, never a row of the user's data."""
    position = int(table.positions(index)[0])
    name = None if table.names is None else str(table.names[position])
    found = Details(
        model=index,
        name=name,
        kind=None,
        tree=None,
        scorecard=None,
        rules=None,
        exports=None,
        facts=None,
        confusion=[],
        residuals=[],
        outlook=outlook,
    )
    if table.family is None:
        row = table.metrics(models=index).astype(object).iloc[0]
        return found | {"facts": _facts(row.to_dict())}
    view = table.describe(index)
    if model := view.tree:
        found |= {"tree": tree_data(model), "rules": rules(model, MOST_RULES, rounded=True)}
        found["exports"] = _exports(model) if model.n_leaves <= MOST_DRAWN else None
    elif card := view.scorecard:
        found |= {
            "kind": view.kind,
            "scorecard": scorecard_data(card, table.target),
            "exports": _exports(card),
        }
    else:
        found |= {"kind": view.kind, "facts": _facts(dict(view.facts))}
    test_first = sorted(table.splits.items(), key=lambda each: each[0] != "test")
    if table.family.is_quantity:
        answers = ((data, rows, table.family.values(rows, index)) for data, rows in test_first)
        found["residuals"] = [each for answer in answers if (each := _residuals(*answer))]
    elif len(table.family.classes) <= MOST_CLASSES:
        found["confusion"] = [_confusion(table.family, data, rows, index) for data, rows in test_first]
    return found


def _exports(model: ReadableModel) -> dict[str, str] | None:
    """Sent ahead, they can be copied with no kernel, and within the click that browsers ask for."""
    exports = {name: getattr(model, method)() for name, (method, _) in FORMATS.items()}
    return exports if sum(map(len, exports.values())) <= MOST_SENT_EXPORTS else None


def _facts(values: dict[Any, Any]) -> list[tuple[str, Cell]]:
    facts = [(str(name), cell(value)) for name, value in values.items()]
    more = len(facts) - MOST_FACTS
    return facts[:MOST_FACTS] + [("…", f"and {more:,} more")] * (more > 0)


def _confusion(family: Family, data: str, rows: Rows, index: int) -> Confusion:
    size, predicted = len(family.classes), family.predictions(rows, index).astype(np.intp)
    cells = rows.y.astype(np.intp) * (size + 1) + np.where(predicted == NO_CLASS, size, predicted)
    counts = np.bincount(cells, rows.weight, minlength=size * (size + 1)).reshape(size, size + 1)
    return {
        "data": data,
        "weighted": rows.weight is not None,
        "labels": [shortened(str(label), LONGEST_CELL) for label in family.classes],
        "counts": counts if counts[:, -1].any() else counts[:, :-1],
    }


def _residuals(data: str, rows: Rows, values: FloatArray) -> Residuals | None:
    """None if the model answers none of the rows."""
    assert rows.target is not None
    if not (kept := ~np.isnan(values) & (rows.weights() > 0)).any():
        return None
    both, weight = np.array([rows.target, values])[:, kept], rows.weights()[kept]
    residuals, low, high = both[0] - both[1], both.min(), both.max()
    if low == high:
        low, high = low - (abs(low) or 1), high + (abs(low) or 1)
    reach = np.abs(residuals).max() or high - low
    grid = np.histogramdd((both.T - low) / (high - low), BINS, [(0, 1)] * 2, weights=weight)[0]
    return {
        "data": data,
        "weighted": rows.weight is not None,
        "refused": int(np.isnan(values).sum()),
        "rmse": np.average(residuals**2, weights=weight) ** 0.5,
        "mean": np.average(residuals, weights=weight),
        "span": (low, high),
        "cells": [(across, up, grid[across, up]) for across, up in np.argwhere(grid).tolist()],
        "reach": reach,
        "counts": np.histogram(residuals / reach, BINS, (-1, 1), weights=weight)[0],
    }


def export(context: Context, args: ExportArgs) -> Copy | Download:
    index, extension = context.table.check_index(args.get("model")), args.get("format")
    model = context.table.describe(index).readable
    if model is None or not isinstance(extension, str) or extension not in FORMATS:
        raise ValueError("Only a tree or a scorecard can be exported, as rules, SQL, Python or JSON.")
    method, mime = FORMATS[extension]
    options = {"dialect": args["dialect"]} if extension == "sql" and "dialect" in args else {}
    text = getattr(model, method)(**options)
    # Jupyter closes the socket on a message above 10 MB, unless it comes as a buffer.
    if len(text.encode()) > (MOST_DOWNLOAD_BYTES // 10 if args.get("copy") else MOST_DOWNLOAD_BYTES):
        call = f"{method}({', '.join(f'{name}={value!r}' for name, value in options.items())})"
        instead = "" if context.in_app else f" In Python: w.models[{index}].{call}"
        raise ValueError(f"That is too large for the browser.{instead}")
    return Copy(text) if args.get("copy") else Download(f"model_{index}.{extension}", text, mime)
