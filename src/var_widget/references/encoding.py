"""Any table as the matrix of numbers that scikit-learn's models take."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, FloatArray, finite_range
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes, as_numbers, as_text
from var_widget.fitting.features import MOST_CATEGORIES, read_feature
from var_widget.names import no_column


@dataclass(frozen=True)
class Input:
    """One raw column: text with these commonest categories, or numbers within these ends."""

    name: str
    categories: tuple[str, ...] = ()
    ends: tuple[float, float] = (0.0, 0.0)

    def encoded(self, values: pd.Series) -> FloatArray:
        """Numbers from 0 to 1, or the place of a category. The other categories share the last place."""
        if not self.categories:
            low, high = self.ends  # halved below, so that their distance cannot overflow
            return (as_numbers(values).clip(low, high) / 2 - low / 2) / (high / 2 - low / 2 or 1.0)
        codes, distinct = pd.factorize(values)
        place = {text: at for at, text in enumerate(self.categories)}
        return np.array([*(place.get(as_text(each), len(place)) for each in distinct), np.nan])[codes]


@dataclass(frozen=True)
class RawColumns:
    inputs: tuple[Input, ...]
    missing: MissingCodes

    @classmethod
    def of(cls, train: Rows, names: Iterable[str], missing: MissingCodes) -> "RawColumns":
        """Those of the named columns that hold numbers or text, and that vary."""
        inputs = []
        for name in names:
            feature = read_feature(train.table[name], missing, (), strict=False)
            if feature.left_out:
                continue
            if feature.kind == "text":
                inputs.append(Input(name, tuple(feature.frequencies.index[:MOST_CATEGORIES])))
            else:
                inputs.append(Input(name, ends=finite_range(feature.values) or (0.0, 1.0)))
        return cls(tuple(inputs), missing)

    @property
    def features(self) -> list[str]:
        return [each.name for each in self.inputs]

    @property
    def is_text(self) -> list[bool]:
        return [bool(each.categories) for each in self.inputs]

    def columns(self, rows: Rows) -> Iterator[FloatArray]:
        for each in self.inputs:
            if each.name not in rows.table.columns:
                others = set(rows.table.columns).difference(self.features)
                raise ValueError(no_column(rows.what, each.name, "a reference", others))
            values = rows.table[each.name]
            absent = self.missing.mask(values) | (each.name in rows.hidden)
            yield np.where(absent, np.nan, each.encoded(values))


@dataclass(frozen=True)
class CutColumns:
    """The answers to a set's own tests, which both binary and raw rows give."""

    schema: Schema

    @property
    def features(self) -> list[str]:
        return [cut.feature for cut in self.schema.cuts]

    @property
    def is_text(self) -> list[bool]:
        return [False] * len(self.schema.cuts)

    def columns(self, rows: Rows) -> Iterator[FloatArray]:
        return (passes.astype(np.float64) for passes, _ in self.schema.outcomes(rows))


Encoding = RawColumns | CutColumns


def matrix(encoding: Encoding, rows: Rows) -> FloatArray:
    """[row, input], with NaN for a missing value."""
    found = np.empty((len(rows), len(encoding.features)), order="F")
    for at, values in enumerate(encoding.columns(rows)):
        found[:, at] = values
    return found


def gaps(encoding: Encoding, rows: Rows) -> Iterator[BoolArray]:
    """For each input, the rows that miss it."""
    if isinstance(encoding, CutColumns):
        return (absent for _, absent in encoding.schema.outcomes(rows))
    return map(np.isnan, encoding.columns(rows))
