"""What kind of feature each raw column is, and the tests that can be made of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.data.categories import is_blank, loosely, with_training_counts
from var_widget.data.cuts import Cut
from var_widget.data.tables import MissingCodes, as_numbers, as_text
from var_widget.fitting.identifiers import is_hashable
from var_widget.names import listing

MOST_CATEGORIES = 30
_CONSTANT = "It has one value in every training row."
_TIMES = ("datetime64", "datetime", "date", "time", "timedelta64", "timedelta", "period")


@dataclass(frozen=True, eq=False)
class Feature:
    """One column of the training rows."""

    name: str
    kind: str  # "number", "yes/no", "text" or "other"
    values: Array = field(repr=False)  # floats with NaN for missing; for text, str or None
    left_out: str = ""  # why no test of it is guessed
    remark: str = ""

    @cached_property
    def distinct(self) -> FloatArray:
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def lacks(self) -> BoolArray:
        return pd.isna(self.values)

    @cached_property
    def frequencies(self) -> pd.Series:
        """Of each text, commonest first."""
        return pd.Series(self.values).value_counts().sort_index().sort_values(ascending=False, kind="stable")

    @property
    def categories(self) -> list[str]:
        # With two texts and none missing, one test is the other's opposite.
        either = len(self.frequencies) == 2 and self.frequencies.sum() == len(self.values)
        return [min(self.frequencies.index)] if either else list(self.frequencies.index[:MOST_CATEGORIES])

    def encoded(self, rows: Any) -> list[Array]:
        """Columns to boost on. Numbers become ranks, with missing above all."""
        values = self.values[rows]
        if self.kind == "text":
            return [values == text for text in self.categories]
        return [values == 1 if self.kind == "yes/no" else np.searchsorted(self.distinct, values)]

    def cut_at(self, column: int, threshold: float) -> Cut:
        """The test for a split of one of the `encoded` columns."""
        if self.kind == "text":
            return self.cut(self.categories[column])
        if self.kind == "yes/no":
            return self.cut(True)
        low, *high = self.distinct[int(threshold) :][:2].tolist()
        return self.cut(_between(low, high[0]) if high else np.inf)

    def cut(self, value: Any) -> Cut:
        """The test `<= value` of a number, or `== value` of a text."""
        name = self.name
        if self.kind == "other":
            raise ValueError(f"In thresholds=: {name!r} cannot be tested. {self.left_out}")
        if self.kind == "text":
            text = as_text(value)
            if text not in self.frequencies.index:
                known = listing(self.frequencies.index)
                raise ValueError(f"In thresholds=: no training row has {name!r} == {text!r}. It has {known}.")
            cut = Cut(f'{name} == "{text}"', name, name, (("==", text),))
            return with_training_counts(cut, self.frequencies, bool(self.lacks.any()))
        if self.kind == "yes/no" and value in (True, 0.5):
            return Cut(name, name, name, (("==", 1.0),))
        if not isinstance(value, Real) or np.isnan(float(value)):
            raise ValueError(f"In thresholds=: {name!r} holds numbers, so {value!r} is no threshold for it.")
        shown = "is present" if value == np.inf else f"<= {as_text(value)}"
        return Cut(f"{name} {shown}", name, name, (("<=", float(value)),))


def _between(low: float, high: float) -> float:
    """The midpoint, with no more digits than it needs."""
    middle = low / 2 + high / 2
    for digits in range(1, 18):
        short = float(f"{middle:.{digits}g}")
        if low <= short < high and abs(short - middle) <= (high - low) / 20:
            return short
    return low  # an end is infinite, or no number lies between them


def read_feature(
    column: pd.Series, codes: MissingCodes, others: Iterable[pd.Series], *, strict: bool
) -> Feature:
    """`others` is the same column in the test rows: it is read as yes/no only if they can be too.

    With `strict`, a few words among many numbers are refused rather than read as text.
    """
    name = str(column.name)
    held = pd.api.types.infer_dtype(column.dropna().astype(object) if column.dtype.kind == "O" else column)
    if held in _TIMES:
        return _other(column, "Dates and times are not tested. Derive a number, such as a year or an age.")
    if held == "complex" or not is_hashable(column):
        return _other(column, "Its values are neither real numbers nor text.")
    missing = codes.mask(column)
    if not pd.api.types.is_numeric_dtype(column):
        missing = missing | column.isin(list(filter(is_blank, column.unique()))).to_numpy(dtype=bool)
    values, numbers = column.where(~missing), None
    unordered = isinstance(column.dtype, pd.CategoricalDtype) and not column.dtype.ordered
    if held == "boolean" or not unordered:
        numbers = _numbers(values, strict and not isinstance(column.dtype, pd.CategoricalDtype))
    if numbers is None:
        ids, distinct = pd.factorize(values)
        return _text(name, np.array([*map(as_text, distinct), None], object)[ids])

    plain = Feature(name, "number", numbers)
    if len(plain.distinct) + missing.any() < 2:
        return Feature(name, "number", numbers, "It is missing in every row." if missing.all() else _CONSTANT)
    hides = any(code in (0, 1, "0", "1") for code in codes.of(name))
    seen = [_numbers(each.where(~codes.mask(each)), strict=False) for each in others]
    binary = (each is not None and np.isin(each[~np.isnan(each)], (0, 1)).all() for each in (numbers, *seen))
    if 1 in plain.distinct and not hides and all(binary):
        return Feature(name, "yes/no", numbers)
    remarks = ["Read as numbers."] * (held == "string")
    remarks += ["Infinities count as the most extreme numbers."] * bool(np.isinf(plain.distinct).any())
    return Feature(name, "number", numbers, remark=" ".join(remarks))


def _other(column: pd.Series, reason: str) -> Feature:
    return Feature(str(column.name), "other", column.to_numpy(), reason)


def _numbers(values: pd.Series, strict: bool) -> FloatArray | None:
    numbers = as_numbers(values)
    if pd.api.types.is_numeric_dtype(values):
        return numbers
    words = values[np.isnan(numbers)].dropna().unique().tolist()
    if strict and 0 < len(words) <= 3 and len(np.unique(numbers)) > MOST_CATEGORIES:
        raise ValueError(
            f"Column {values.name!r} holds numbers, and also {listing(words)}. If that means missing, "
            "list it in missing_values=. To test the column as text, use .astype('category')."
        )
    return None if words else numbers


def _text(name: str, texts: Array) -> Feature:
    plain = Feature(name, "text", texts)
    counts = plain.frequencies
    if len(counts) + (counts.sum() < len(texts)) < 2:
        return Feature(name, "text", texts, _CONSTANT)
    if len(counts) <= MOST_CATEGORIES:
        return plain
    remark = f"Only the {MOST_CATEGORIES} commonest of its {len(counts):,} values were tried."
    return Feature(name, "text", texts, remark=remark)


def spelling_notes(features: Iterable[Feature], classes: Array) -> Iterator[str]:
    """A note for y, and for each column, whose training rows seem to spell one value in several ways."""
    columns = [("y", "labels", [each for each in classes.tolist() if isinstance(each, str)])]
    columns += [
        (f"Column {each.name!r}", "categories", list(each.frequencies.index))
        for each in features
        if each.kind == "text"
    ]
    for where, noun, values in columns:
        alike: dict[str, list[str]] = {}
        for text in values:
            alike.setdefault(loosely(text), []).append(text)
        if mixed := next((texts for texts in alike.values() if len(texts) > 1), None):
            yield (
                f"{where} holds {listing(mixed, 4)}, which count as different {noun}. "
                "If they are one, spell them alike and fit again."
            )
