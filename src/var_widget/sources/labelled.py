"""Features and labels from a file of observations, with names and codes as a person types them."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from var_widget.data.tables import MissingCodes, as_table, as_text
from var_widget.names import listing, unknown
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


def label_spelt_as(typed: str, y: pd.Series) -> Any:
    labels = {as_text(label): label for label in y.drop_duplicates().tolist()}
    return labels[spelt_as("label", typed, labels)]


def missing_codes(typed: Iterable[str]) -> list[float | str]:
    """The numbers and words in texts such as "-9, not known" and "-8 -9"."""
    codes: list[float | str] = []
    for part in (part for text in typed for part in re.split("[,;]", text)):
        words = [_code(word) for word in part.split()]
        codes += words if all(isinstance(word, float) for word in words) else [part.strip()]
    return codes


def _code(typed: str) -> float | str:
    try:
        return float(typed.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return typed


def raw_data(target: str, codes: Iterable[float | str], excluded: Iterable[str]) -> RawData:
    return RawData(target, tuple(code.lower() for code in codes if isinstance(code, str)), tuple(excluded))


def features_and_labels(
    read: pd.DataFrame, filename: str, target: str, codes: list[float | str]
) -> tuple[pd.DataFrame, pd.Series]:
    table = as_table(read, f"file {filename}")
    try:
        y = table.pop(spelt_as("column", target, table.columns))
        y = y.astype(y.cat.categories.dtype) if y.dtype == "category" and not y.hasnans else y
        _check_labels(y, MissingCodes.read(codes))
    except ValueError as error:
        raise ValueError(f"In {filename}: {error}") from error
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
