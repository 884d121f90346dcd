"""The models that a set holds, as a table: one row a model, with columns computed on first use."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis import missing, votes
from var_widget.analysis.catalog import feature_columns, standard_columns
from var_widget.analysis.columns import Column, ColumnInfo, Columns, given_column
from var_widget.analysis.known import default_view, describe
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, BoolArray, IntArray
from var_widget.data.family import Family
from var_widget.data.labels import positive_class
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes, as_vector, numbers_or_text, plain
from var_widget.held import Held, UnknownModel
from var_widget.names import check_name, counted
from var_widget.sources.source import Source, needs_models
from var_widget.trees.tree import Tree


class ModelTable:
    """The part of `RashomonSet` that keeps its models, rows and columns."""

    def __init__(
        self, read: Source, ranks: IntArray | None, sampled: bool, missing_codes: MissingCodes, positive: Any
    ) -> None:
        held = slice(None) if ranks is None else ranks
        self.total, self.train, self.test = read.total, read.train, read.test
        self.notes, self.report, self.missing_codes = read.notes, read.report, missing_codes
        self.family = read.family if read.family is None or ranks is None else read.family.take(ranks)
        self.names = None if read.names is None else read.names[held]
        self.positive: int | None = None
        if self.family is not None or positive is not None:
            classes = self.require_family("positive=").classes
            self.positive = positive_class(classes, positive, self.train or self.test)
        self._sampled = sampled
        size = read.total if ranks is None else len(ranks)
        self._held = Held(size, ranks if read.index is None else read.index[held])
        self._watchers: list[weakref.WeakMethod[Callable[[list[str]], None]]] = []

        columns = [
            given_column(name, values.iloc[held], *describe(name, list(read.columns)))
            for name, values in read.columns.items()
        ]
        if self.family is not None:
            columns += standard_columns(
                self.family, self.train, self.test, self.positive, self.positive_label
            )
        if self.family is not None and self.splits:
            columns += votes.disagreement_columns(self.family, tuple(self.splits.values()))
            columns += missing.pattern_columns(self.family, self.scorer(), self.split)
        self._columns = Columns(self.family, size, columns)

    def __len__(self) -> int:
        return self._held.size

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_watchers": []}

    def __getitem__(self, index: int) -> Any:
        """The source's model with this index, whether or not it is held."""
        family = self.require_family("rs[i]")
        model = family.model(self.rank(index))
        return model.worded_for(self.splits.values()) if isinstance(model, Tree) else model

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in self.index)

    def __contains__(self, index: object) -> bool:
        """Whether the model with this index is held."""
        with suppress(UnknownModel):
            return isinstance(index, int | np.integer) and len(self.positions(int(index))) == 1
        return False

    @property
    def index(self) -> IntArray:
        """The indices in the source of the models held, ascending."""
        return self.indices(np.arange(len(self)))

    @property
    def columns(self) -> list[str]:
        return [name for name, column in self._columns.by_name.items() if column.listed]

    @property
    def summary(self) -> str:
        if len(self) < self.total:
            return f"{len(self):,} {'sampled' if self._sampled else 'best'} of {self.total:,}"
        return counted(len(self), "model")

    @property
    def positive_label(self) -> Any:
        """The label that F1, precision, recall and the like are about. None above two classes."""
        if self.family is None or self.positive is None:
            return None
        return plain(self.family.classes[self.positive])

    def column(self, name: str) -> Array:
        """One column, as a read-only array in the order of `index`."""
        values = self._decoded(name, self.numbers(name))
        values.flags.writeable = False
        return values

    def metrics(self, columns: str | Iterable[str] | None = None, models: Any = None) -> pd.DataFrame:
        """The given columns (by default all) of the given model indices (by default all held)."""
        names = self.columns if columns is None else [columns] if isinstance(columns, str) else list(columns)
        positions = np.arange(len(self)) if models is None else self.positions(models)
        found = self._columns.numbers_at([self.info(name).name for name in names], positions)
        table = {name: self._decoded(name, values) for name, values in zip(names, found, strict=True)}
        return pd.DataFrame(table, index=pd.Index(self.indices(positions), name="model"), copy=False)

    def add_column(self, name: str, values: Any) -> None:
        """Add or replace a column of your own: numbers or text, one value a model.

        A dict or Series by model index is matched by it; anything else goes in the order of `index`.
        """
        check_name("column", name)
        vector = as_vector(pd.Series(values) if isinstance(values, Mapping) else values, f"Column {name!r}")
        if len(vector) != len(self):
            raise ValueError(
                f"Column {name!r} has {len(vector):,} values, but the set holds {len(self):,} models."
            )
        if isinstance(values, Mapping) or not vector.index.equals(pd.RangeIndex(len(self))):
            if not vector.index.is_unique:
                raise ValueError(f"Column {name!r} is a Series whose index names a model twice.")
            vector = vector.iloc[np.argsort(self.positions(vector.index))]
        self.define([given_column(name, numbers_or_text(vector), "Your columns", "Added with add_column")])

    # What analyses and the widget build on. A position is a place in `index`, and in every column.

    @property
    def splits(self) -> dict[str, Rows]:
        """Those of "train" and "test" that the set has."""
        return {name: rows for name, rows in (("train", self.train), ("test", self.test)) if rows}

    @property
    def split(self) -> str:
        return "train" if self.test is None else "test"

    @property
    def rows(self) -> Rows:
        """The test rows, else the training rows."""
        return self.rows_of(self.split)

    def rows_of(self, data: str) -> Rows:
        if data not in ("train", "test"):
            raise ValueError(f"data= must be 'train' or 'test', not {data!r}.")
        rows = self.train if data == "train" else self.test
        if rows is None:
            kind = "training" if data == "train" else "test"
            raise ValueError(f"The set has no {kind} rows. Open it with {data}=(X, y).")
        return rows

    def scorer(self, mask: BoolArray | None = None) -> Scorer:
        return Scorer(self.rows, self.positive, mask, self.positive_label)

    def rank(self, index: Any) -> int:
        """One index of a model of the source, checked."""
        if np.ndim(index) or isinstance(index, slice):
            raise TypeError(f"Expected one model index, not {type(index).__name__}.")
        return int(Held(self.total, None).positions(index)[0])

    def scope(self, models: Any) -> IntArray | None:
        """The distinct, ascending positions of a `models=` argument, or None for all."""
        if models is None:
            return None
        positions = self.positions(models)
        if not len(positions):
            raise ValueError("models= is empty. Name at least one model, or leave it out for all.")
        return positions if (positions[1:] > positions[:-1]).all() else np.unique(positions)

    def captioned(self, table: pd.DataFrame, models: Any) -> pd.DataFrame:
        """A table about all held models says so, in its corner, if the source has more."""
        return table.rename_axis(columns=self._caveat(models))

    def _caveat(self, models: Any) -> str | None:
        return f"only the {self.summary}" if models is None and len(self) < self.total else None

    def info(self, name: str) -> ColumnInfo:
        """What a column means. Those of a missing pattern or an idle feature are added when first named."""
        if isinstance(name, str) and name not in self._columns.by_name and (like := self._implied(name)):
            self.define(column for column in like if column.info.name not in self._columns.by_name)
        return self._columns[name].info

    def _implied(self, name: str) -> list[Column]:
        """The columns that come into being with this one, or none if its name alone does not define it."""
        if self.family is None:
            return []
        like: list[Column] = []
        if (feature := name.rpartition("_")[0]) in self.family.idle:
            like += feature_columns(self.family, [feature], self.train)
        if self.splits:
            like += missing.columns_like(name, self.family, self.scorer(), self.split)
        return like if any(column.info.name == name for column in like) else []

    def check_free(self, columns: Iterable[Column]) -> None:
        """A column may replace only one of its own kind, so that no name changes its meaning unseen."""
        for new in (column.info for column in columns):
            holders = [self._columns[new.name]] if new.name in self._columns.by_name else []
            with suppress(ValueError):  # it looks like a pattern's, but there is no such pattern
                holders = holders or self._implied(new.name)
            for old in holders:
                if old.listed and old.info.name == new.name and old.info.group != new.group:
                    raise ValueError(
                        f"{new.name!r} is already one of the set's own columns, under {old.info.group!r}. "
                        "Choose another name."
                    )

    def numbers(self, name: str) -> Array:
        """A column as numbers: text becomes positions in `info(name).categories`."""
        return self._columns.numbers(self.info(name).name)

    def positions(self, indices: Any) -> IntArray:
        return self._held.positions(indices)

    def indices(self, positions: IntArray) -> IntArray:
        return self._held.indices(positions)

    def define(self, columns: Iterable[Column]) -> list[str]:
        """Add or replace columns, and give their names."""
        added = list(columns)
        self.check_free(added)
        self._columns.add(added)
        names = [column.info.name for column in added]
        self._watchers = [watcher for watcher in self._watchers if watcher() is not None]
        for watcher in self._watchers:
            if (notify := watcher()) is not None:
                notify(names)
        return names

    def watch(self, method: Callable[[list[str]], None]) -> None:
        """Call a bound method with the names of added or replaced columns, while its object lives."""
        self._watchers.append(weakref.WeakMethod(method))

    def require_family(self, what: str) -> Family:
        if self.family is None:
            raise ValueError(needs_models(what))
        return self.family

    def default_view(self) -> tuple[str, str, str]:
        """Accuracy against F1, on test data where there is some, coloured by size; or what comes nearest."""
        return default_view([self.info(name) for name in self.columns])

    def _decoded(self, name: str, numbers: Array) -> Array:
        categories = self.info(name).categories
        if categories is None:
            return numbers
        return np.array([*categories, None], object)[np.nan_to_num(numbers, nan=-1).astype(np.intp)]
