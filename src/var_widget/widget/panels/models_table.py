"""The Models tab's table: its columns, its order, one page of it, and its CSV."""

import csv
import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from var_widget import estimates
from var_widget.analysis.column_inference import first_order
from var_widget.analysis.paging import rank_of, sorted_page
from var_widget.arrays import Array, IntArray
from var_widget.names import shortened
from var_widget.sources.source import MODEL_TYPE
from var_widget.widget.panel import MOST_DOWNLOAD_BYTES, Context, Download
from var_widget.widget.panels.models_messages import Cell, Row

PAGE_ROWS = 10
LONGEST_CELL = 200
CSV_TRIAL_ROWS = 200

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def table_columns(context: Context) -> list[str]:
    """Those chosen, or else the model's kind, its expected score, those of the plot and its size."""
    chosen, view, known = context.params["columns"], context.view, context.table.columns
    if chosen is None:
        family = context.table.family
        by_tests = "n_tests" in (view.x, view.y, view.color) or (family is not None and family.has_scorecards)
        size = "n_tests" if by_tests else "n_leaves"
        ranked = estimates.main_score(context.table)
        axes = sorted([view.x, view.y], key=lambda name: name != ranked)
        is_mixed = MODEL_TYPE in known and len(context.table.info(MODEL_TYPE).categories or ()) > 1
        if is_mixed and ranked is not None:
            # The kind takes the room of the first view's second score, which the open model shows anyway.
            axes = [name for name in axes if name == ranked or name not in context.table.default_view()]
        chosen = [*[MODEL_TYPE] * is_mixed, estimates.ranking_column(context.table), *axes, view.color, size]
    if not isinstance(chosen, list):
        raise ValueError("The table's columns must be a list of names.")
    return list(dict.fromkeys(name for name in chosen if name in known))


def sort_of(context: Context) -> tuple[str, bool]:
    """The key ("index", "name" or "column:<name>") and whether it descends. By default, best score first."""
    sort, table = context.params["sort"], context.table
    keys = [
        "index",
        *["name"] * (table.names is not None),
        *(f"column:{name}" for name in table_columns(context)),
    ]
    if sort in keys:
        return sort, bool(context.params["descending"])
    if f"column:{(name := estimates.ranking_column(table))}" in keys:
        return f"column:{name}", table.info(str(name)).better == "higher"
    name, descending = first_order(*map(table.info, (context.view.x, context.view.y, context.view.color)))
    return (f"column:{name}", descending) if f"column:{name}" in keys else ("index", False)


def ordered(context: Context, among: IntArray | None, start: int, stop: int) -> IntArray:
    """The positions at these ranks in the table's order, of `among` or else of all models."""
    table, (sort, descending) = context.table, sort_of(context)
    if sort == "index":
        size = len(table) if among is None else len(among)
        ranks = np.arange(start, min(stop, size))
        ranks = size - 1 - ranks if descending else ranks
        return ranks if among is None else among[ranks]
    return sorted_page(_sort_values(context, sort), start, stop, descending=descending, among=among)


def page_holding(context: Context, among: IntArray | None, position: int) -> int | None:
    """The page of the table that lists a model, if one does."""
    size, (sort, descending) = len(context.table if among is None else among), sort_of(context)
    place = position if among is None else int(np.searchsorted(among, position))
    if among is not None and (place == size or among[place] != position):
        return None
    if sort == "index":
        return (size - 1 - place if descending else place) // PAGE_ROWS
    return rank_of(_sort_values(context, sort), position, descending=descending, among=among) // PAGE_ROWS


def _sort_values(context: Context, sort: str) -> Array:
    if sort != "name":
        return context.table.numbers(sort.removeprefix("column:"))
    names = context.table.names
    return context.cache.get("name order", lambda: pd.factorize(pd.Series(names).astype(str), sort=True)[0])


def table_rows(context: Context, positions: IntArray, alike: IntArray) -> list[Row]:
    table, view = context.table, context.view
    indices = table.indices(positions)
    found = table.metrics(table_columns(context), models=indices)
    columns = [found[name].tolist() for name in found]
    x, y = table.numbers(view.x)[positions], table.numbers(view.y)[positions]
    return [
        {
            "model": int(indices[row]),
            "name": None if table.names is None else shortened(str(table.names[position]), LONGEST_CELL),
            "values": [cell(column[row]) for column in columns],
            "dot": [x[row], y[row]] if np.isfinite([x[row], y[row]]).all() else None,
            "alike": int(alike[row]),
        }
        for row, position in enumerate(positions)
    ]


def cell(value: Any) -> Cell:
    """JSON has no infinity, and a table must not show one as undefined."""
    if isinstance(value, float) and math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return shortened(value, LONGEST_CELL) if isinstance(value, str) else value


def as_csv(frame: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    safe = frame.copy(deep=False)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        safe[name] = frame[name].map(_inert, na_action="ignore")
    safe.columns = pd.Index([_inert(name) for name in frame.columns])
    return safe.to_csv(quoting=csv.QUOTE_NONNUMERIC)


def _inert(value: Any) -> str:
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def metrics_table(context: Context, columns: list[str], positions: IntArray) -> pd.DataFrame:
    """These columns, after the models' names unless one of them holds those."""
    table = context.table
    frame = table.metrics(columns, models=table.indices(positions))
    if table.names is None or "name" in columns:
        return frame
    return pd.concat([pd.Series(table.names[positions], frame.index, name="name"), frame], axis=1)


def with_notes(frame: pd.DataFrame, notes: Mapping[int, str]) -> pd.DataFrame:
    """The table, with each model's note as its first column."""
    column = pd.Series(notes, dtype=object, name="note").reindex(frame.index, fill_value="")
    return pd.concat([column, frame.rename(columns={"note": "note (column)"})], axis=1)


def _sorting_code(context: Context) -> str:
    sort, descending = sort_of(context)
    if not sort.startswith("column:"):
        return ".iloc[::-1]" * (sort == "index" and descending)
    return f'.sort_values({sort.removeprefix("column:")!r}, ascending={not descending}, kind="stable")'


def download_csv(context: Context, scope: IntArray, every: bool, notes: Mapping[int, str] | None) -> Download:
    """These models in the table's order, with its columns or with every column, and with any notes."""
    table = context.table
    columns = table.columns if every else table_columns(context)

    def write(positions: IntArray) -> str:
        frame = metrics_table(context, columns, positions)
        return as_csv(frame if notes is None else with_notes(frame, notes))

    trial = scope[:: max(1, len(scope) // CSV_TRIAL_ROWS)]
    size = len(write(trial).encode()) * len(scope) / max(len(trial), 1)
    if size <= MOST_DOWNLOAD_BYTES:
        text = write(ordered(context, scope, 0, len(scope)))
        if (size := len(text.encode())) <= MOST_DOWNLOAD_BYTES:
            return Download("models.csv", text, "text/csv")
    refusal = (
        f"The CSV of {len(scope):,} models would be about {size / 1e6:,.0f} MB, and a download is at most "
        f"{MOST_DOWNLOAD_BYTES // 10**6} MB."
    )
    if context.in_app:
        raise ValueError(f"{refusal} Select fewer models, or choose fewer columns.")
    arguments = ([] if every else [repr(columns)]) + ["models=w.selected"] * (len(scope) < len(table))
    first = "w.select_box(); " if len(scope) < len(table) and not len(context.selected) else ""
    code = f'{first}w.models.metrics({", ".join(arguments)}){_sorting_code(context)}.to_csv("models.csv")'
    raise ValueError(f"{refusal} Save it from Python:\n{code}")
