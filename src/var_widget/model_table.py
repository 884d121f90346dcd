"""The models that a set holds, as a table: one row a model, with columns computed on first use.

`RashomonSet` is the public face of this table. The widget and its tabs work on the table itself.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import copy
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis import groups, missing, votes
from var_widget.analysis.catalog import ON_SUBSETS, dataset_columns, scores, standard_columns
from var_widget.analysis.column_inference import default_view, describe, fitted_view
from var_widget.analysis.columns import ColumnInfo, ColumnSpec, given_column
from var_widget.analysis.datasets import Dataset
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import Array, IntArray
from var_widget.cache import Cache
from var_widget.core.family import Family, ModelView
from var_widget.data.labels import positive_class
from var_widget.data.rows import Rows, read_rows
from var_widget.data.scores import Threshold
from var_widget.data.tables import MissingCodes, as_vector, numbers_or_text, plain
from var_widget.fitting.again import Searcher, cannot_search
from var_widget.model_index import Held, UnknownModel
from var_widget.names import check_name, counted, listing
from var_widget.registry import Registry
from var_widget.sources.source import MODEL_TYPE, Source, needs_models


class ModelTable:
    """A set's models at one threshold. All else is in `registry`, which every threshold shares."""

    def __init__(
        self, read: Source, kept: IntArray | None, sampled: bool, missing_codes: MissingCodes, positive: Any
    ) -> None:
        held = slice(None) if kept is None else kept
        self.total, self.train, self.test = read.total, read.train, read.test
        self.notes, self.report, self.missing_codes = read.notes, read.report, missing_codes
        self.family = read.family if read.family is None or kept is None else read.family.take(kept)
        self._own_rules = self.family  # with no threshold
        self.names = None if read.names is None else read.names[held]
        self.positive: int | None = None
        if self.family is not None or positive is not None:
            classes = self.require_family("positive=").classes
            self.positive = positive_class(classes, positive, self.train or self.test)
        self.recipe = read.recipe
        self.searcher: Searcher | None = (
            None  # every threshold shares it, and so the searches that it has run
        )
        if read.recipe and read.family is not None and read.train is not None:
            self.searcher = Searcher.of(read.recipe, read.family, self.positive, read.train)
        self.sampled = sampled
        self.target: str | None = None  # the name of y, if it had one
        # From a file without rows, which cannot work them out: the first view, and the column to rank by.
        self.kept_view: tuple[str, str, str] | None = None
        self.kept_ranking: str | None = None
        self.min_group_size = groups.Terms().min_size  # for groupings that name none of their own
        index = kept if read.index is None else read.index[held]
        size = read.total if index is None else len(index)
        self._held, self._views = Held(size, index), Cache()

        splits = {name: rows for name, rows in (("train", self.train), ("test", self.test)) if rows}
        datasets = {name: self._dataset(name, rows) for name, rows in splits.items()}
        columns: list[ColumnSpec] = [
            given_column(name, values.iloc[held], *describe(name, list(read.columns), read.better))
            for name, values in read.columns.items()
        ]
        if self.family is not None:
            columns += standard_columns(self.family, {name: each.whole for name, each in datasets.items()})
        if self.family is not None and splits:
            columns += votes.disagreement_columns(self.family, tuple(splits.values()))
            columns += missing.pattern_columns(self.family, datasets[list(splits)[-1]].whole)
        self.registry = Registry(self.family, size, datasets, columns)

    def __len__(self) -> int:
        return self._held.size

    def __contains__(self, index: object) -> bool:
        """Whether the model with this index is held."""
        with suppress(UnknownModel):
            return isinstance(index, int | np.integer) and len(self.positions(int(index))) == 1
        return False

    # Models

    @property
    def index(self) -> IntArray:
        return self.indices(np.arange(len(self)))

    @property
    def summary(self) -> str:
        if len(self) < self.total:
            return f"{len(self):,} {'sampled' if self.sampled else 'best'} of {self.total:,}"
        return counted(len(self), "model")

    @property
    def positive_label(self) -> Any:
        if self.family is None or self.positive is None:
            return None
        return plain(self.family.classes[self.positive])

    def require_family(self, what: str) -> Family:
        if self.family is None:
            raise ValueError(needs_models(what))
        return self.family

    def require_searcher(self, what: str) -> Searcher:
        if self.searcher is None:
            raise ValueError(cannot_search(what))
        return self.searcher

    def model(self, index: Any) -> Any:
        """The source's model with this index, whether or not it is held."""
        return self.describe(index).model

    def describe(self, index: Any) -> ModelView:
        view = self.require_family("rs[i]").describe(self.check_index(index))
        return view.worded_for(self.splits.values())

    def as_source(self) -> Source:
        """The models held, as one entry of a list of models."""
        kinds = {MODEL_TYPE: pd.Series(self.column(MODEL_TYPE))} if MODEL_TYPE in self.columns else {}
        return Source(len(self), self.family, self.train, self.test, columns=kinds, notes=self.notes)

    def name_of(self, index: int) -> str | None:
        """What the source calls a model, if it is held and has a name."""
        return None if self.names is None or index not in self else str(self.names[self.positions(index)[0]])

    def check_index(self, index: Any) -> int:
        """The index of one model of the source, held or not."""
        if np.ndim(index) or isinstance(index, slice):
            raise TypeError(f"Expected one model index, not {type(index).__name__}.")
        return int(Held(self.total, None).positions(index)[0])

    def positions(self, indices: Any) -> IntArray:
        return self._held.positions(indices)

    def indices(self, positions: IntArray) -> IntArray:
        return self._held.indices(positions)

    def scope(self, models: Any) -> IntArray | None:
        """The distinct, ascending positions of a `models=` argument, or None for all."""
        if models is None:
            return None
        positions = self.positions(models)
        if not len(positions):
            raise ValueError("models= is empty. Name at least one model, or leave it out for all.")
        return positions if (positions[1:] > positions[:-1]).all() else np.unique(positions)

    def caveat(self, models: Any) -> str | None:
        """For a result about all the held models, where the source has more."""
        return f"only the {self.summary}" if models is None and len(self) < self.total else None

    # The threshold

    @property
    def threshold(self) -> float | None:
        return self.family.threshold.value if self.family is not None and self.family.threshold else None

    @property
    def takes_threshold(self) -> bool:
        with suppress(ValueError):
            return self.with_threshold(0.5).threshold is not None
        return False

    def with_threshold(self, value: Any) -> "ModelTable":
        view = copy(self)
        view.family = self._own_rules
        if value is None:
            return view
        family = view.require_family("A threshold")
        if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
            raise ValueError(
                f"The threshold must be a number from 0 to 1, or None for each model's own rule, "
                f"not {value!r}."
            )
        if family.is_quantity:
            raise ValueError("A threshold needs two classes, and these models predict a quantity.")
        if len(family.classes) != 2 or self.positive is None:
            labels = listing(family.classes.tolist())
            raise ValueError(f"A threshold needs two classes, and these models have {labels}.")
        view.family = family.with_threshold(Threshold(self.positive, float(value)))
        return view

    # Rows

    @property
    def splits(self) -> dict[str, Rows]:
        """The rows of every dataset, by name."""
        return {name: dataset.rows for name, dataset in self.registry.datasets.items()}

    @property
    def split(self) -> str:
        return self.registry.main_data

    @property
    def rows(self) -> Rows:
        """The test rows, else the training rows."""
        return self.dataset().rows

    def rows_of(self, data: str) -> Rows:
        return self.dataset(data).rows

    def dataset(self, data: str | None = None) -> Dataset:
        """The dataset of a `data=` argument. None means the test rows, else the training rows."""
        name, known = self.split if data is None else data, self.registry.datasets
        if isinstance(name, str) and name in known:
            return known[name]
        if isinstance(name, str) and name in ("train", "test"):
            kind = "training" if name == "train" else "test"
            raise ValueError(f"The set has no {kind} rows. Open it with {name}=(X, y).")
        choices = " or ".join(map(repr, dict.fromkeys(["train", "test", *known])))
        raise ValueError(f"data= must be {choices}, not {data!r}. To score more rows, use add_data.")

    def _dataset(self, name: str, rows: Rows) -> Dataset:
        return Dataset(Scorer(rows, self.positive, label=self.positive_label, data=name))

    def add_data(self, name: str, split: Any) -> None:
        family = self.require_family("add_data")
        check_name("dataset", name)
        if name in ("train", "test"):
            raise ValueError(
                f"The name {name!r} is kept for the rows that the set was opened with, which cannot change. "
                "Choose another, such as 'march'."
            )
        assert self._own_rules is not None
        rows = read_rows(split, f"{name} data", family.classes, family.layouts)
        self._own_rules.check(rows)
        dataset = self._dataset(name, rows)
        columns = dataset_columns(family, dataset.whole)
        for grouping, (column, terms) in self.registry.grouping_columns.items():
            if column in rows.table.columns:
                dataset = self._grouped(dataset, grouping, column, terms)
                columns += groups.group_columns(dataset.groupings[grouping], self.split)
        self.registry.change(columns, [dataset], outdated=lambda spec: spec.data == name)
        main = next(spec.info.name for spec in columns)
        for part in ("change", "degraded") if self.test else ():
            self.registry.keep(f"{main}_{part}")

    def add_subset(self, name: str, mask: Any, data: str | None) -> None:
        self.require_family("add_subset")
        check_name("subset", name)
        dataset = self.dataset(data)
        dataset = dataset.with_subset(name, groups.read_mask(name, mask, dataset.rows))
        self.registry.change(scores(dataset.subsets[name], ON_SUBSETS), [dataset])

    def add_groups(self, name: str, values: Any, data: str | None, terms: groups.Terms) -> None:
        """A grouping by a column applies to all the datasets that have it, unless `data` names one."""
        self.require_family("add_groups")
        check_name("grouping", name)
        values, asked = name if values is None else values, self.dataset(data)
        datasets = [self._grouped(asked, name, values, terms)]
        terms.check(name, datasets[0].groupings[name])
        groups.warn_if_alone(name, datasets[0].groupings[name])
        by_column = isinstance(values, str) and data is None
        for other in self.registry.datasets.values() if by_column else ():
            if other is not asked and values in other.rows.table.columns:
                datasets.append(self._grouped(other, name, values, terms))
        if data is None and not by_column and name in self.registry.grouping_columns:
            # The other rows' groups came from the old column, so they are not these groups.
            others = (each for each in self.registry.datasets.values() if each is not asked)
            datasets += [each.with_grouping(name, {}, terms) for each in others]
        # Those on the training rows would double the list, so they stay implied unless they were asked for.
        listed = [
            each
            for each in datasets
            if each.name in (asked.name, *self._added_data) and name in each.groupings
        ]
        replaced = {each.name for each in datasets}
        self.registry.change(
            [spec for each in listed for spec in groups.group_columns(each.groupings[name], self.split)],
            datasets,
            outdated=lambda spec: spec.grouping == name and spec.data in replaced,
        )
        if data is None:
            self.registry.grouping_columns.pop(name, None)
            self.registry.grouping_columns |= {name: (values, terms)} if by_column else {}

    @property
    def _added_data(self) -> set[str]:
        return self.registry.datasets.keys() - {"train", "test"}

    def _grouped(self, dataset: Dataset, name: str, values: Any, terms: groups.Terms) -> Dataset:
        masks = groups.read_groups(name, values, dataset.rows, self.missing_codes)
        return dataset.with_grouping(name, masks, terms)

    # Columns

    @property
    def columns(self) -> list[str]:
        return self.registry.names

    def info(self, name: str) -> ColumnInfo:
        return self.registry[name].info

    def numbers(self, name: str) -> Array:
        """A column as numbers: text becomes positions in `info(name).categories`."""
        return self.registry.values.of(self.registry[name], self.family)

    def column(self, name: str) -> Array:
        values = self._decoded(name, self.numbers(name))
        values.flags.writeable = False
        return values

    def metrics(self, columns: str | Iterable[str] | None = None, models: Any = None) -> pd.DataFrame:
        names = self.columns if columns is None else [columns] if isinstance(columns, str) else list(columns)
        positions = np.arange(len(self)) if models is None else self.positions(models)
        found = self.registry.values.at([self.registry[name] for name in names], self.family, positions)
        table = {name: self._decoded(name, values) for name, values in zip(names, found, strict=True)}
        return pd.DataFrame(table, index=pd.Index(self.indices(positions), name="model"), copy=False)

    def define(self, columns: Iterable[ColumnSpec]) -> list[str]:
        """Add or replace columns, and give their names."""
        return self.registry.change(columns)

    def add_column(self, name: str, values: Any) -> None:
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
        about = "Your columns", "Added with add_column"
        self.define([given_column(name, numbers_or_text(vector), *about, by_user=True)])

    def default_view(self) -> tuple[str, str, str]:
        """Accuracy against F1, on test data where there is some, coloured by size; or what comes nearest."""
        if self.kept_view is not None:
            return self.kept_view
        settings = {} if self.report is None else self.report.settings["value"]
        # Trees found by their error rate keep the paper's view.
        if self.report is not None and settings.get("loss") != "error":
            train = self.rows_of("train")
            return fitted_view(self.columns, np.bincount(train.y, train.weight) / train.total)
        names = tuple(self.columns)
        if self.family is None:
            return default_view([*map(self.info, names)], self.numbers)
        # It follows from the names alone, and every estimate asks for it.
        return self._views.get(names, lambda: default_view([*map(self.info, names)]))

    def _decoded(self, name: str, numbers: Array) -> Array:
        categories = self.info(name).categories
        if categories is None:
            return numbers
        return np.array([*categories, None], object)[np.nan_to_num(numbers, nan=-1).astype(np.intp)]
