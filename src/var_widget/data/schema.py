"""Put a table, binary or raw, through a set's cuts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, FloatArray, IntArray
from var_widget.data.categories import Categories, is_blank, is_number
from var_widget.data.cuts import OPERATORS, Comparison, Cut
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes, as_numbers, as_text, one_or_many
from var_widget.names import check_columns, no_column


@dataclass(frozen=True, eq=False)
class Schema:
    """The cuts that a set's trees can test, and how to read data for them."""

    cuts: tuple[Cut, ...]
    missing: MissingCodes = field(default_factory=MissingCodes)
    inputs: tuple[str, ...] = ()  # the raw table's columns in order, where known
    codes_fail: bool = True  # False for trees that were trained to read missing codes as numbers

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cut.feature for cut in self.cuts))

    @cached_property
    def feature_of_cut(self) -> IntArray:
        return pd.Index(self.features).get_indexer(pd.Index([cut.feature for cut in self.cuts]))

    @property
    def layouts(self) -> list[tuple[str, ...]]:
        """The names that an array's columns can have, by position."""
        return [names for names in (self.inputs, tuple(cut.name for cut in self.cuts)) if names]

    def grouped(self, features: Mapping[str, Iterable[str]] | None) -> "Schema":
        """With these columns, binary or raw, as parts of these features."""
        if features is None:
            return self
        known = dict.fromkeys([*(name for cut in self.cuts for name in (cut.name, cut.column)), *self.inputs])
        owner = dict[str, str]()
        for feature, columns in read_grouping(features).items():
            for name in columns:
                check_columns([name], known, "features=")
                if owner.setdefault(name, str(feature)) != str(feature):
                    raise ValueError(f"In features=: {name!r} is in both {owner[name]!r} and {feature!r}.")
        cuts = (replace(c, feature=owner.get(c.name, owner.get(c.column, c.feature))) for c in self.cuts)
        return replace(self, cuts=tuple(cuts))

    def passing_missing(self) -> "Schema":
        """With a missing value passing every test."""
        return replace(self, cuts=tuple(cut.sending_missing(True) for cut in self.cuts))

    def with_categories(self, train: Rows | None) -> "Schema":
        """With the categories that binary columns name, and their shares of the training rows."""
        named: dict[str, dict[Cut, str]] = {}
        for cut in self.cuts:
            (sign, value), *_ = cut.comparisons
            if sign in ("==", "!=") and cut.name != cut.column:
                named.setdefault(cut.column, {})[cut] = as_text(value)
        told = {}
        for texts in named.values():
            shares = {}
            for cut, text in texts.items():
                if train is not None and cut.name in train.table.columns:
                    passes = float(_Values(cut.name, self, train).spelling(cut)[0].mean())
                    shares[text] = passes if cut.comparisons[0][0] == "==" else 1 - passes
            spellings, unlisted = tuple(dict.fromkeys(texts.values())), max(0.0, 1 - sum(shares.values()))
            for cut, text in texts.items():
                told[cut] = replace(cut, spellings=spellings, share=shares.get(text), unlisted=unlisted)
        return replace(self, cuts=tuple(told.get(cut, cut) for cut in self.cuts))

    def column_for(self, cut: Cut, rows: Rows) -> str:
        """The column of the rows that answers this cut: its binary column, or else its raw one."""
        names = rows.table.columns
        if cut.name in names and cut.name not in self.inputs:
            return cut.name
        if cut.column in names:
            return cut.column
        # Name the kind of column that this table seems to have.
        binary = cut.name == cut.column or any(
            each.name in names for each in self.cuts if each.name != each.column
        )
        wanted, needed_by = (cut.name, "the set") if binary else (cut.column, repr(cut.name))
        taken = {name for each in self.cuts for name in (each.name, each.column)}
        raise ValueError(no_column(rows.what, wanted, needed_by, set(names) - taken))

    def numbers(self, cut: Cut, rows: Rows) -> FloatArray:
        """The raw column of a threshold, with NaN for the values that count as missing."""
        values = _Values(cut.column, self, rows)
        present = values.passing(replace(cut, comparisons=((">=", -np.inf),)))
        return values.numbers if present.all() else np.where(present, values.numbers, np.nan)

    def outcomes(self, rows: Rows) -> Iterator[tuple[BoolArray, BoolArray]]:
        """For each cut: the rows that pass it, and the rows that miss its value."""
        columns: dict[str, _Values] = {}
        for cut in self.cuts:
            if cut.feature in rows.hidden:
                yield np.full(len(rows), cut.missing_passes), np.ones(len(rows), bool)
                continue
            name = self.column_for(cut, rows)
            if name == cut.name:
                yes, lacks = _Values(name, self, rows).spelling(cut)
                yield yes | lacks if cut.missing_passes else yes, lacks
                continue
            if name not in columns:
                columns[name] = _Values(name, self, rows)
            values = columns[name]
            meets = values.passing(cut)
            yield meets | ~values.present if cut.missing_passes else meets, values.missing


def read_grouping(features: Any) -> dict[str, list[str]]:
    """A `features=` argument: the columns of each feature that it names."""
    if not isinstance(features, Mapping | None):
        raise TypeError("features= must map each feature to its binary columns: {'race': ['r1', 'r2']}.")
    return {str(name): list(map(str, one_or_many(columns))) for name, columns in (features or {}).items()}


