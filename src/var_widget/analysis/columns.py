"""A set's columns: the plain data that defines each, and their values, computed on first use."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.data.tables import as_text

Better = Literal["higher", "lower"] | None

RESERVED_BYTES_A_MODEL = 32  # of the cache's budget, so that the columns of one view always fit


@dataclass(frozen=True)
class ColumnInfo:
    """What a column means.

    Attributes
    ----------
    name, group, description : str
        `group` is the heading that the widget lists it under.
    better : {"higher", "lower", None}
    categories : tuple of str or None
        The values of a text column.
    rows : int or None
        For an accuracy, the number of equally weighted rows that would measure it as precisely.
    """

    name: str
    group: str
    description: str
    better: Better = None
    categories: tuple[str, ...] | None = None
    rows: int | None = None


class ColumnSpec(ABC):
    """Defines a column. Each kind is a frozen dataclass of plain data, from which its name follows."""

    @property
    @abstractmethod
    def info(self) -> ColumnInfo: ...

    @abstractmethod
    def compute(self, family: Family) -> Array:
        """A value for each of the family's models. Text is a position in the info's categories."""

    def compute_few(self, family: Family, positions: IntArray, few: Family) -> Array | None:
        """For `few`, the models at these ascending positions. None if that takes the whole column."""
        return None if self.depends_on_others else self.compute(few)

    @property
    def origin(self) -> Hashable:
        """A column may replace only one of the same origin, so that no name changes its meaning unseen."""
        return type(self)

    @property
    def data(self) -> str | None:
        """The name of the dataset that it is about, if it is about one."""
        return None

    @property
    def grouping(self) -> str | None:
        """The name of the grouping that it is about, if it is about one."""
        return None

    @property
    def depends_on_others(self) -> bool:
        """Whether a model's value depends on which other models are held."""
        return False

    @property
    def follows_threshold(self) -> bool:
        return True


@dataclass(frozen=True, eq=False)
class Given(ColumnSpec):
    """Values that came with the source, or from the user."""

    about: ColumnInfo
    values: Array
    by_user: bool

    @property
    def info(self) -> ColumnInfo:
        return self.about

    @property
    def origin(self) -> Hashable:
        return Given, self.by_user

    def compute(self, family: Family | None) -> Array:
        return _finished(self.values)


@dataclass(frozen=True)
class Retired(ColumnSpec):
    """In place of a column whose rows are gone, for any plot that still shows it."""

    was: ColumnInfo

    @property
    def info(self) -> ColumnInfo:
        return replace(self.was, description="The rows that this column was about no longer exist", rows=None)

    def compute(self, family: Family) -> Array:
        return np.full(len(family), np.nan)


def given_column(
    name: str, values: pd.Series, group: str, description: str, better: Better = None, by_user: bool = False
) -> Given:
    """A column of numbers or text."""
    values, categories = values.infer_objects(), None
    if (
        values.dtype.kind in "biu"
        and not values.hasnans
        and max(-float(values.min()), float(values.max())) < 2**31
    ):
        numbers = values.to_numpy(dtype=np.int32, copy=True)
    elif values.dtype.kind in "biuf" or values.isna().all():
        numbers = values.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    else:
        codes, distinct = _factorized(values)
        spelt = distinct if distinct.inferred_type == "string" else [as_text(each) for each in distinct]
        merged, texts = pd.factorize(pd.Series(spelt, dtype="string"), sort=True)
        numbers, categories = np.append(merged, np.nan)[codes], tuple(texts.to_numpy())
    return Given(ColumnInfo(name, group, description, better, categories), numbers, by_user)


def _factorized(values: pd.Series) -> tuple[Array, pd.Index]:
    """A categorical has its codes already, if each of its categories occurs."""
    if values.dtype == "category":
        codes, categories = values.cat.codes.to_numpy(), values.cat.categories
        if np.isin(np.arange(len(categories)), codes[:100_000]).all():
            return codes, categories
    return pd.factorize(values, size_hint=1 << 10)


class ColumnValues:
    """Computes columns for the models held, at any threshold, and keeps them while the cache has room."""

    def __init__(self, size: int) -> None:
        self._cache = Cache(reserve=RESERVED_BYTES_A_MODEL * size)

    def of(self, spec: ColumnSpec, family: Family | None) -> Array:
        if isinstance(spec, Given):
            return spec.compute(family)
        assert family is not None
        return self._cache.get(_key(spec, family), lambda: _finished(spec.compute(family)))

    def has(self, spec: ColumnSpec, family: Family | None) -> bool:
        """Whether the column's values are at hand."""
        return family is None or isinstance(spec, Given) or _key(spec, family) in self._cache

    def at(self, specs: Iterable[ColumnSpec], family: Family | None, positions: IntArray) -> Sequence[Array]:
        """Columns at some positions. For few of many models, only those are scored."""
        if family is None or not family.are_few(len(positions)):
            return [self.of(spec, family)[positions] for spec in specs]
        distinct, which = np.unique(positions, return_inverse=True)
        few = family.take(distinct)

        def values(spec: ColumnSpec) -> Array:
            own = None if self.has(spec, family) else spec.compute_few(family, distinct, few)
            return self.of(spec, family)[positions] if own is None else _finished(own)[which]

        return [values(spec) for spec in specs]


def _key(spec: ColumnSpec, family: Family) -> Hashable:
    return spec, family.threshold if spec.follows_threshold else None


class UnknownColumn(KeyError, ValueError):
    """A lookup that failed, whose message reads as a sentence."""

    def __str__(self) -> str:
        return str(self.args[0])


def _finished(values: Array) -> Array:
    """Read-only, and in a type that users' arithmetic will not overflow."""
    values = values.astype(np.float64 if values.dtype.kind == "f" else np.int32, copy=False)
    values.flags.writeable = False
    return values
