"""From the command's files to a Rashomon set."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from var_widget.app.options import FILE, FIT, HOLD, given
from var_widget.data.tables import MissingCodes, as_table, as_text
from var_widget.names import listing, unknown
from var_widget.rashomon import RashomonSet
from var_widget.sources.cells import NOT_AVAILABLE
from var_widget.sources.sheet import RawData, same_name


def spelt_as(kind: str, typed: str, known: Iterable[str]) -> str:
    """The one known name that the user means, in whatever letter case they typed it."""
    known = list(known)
    alike = [typed] if typed in known else [name for name in known if same_name(name, typed)]
    if len(alike) > 1:
        raise ValueError(f"The {kind} {typed!r} could be any of {listing(alike)}. Type it as it is written.")
    if not alike:
        raise ValueError(unknown(kind, typed, known))
    return alike[0]


def read_set(options: Namespace) -> RashomonSet:
    """Read or fit the set, and print what was made of the file."""
    if options.target is not None:
        return _fit(options)
    rs = RashomonSet(options.file, **given(options, HOLD, FILE))
    _note(rs.notes)
    print(f"Read {rs.summary}, one a row. If the rows are data to fit trees to, add --target COLUMN.")
    return rs


def _fit(options: Namespace) -> RashomonSet:
    codes = [_code(each) for typed in options.missing_values or () for each in typed.split(",")]
    words = tuple(code.lower() for code in codes if isinstance(code, str))
    raw = RawData(options.target, words, tuple(options.exclude or ()))
    X, y = _rows(options.file, options.sheet, raw, codes)
    keywords: dict[str, Any] = given(options, FIT, HOLD) | {"missing_values": codes or None}
    if options.test is not None:
        # Labels such as 1.10 must be read alike in both files, even if only one shows them to be labels.
        text = tuple(str(name) for name, values in (*X.items(), (y.name, y)) if values.dtype.kind == "O")
        keywords["test"] = _rows(options.test, options.test_sheet, replace(raw, text=text), codes)
    for keyword, names in given(options, ["exclude", "groups"]).items():
        keywords[keyword] = [spelt_as("feature", name, X.columns) for name in names]
    if options.positive is not None:
        labels = {as_text(label): label for label in y.drop_duplicates().tolist()}
        keywords["positive"] = labels[spelt_as("label", options.positive, labels)]
    rs = RashomonSet.fit(X, y, **keywords)
    counts = sorted((as_text(label), count) for label, count in y.value_counts().items())
    print(f"Labels in {y.name!r}:", ", ".join(f"{label} ({count:,} rows)" for label, count in counts))
    print(rs.report, end="\n\n")
    return rs


def _rows(path: Path, sheet: str | None, raw: RawData, codes: list[Any]) -> tuple[pd.DataFrame, pd.Series]:
    from var_widget.sources.files import read_path  # needs pyarrow, which not every platform has

    read = read_path(path.expanduser(), raw, sheet)
    _note(read.attrs["reading_notes"])
    table = as_table(read, f"file {path.name}")
    try:
        y = table.pop(spelt_as("column", raw.target, table.columns))
        y = y.astype(y.cat.categories.dtype) if y.dtype == "category" and not y.hasnans else y
        _check_labels(y, MissingCodes.read(codes))
    except ValueError as error:
        raise ValueError(f"In {path.name}: {error}") from error
    return table, y


def _check_labels(y: pd.Series, codes: MissingCodes) -> None:
    if (missing := codes.mask(y)).any():
        raise ValueError(
            f"Column {y.name!r} has no label in {missing.sum():,} of {len(y):,} rows, first in row "
            f"{missing.argmax() + 1:,} of the data. Fill them in, or delete those rows."
        )
    labels = y.drop_duplicates().map(as_text).astype(str)
    if len(unknowns := labels[labels.str.lower().isin(NOT_AVAILABLE)]):
        raise ValueError(
            f"Column {y.name!r} has {unknowns.iloc[0]!r}, first in row {unknowns.index[0] + 1:,} of the "
            "data. If that means no label, delete those rows. If it is a class, give it another name."
        )
    if len(alike := labels[labels.str.casefold().duplicated(keep=False)]):
        raise ValueError(f"Column {y.name!r} has the labels {listing(alike)}. Spell each class one way.")


def _code(typed: str) -> float | str:
    try:
        return float(typed)
    except ValueError:
        return typed.strip()


def _note(notes: Iterable[str]) -> None:
    for note in notes:
        print("Note:", note, file=sys.stderr)