def joined_schema(schemas: Sequence[Schema]) -> Schema:
    """All their cuts and inputs, with missing values read as the first reads them."""
    cuts = dict.fromkeys(cut for schema in schemas for cut in schema.cuts)
    inputs = dict.fromkeys(name for schema in schemas for name in schema.inputs)
    return replace(schemas[0], cuts=tuple(cuts), inputs=tuple(inputs))


def common_schema(schemas: Sequence[Schema | None]) -> Schema | None:
    """One that can stand for them all, if there is none missing and they read missing values alike."""
    known = [schema for schema in schemas if schema is not None]
    if len(known) < len(schemas):
        return None
    first = known[0]
    has_codes = bool(first.missing.everywhere or first.missing.by_column)
    alike = (
        each.missing == first.missing and (each.codes_fail == first.codes_fail or not has_codes)
        for each in known
    )
    return joined_schema(known) if all(alike) else None


@dataclass
class _Values:
    """One column, converted no more than its cuts need."""

    name: str
    schema: Schema
    rows: Rows

    @cached_property
    def values(self) -> pd.Series:
        return self.rows.table[self.name]

    @cached_property
    def empty(self) -> BoolArray:
        """NaN, None, and blank text unless a cut asks for it."""
        empty = self.values.isna().to_numpy(dtype=bool)
        if pd.api.types.is_numeric_dtype(self.values):
            return empty
        asked = {value for cut in self.schema.cuts if cut.column == self.name for _, value in cut.comparisons}
        codes, distinct = self.distinct
        blank = np.array([is_blank(value) and value not in asked for value in distinct], bool)
        return empty | blank[codes] if blank.any() else empty

    @cached_property
    def missing(self) -> BoolArray:
        has_codes = self.schema.missing.of(self.name)
        return self.empty | self.schema.missing.mask(self.values) if has_codes else self.empty

    @cached_property
    def present(self) -> BoolArray:
        return ~(self.missing if self.schema.codes_fail else self.empty)

    @cached_property
    def numbers(self) -> FloatArray:
        return as_numbers(self.values)

    @cached_property
    def distinct(self) -> tuple[IntArray, list[Any]]:
        codes, distinct = pd.factorize(self.values, use_na_sentinel=False)
        return codes, distinct.tolist()

    @cached_property
    def categories(self) -> Categories:
        codes, distinct = self.distinct
        counts = np.bincount(codes if self.present.all() else codes[self.present], minlength=len(distinct))
        return Categories(
            f"Column {self.name!r} of the {self.rows.what}", distinct, counts, bool(self.empty.any())
        )

    def passing(self, cut: Cut) -> BoolArray:
        passes = self.present
        for comparison in cut.comparisons:
            passes = passes & self._meets(comparison, cut)
        return passes

    def spelling(self, cut: Cut) -> tuple[BoolArray, BoolArray]:
        """Read the cut's own binary column, in which a missing code never hides a no or a yes."""
        no, yes = (self._equals(level) for level in cut.levels)
        other = ~(no | yes)
        if other.any():
            spelt = " or ".join(repr(level) for level in cut.levels if level is not None)
            self._refuse(other & ~self.missing, f"it is a binary column, so its values must be {spelt}")
        return yes, other

    def _equals(self, value: Any) -> BoolArray:
        if isinstance(value, int | float):
            if self.values.dtype.kind in "biu" and not self.values.hasnans:
                return self.values.to_numpy() == value
            return self.numbers == value
        codes, distinct = self.distinct
        texts = map(as_text, distinct)
        return np.array([value is not None and text == as_text(value) for text in texts], bool)[codes]

    def _meets(self, comparison: Comparison, cut: Cut) -> BoolArray:
        sign, value = comparison
        if sign in ("==", "!="):
            return self._is_category(value, cut) == (sign == "==")
        if not pd.api.types.is_numeric_dtype(self.values):
            self._refuse(np.isnan(self.numbers) & ~self.missing, f"{cut.name!r} needs numbers")
        return OPERATORS[sign](self.numbers, value)

    def _is_category(self, value: float | str, cut: Cut) -> BoolArray:
        if not isinstance(value, str):
            if pd.api.types.is_numeric_dtype(self.values):
                return self._equals(value)
            matched = as_numbers(pd.Series(self.categories.values, dtype=object)) == value
        else:
            if self.values.dtype.kind in "iuf" and not any(map(is_number, (value, *cut.spellings))):
                self._refuse(self.present, f"{cut.name!r} needs text")
            matched = self.categories.equal_to(value, cut)
        self.categories.refuse_lookalikes(as_text(value), cut, matched)
        if not self.rows.part:
            self.categories.refuse_replacements(as_text(value), cut, matched)
        return matched[self.distinct[0]]

    def _refuse(self, bad: BoolArray, reason: str) -> None:
        if bad.any():
            value = self.values[bad].iloc[:1].tolist()[0]
            raise ValueError(
                f"Column {self.name!r} of the {self.rows.what} holds {value!r}, but {reason}. "
                "If that value means missing, list it in missing_values=."
            )
