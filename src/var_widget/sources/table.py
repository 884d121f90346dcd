"""Read a table of metrics, one row a model."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from var_widget.data.column_names import INDEX_COLUMNS, NAME_COLUMNS, bare
from var_widget.data.tables import as_table, is_polars, numbers_or_text
from var_widget.names import listing
from var_widget.sources import runs
from var_widget.sources.cells import BadTable, ColumnReader
from var_widget.sources.source import Options, Source, needs_models


def accepts(source: object) -> bool:
    if isinstance(source, Mapping):
        return bool(source) and all(pd.api.types.is_list_like(values) for values in source.values())
    if isinstance(source, list):
        return bool(source) and all(isinstance(row, Mapping) for row in source)
    is_frame = isinstance(source, pd.DataFrame) or (is_polars(source) and hasattr(source, "collect_schema"))
    return is_frame or isinstance(source, str | os.PathLike) or runs.is_study(source)


def read(source: Any, options: Options) -> Source:
    _refuse_keywords(options)
    frame = _frame(source, options.sheet)
    options.check_size(len(frame))
    notes = list(frame.attrs.get("reading_notes", ()))
    table = as_table(_flattened(frame), "table of metrics")
    columns = {str(name): numbers_or_text(values) for name, values in table.items()}
    if not frame.attrs.get("text_is_read"):
        columns = {name: _read_text(name, values, notes) for name, values in columns.items()}
    if "params" in columns and any(name.startswith("param_") for name in columns):
        del columns["params"]  # cv_results_ also has each parameter on its own
        notes += _mark_none(columns, table["params"])

    by_bare = {bare(name): name for name in reversed(columns)}
    ids = [by_bare[each] for each in INDEX_COLUMNS if each in by_bare and _whole(columns[by_bare[each]])]
    id_column = next((name for name in ids if pd.Index(columns[name]).is_unique), None)
    if ids and id_column is None:
        notes.append(f"Column {ids[0]!r} repeats a value, so models are numbered by row, from 0.")
    index = None if id_column is None else columns.pop(id_column).to_numpy(np.int64)
    if index is not None and by_bare.get("") in columns:
        saved = columns[by_bare[""]]
        if _whole(saved) and (np.array_equal(saved, index) or np.array_equal(saved, np.arange(len(index)))):
            del columns[by_bare[""]]  # row numbers that pandas saved beside the ids
    if index is not None and (np.diff(index) < 0).any():
        order = np.argsort(index)
        index, columns = index[order], {name: values.iloc[order] for name, values in columns.items()}

    labels = [by_bare[each] for each in NAME_COLUMNS if by_bare.get(each) in columns]
    label = next((name for name in labels if columns[name].dtype.kind == "O"), None)
    names = None if label is None else _names(columns[label], index)
    renamed = {label: "name"} if label is not None and not bare(label) and "name" not in columns else {}
    if not any(values.dtype.kind in "biuf" for values in columns.values()):
        raise ValueError(
            f"The table has no column of numbers to show, only {listing(table.columns) or 'an index'}. "
            "It needs one row for each model and a column for each metric."
        )
    given = {renamed.get(name, name): values for name, values in columns.items()}
    better = runs.directions(given, source, options.direction, notes)
    names = runs.marked_names(given, names, index, notes)
    return Source(len(table), index=index, names=names, columns=given, notes=tuple(notes), better=better)


def _read_text(name: str, values: pd.Series, notes: list[str]) -> pd.Series:
    """Numbers that a table holds as text, as MLflow's parameters are. An unclear column stays text."""
    try:
        return ColumnReader("Row {:,}".format, notes).read(name, values)
    except BadTable as error:
        notes.append(f"Column {name!r} is read as text. {error}")
        return values


def _refuse_keywords(options: Options) -> None:
    codes = options.missing.everywhere or options.missing.by_column or None
    given = {
        "train": options.train,
        "test": options.test,
        "features": options.features,
        "missing_values": codes,
    }
    for keyword, value in given.items():
        if value is not None:
            raise ValueError(needs_models(f"{keyword}=") + " Leave it out, or pass the fitted models.")


def _frame(source: Any, sheet: str | None) -> pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        from var_widget.sources.files import read_path

        return read_path(Path(source).expanduser(), sheet=sheet)
    if sheet is not None:
        raise ValueError("sheet= is for the path of an .xlsx workbook. Leave it out.")
    if runs.is_study(source):
        return source.trials_dataframe()
    if is_polars(source):
        return (source.collect() if hasattr(source, "collect") else source).to_pandas()
    if isinstance(source, Mapping) and all(isinstance(row, Mapping) for row in source.values()):
        raise TypeError(
            "A dict of dicts could hold a model or a metric under each key. Make it a DataFrame with one row "
            'a model, for example with pd.DataFrame.from_dict(source, orient="index").'
        )
    try:
        return source if isinstance(source, pd.DataFrame) else pd.DataFrame(source)
    except ValueError as error:
        raise ValueError(
            f"The dict is not a table with one value a model under each key: {error}."
        ) from error


def _flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With one level of column names, and with an index that says something as columns."""
    frame = frame.copy(deep=False)
    if isinstance(frame.columns, pd.MultiIndex):
        frame.columns = pd.Index(
            ["_".join(str(part) for part in name if part != "") for name in frame.columns]
        )
    if not frame.index.equals(pd.RangeIndex(len(frame))) or frame.index.name is not None:
        for level, name in enumerate(frame.index.names):
            name = f"Unnamed: {len(frame.columns)}" if name is None else name
            values = frame.index.get_level_values(level)
            # pd.concat repeats row numbers, which then say nothing.
            if name not in frame.columns and (values.is_unique or values.name or values.dtype.kind != "i"):
                frame[name] = values
    frame.index = pd.RangeIndex(len(frame))
    return frame


def _mark_none(columns: dict[str, pd.Series], settings: pd.Series) -> list[str]:
    """Tell a parameter that is None from one that does not apply, which pandas does not. Gives notes."""
    # In a saved file, each model's settings are the text of a dict.
    notes, spelt = [], [str(each) for each in settings]
    for name, values in columns.items():
        if name.startswith("param_") and values.hasnans:
            key = name.removeprefix("param_")
            is_none = np.array([f"{key!r}: None" in each for each in spelt])
            if values.dtype.kind == "O":
                columns[name] = values.astype(object).mask(is_none, "None")
            elif is_none.any():
                notes.append(f"{name} has no value for the {is_none.sum():,} models where it is None.")
    return notes


def _whole(values: pd.Series) -> bool:
    if values.dtype.kind not in "iuf" or values.hasnans:
        return False
    return bool(
        values.min() >= 0 and values.max() < 2**63 and (values.dtype.kind != "f" or not (values % 1).any())
    )


def _names(values: pd.Series, index: Any) -> Any:
    names = values.to_numpy(dtype=object, copy=True)
    unnamed = np.flatnonzero(values.isna())
    names[unnamed] = (unnamed if index is None else index[unnamed]).astype(str)
    return names
