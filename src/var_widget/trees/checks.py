"""Cuts as exported code must carry them out, in any language and for any kind of model."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from var_widget.data.categories import as_parsed
from var_widget.data.cuts import OPERATORS, Cut
from var_widget.data.schema import Schema
from var_widget.data.tables import as_text, float32_lookalikes, plain, with_float32

Label = bool | int | float | str


@dataclass(frozen=True)
class Category:
    """A value to look for. A cell has it if it holds this text, this number or this boolean."""

    text: str | None = None
    number: float | None = None
    truth: bool | None = None


@dataclass(frozen=True)
class Check:
    """A test of one column. A blank, NaN or a missing code fails it, unless `missing_passes`."""

    column: str
    number_codes: tuple[float, ...]
    text_codes: tuple[str, ...]
    texts: tuple[str, ...]  # all the text that the column is known to hold
    missing_passes: bool

    @property
    def float32_codes(self) -> tuple[float, ...]:
        """Numbers that are missing too, but only in a float32 column."""
        return float32_lookalikes(self.number_codes)


@dataclass(frozen=True)
class NumberCheck(Check):
    """A number passes if it meets all the comparisons. Text that is no number is an error."""

    comparisons: tuple[tuple[str, float], ...]

    @property
    def passing_codes(self) -> list[float]:
        """The codes that the comparisons alone would let through."""
        tests = [(OPERATORS[sign], value) for sign, value in self.comparisons]
        return [code for code in self.number_codes if all(meets(code, value) for meets, value in tests)]


@dataclass(frozen=True)
class CategoryCheck(Check):
    """A value passes if it has each of the wanted categories, and none of the unwanted."""

    wanted: tuple[Category, ...]
    unwanted: tuple[Category, ...]


@dataclass(frozen=True)
class BinaryCheck(Check):
    """A cut's own column. Any value but its yes, its no or a missing one is an error."""

    yes: Category
    no: Category


def checks(schema: Schema, columns: Iterable[Any] | None) -> list[Check]:
    """One for each cut. A cut reads its raw column, or its binary one if that is among `columns`."""
    if isinstance(columns, str):
        raise TypeError(f"columns= takes a list of names. For a kind of SQL, pass dialect={columns!r}.")
    binary = set() if columns is None else set(map(str, columns)) - set(schema.inputs)
    return [_check(cut, schema, cut.name == cut.column or cut.name in binary) for cut in schema.cuts]


def _check(cut: Cut, schema: Schema, binary: bool) -> Check:
    column = cut.name if binary else cut.column
    codes = [as_text(code) for code in schema.missing.of(column) if binary or schema.codes_fail]
    numbers = with_float32(number for code in codes if (number := as_number(code)) is not None)
    texts = tuple(code for code in codes if as_number(code) is None)
    values = cut.levels if binary else [value for _, value in cut.comparisons]
    known = (*texts, *cut.spellings, *(value for value in values if isinstance(value, str)))
    shared = column, numbers, texts, known, cut.missing_passes
    if binary:
        no, yes = (_category(level, cut) for level in cut.levels)
        return BinaryCheck(*shared, yes, no)
    if any(sign[0] in "<>" for sign, _ in cut.comparisons):
        return NumberCheck(*shared, tuple((sign, float(x)) for sign, x in cut.comparisons))
    wanted, unwanted = (
        tuple(_category(value, cut) for sign, value in cut.comparisons if sign == each)
        for each in ("==", "!=")
    )
    return CategoryCheck(*shared, wanted, unwanted)


def _category(value: Any, cut: Cut) -> Category:
    if value is None:
        return Category()
    if isinstance(value, int | float):
        return Category(number=float(value), truth=bool(value) if value in (0, 1) else None)
    text = as_text(value)
    parsed = as_parsed(text)
    if any(other != text and as_parsed(other) == parsed for other in cut.spellings):
        return Category(text)  # only their text tells "01" from "1"
    if parsed in ("True", "False"):
        return Category(text, truth=parsed == "True")
    number = as_number(parsed)
    # Longer runs of digits, such as account numbers, would round to the same float as their neighbours.
    exact = number is not None and abs(number) < 2**53
    return Category(text, number) if exact else Category(text)


def as_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) or "_" in text else number


def literal(value: Any) -> Label:
    """A value as one that every format can spell. Anything else, such as a date, becomes its text."""
    simple: Any = None if isinstance(value, np.datetime64 | np.timedelta64) else plain(value)
    if type(simple) in (bool, int, str) or (type(simple) is float and math.isfinite(simple)):
        return simple
    return str(value)
