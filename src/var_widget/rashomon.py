"""RashomonSet: every number about a set of models, with no widget and no browser."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from var_widget.analysis import groups as grouping
from var_widget.analysis import mcr, missing, reliance, votes
from var_widget.analysis.columns import ColumnInfo
from var_widget.analysis.compare import Comparison, Part, pair_up, profit
from var_widget.analysis.effects import reports as effects
from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.labels import positive_class
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes, as_table, one_or_many
from var_widget.fitting.fit import fit_source
from var_widget.fitting.settings import Settings
from var_widget.fitting.split import split_rows
from var_widget.model_index import choose_positions, count_to_keep
from var_widget.model_table import ModelTable
from var_widget.names import whole_number
from var_widget.sources import read_source
from var_widget.sources.source import Options, is_collection, named_entries


class RashomonSet:
    """A set of nearly equally good models, and their metrics.

    Parameters
    ----------
    source
        A fitted TREEFARMS, PRAXIS or ArborEnum; a list or dict of fitted classifiers; or a table of
        metrics with one row a model, or the path of one.
    train, test : (X, y) or (X, y, weights)
        Rows to score the models on, binary or raw, matched by column name. A TREEFARMS holds its own
        training rows.
    features : dict
        Maps a feature to its columns, binary or raw, where their names do not show it.
    groups : str, list of str, array or dict
        Columns of the test rows (else the training rows), or a value for each row, for `add_groups`.
    missing_values : list or dict
        Values that mean "missing", in every column or by column.
    positive
        The label that F1, precision and recall are about. By default the greater of two numbers or
        booleans, the affirmative of yes/no or true/false, and otherwise the rarer label.
    best, sample : int
        Hold only this many models: those of best objective, or a uniform sample.
    seed : int
        For `sample`, and for estimates.
    sheet : str
        The sheet to read, if the source is the path of a workbook.
    direction : {"minimize", "maximize"}
        Which end of a table's `objective` or `value` column is better, where the table does not show it.

    Examples
    --------
    >>> rs = RashomonSet(rset, test=(X_test, y_test))
    >>> best = rs.metrics(["test_acc_all"])["test_acc_all"].idxmax()
    >>> rs[best].predict(X_new)
    """

    def __init__(
        self,
        source: Any,
        *,
        train: Any = None,
        test: Any = None,
        features: Mapping[str, Iterable[str]] | None = None,
        groups: Any = None,
        missing_values: Any = None,
        positive: Any = None,
        best: int | None = None,
        sample: int | None = None,
        seed: int = 0,
        sheet: str | None = None,
        direction: str | None = None,
    ) -> None:
        seed, keep = whole_number("seed=", seed, 0), count_to_keep(best, sample)
        options = Options(
            train, test, features, MissingCodes.read(missing_values), keep, seed, sheet, direction
        )
        read = read_source(_with_sets_as_sources(source), options)
        options.check_size(read.total)
        kept = choose_positions(read, keep, sample is not None, seed)
        self._table = table = ModelTable(read, kept, sample is not None, options.missing, positive)
        if groups is not None:
            table.require_family("groups=")
            for name, values in grouping.named_groupings(groups, table.rows).items():
                self.add_groups(name, values)

    @classmethod
    def fit(
        cls,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        test: Any = None,
        test_size: float | None = 0.2,
        missing_values: Any = None,
        exclude: Any = None,
        thresholds: Any = None,
        n_estimators: int = 40,
        max_depth: int = 1,
        prune: bool = True,
        loss: str = "auto",
        class_weight: Mapping[Any, float] | str | None = None,
        depth_budget: int | None = None,
        regularization: float | None = None,
        rashomon_bound: float | None = None,
        rashomon_bound_multiplier: float | None = None,
        rashomon_bound_adder: float | None = None,
        engine: str | None = None,
        time_limit: float | None = 600,
        memory_limit: float | None = None,
        progress: bool = True,
        features: Mapping[str, Iterable[str]] | None = None,
        groups: Any = None,
        positive: Any = None,
        best: int | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> "RashomonSet":
        """Find every nearly best decision tree for a raw table. `report` then tells what was chosen.

        Parameters
        ----------
        X, y
            A pandas, Polars or NumPy table of numbers, text and booleans, and a label for each row.
        sample_weight : array
            How much each row of X counts, in the search and in the scores.
        test : (X, y) or (X, y, weights)
            Test rows. Without them, `test_size` of each class is held out; 0 holds out none.
        exclude : str or list of str
            Columns that stay in the rows, to serve as groups, but that no tree tests.
        thresholds : dict or list of str
            Your own tests: `{"age": [20.5, 30], "race": ["Other"]}` leaves other columns to guessing, and
            `["age <= 20.5", 'race == "Other"']` is the whole list.
        n_estimators, max_depth, prune
            The boosted trees whose splits are the guessed tests, and whether to drop the needless ones.
        loss : {"auto", "error", "squared"}
            What the trees minimise: the error rate (the default), or the Brier score as a share of the
            labels' variance.
        class_weight : "balanced" or dict
            How much each label counts in the search, as in scikit-learn. It does not weigh the scores.
        depth_budget : int
            Levels of splits plus one, by default 4; 0 for no limit.
        regularization : float
            The price of a leaf: a tree's objective is its training loss plus this for each leaf.
        rashomon_bound, rashomon_bound_multiplier, rashomon_bound_adder : float
            One of them: the greatest objective, or how far above the best it is, as a share or a difference.
        engine : {"builtin", "praxis", "treefarms"}
            All give the same trees, and only the built-in search takes weights or `loss="squared"`. By
            default, the fastest that is installed.
        time_limit, memory_limit : float
            Seconds, and gigabytes (by default three quarters of the free memory). At either, it raises.
        progress : bool
            Show a line of progress in a notebook or terminal.
        missing_values, features, groups, positive, best, sample, seed
            As for `RashomonSet`. Values in `groups` are for the rows of X, or of `test` if it is given.

        Examples
        --------
        >>> rs = RashomonSet.fit(X, y, missing_values=[-7, -8, -9])
        >>> rs.report
        >>> rs[0].predict(X_new)
        """
        settings = Settings.among(locals())
        options = Options(
            None, None, features, MissingCodes.read(missing_values), count_to_keep(best, sample)
        )
        split = split_rows(X, y, sample_weight, test, settings.test_size or 0.0, groups, settings.seed)
        positive_class(split.classes, positive, split.train)  # refused before the long work
        source = fit_source(split, thresholds, exclude, settings, options)
        return cls(
            source,
            groups=split.groups,
            missing_values=missing_values,
            positive=positive,
            best=best,
            sample=sample,
            seed=settings.seed,
        )

    def __repr__(self) -> str:
        notes = "".join(f"\nNote: {note}" for note in self.notes)
        return f"<RashomonSet: {self.summary}, {len(self.columns)} columns>{notes}"

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, index: int) -> Any:
        """The source's model with this index, whether or not it is held."""
        return self._table.model(index)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in self.index)

    def __contains__(self, index: object) -> bool:
        """Whether the model with this index is held."""
        return index in self._table

    @property
    def index(self) -> IntArray:
        """The indices in the source of the models held, ascending."""
        return self._table.index

    @property
    def total(self) -> int:
        """The number of models in the source, held or not."""
        return self._table.total

    @property
    def summary(self) -> str:
        """The count of models, in words."""
        return self._table.summary

    @property
    def notes(self) -> tuple[str, ...]:
        """What one must know about the source to read the set rightly."""
        return self._table.notes

    @property
    def report(self) -> Any:
        """What `fit` chose, and why. None for a set from another source."""
        return self._table.report

    @property
    def positive_label(self) -> Any:
        """The label that F1, precision, recall and the like are about. None above two classes."""
        return self._table.positive_label

    @property
    def train(self) -> Rows | None:
        """The training rows, whose `table` is their X."""
        return self._table.train

    @train.setter
    def train(self, _: Any) -> None:
        _refuse_new_rows("train")

    @property
    def test(self) -> Rows | None:
        """The test rows, whose `table` is their X."""
        return self._table.test

    @test.setter
    def test(self, _: Any) -> None:
        _refuse_new_rows("test")

    @property
    def threshold(self) -> float | None:
        """The score from which every model predicts the positive label, or None for each one's own rule."""
        return self._table.threshold

    def with_threshold(self, threshold: float | None) -> "RashomonSet":
        """The same models and indices, predicting the positive label from a score of `threshold`.

        None is each model's own rule. Columns, groups and data added to either set belong to both.
        """
        view = copy(self)
        view._table = self._table.with_threshold(threshold)
        return view

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._table.columns

    def info(self, name: str) -> ColumnInfo:
        """What a column means."""
        return self._table.info(name)

    def column(self, name: str) -> Array:
        """One column, as a read-only array in the order of `index`."""
        return self._table.column(name)

    def metrics(self, columns: str | Iterable[str] | None = None, models: Any = None) -> pd.DataFrame:
        """The given columns (by default all) of the given model indices (by default all held)."""
        return self._table.metrics(columns, models)

    def add_column(self, name: str, values: Any) -> None:
        """Add or replace a column of your own: numbers or text, one value a model.

        A dict or Series by model index is matched by it; anything else goes in the order of `index`.
        """
        self._table.add_column(name, values)

    def add_data(self, name: str, X: Any, y: Any, sample_weight: Any = None) -> None:
        """Score every model on more rows, such as next month's, with no refit.

        It adds `<name>_acc`, `<name>_auc` and the other scores, and `data=name` then works wherever "test"
        does. It replaces earlier data of this name.
        """
        self._table.add_data(name, (X, y, sample_weight))

    def add_subset(self, name: str, mask: Any, *, data: str | None = None) -> None:
        """Add `test_acc[name]`, `test_f1[name]` and `test_coverage[name]` for part of the test rows.

        With no test rows, the mask is over the training rows and the columns start with `train_`.
        """
        self._table.add_subset(name, mask, data)

    def add_groups(self, name: str, values: Any = None, *, data: str | None = None) -> None:
        """Add a subset for each group of the test rows (else the training rows), and the gaps between them.

        `values` gives each row's group, or names the column that does; by default, the column `name`.
        A column groups the set's other data too. It replaces an earlier grouping of this name.
        """
        self._table.add_groups(name, values, data)

    def missing_patterns(
        self, *, models: Any = None, at_least: bool = False, data: str | None = None
    ) -> pd.DataFrame:
        """One row for each pattern of missing features in the test rows (else the training rows).

        It gives the pattern's rows, the spread of coverage and accuracy on them, and the most accurate
        model. With `at_least`, a pattern also takes in the rows that miss further features.
        """
        table = self._table
        family = table.require_family("missing_patterns")
        found = missing.pattern_table(family, table.dataset(data).whole, table.scope(models), at_least)
        found["best_model"] = table.indices(found["best_model"].to_numpy())
        return self._captioned(found, models)

    def reliance(
        self, features: str | Iterable[str], *, data: str = "train", kind: str = "ratio"
    ) -> FloatArray:
        """Each model's reliance on a feature, or on several switched together, in the order of `index`."""
        family = self._table.require_family("reliance")
        together = reliance.read_features(features, family)
        return reliance.reliance(family, self._table.rows_of(data), together, reliance.read_kind(kind))

    def mcr(
        self,
        *,
        data: str = "train",
        kind: str = "ratio",
        epsilon: float | None = None,
        reference: int | None = None,
        max_loss: float | None = None,
        models: Any = None,
        features: Iterable[str | Iterable[str]] | None = None,
    ) -> pd.DataFrame:
        """Model class reliance: the least and greatest reliance on each feature, and the models that have it.

        Only models count whose loss on `data` is at most `max_loss`, and at most `epsilon` above that of
        `reference` (by default the lowest). With no bound and no `models`, it covers every tree of the
        source, held or not. An entry of `features` may be a list, to switch together.
        """
        table = self._table
        family, rows, positions = table.require_family("mcr"), table.rows_of(data), table.scope(models)
        listed = family.features if features is None else one_or_many(features)
        sets = [reliance.read_features(each, family) for each in listed]
        if any(bound is not None for bound in (epsilon, reference, max_loss)):
            index = None if reference is None else table.check_index(reference)
            good = mcr.within_bound(family, rows, epsilon, index, max_loss)
            positions = np.flatnonzero(good) if positions is None else positions[good[positions]]
            if not len(positions):
                raise ValueError("None of the given models is within the bound on loss.")
        found = mcr.as_frame(
            list(mcr.intervals(family, rows, sets, reliance.read_kind(kind), positions)), sets
        )
        return found if mcr.covers_source(family, positions) else self._captioned(found, models)

    def votes(self, X: Any = None, *, models: Any = None, data: str | None = None) -> pd.DataFrame:
        """Rows (by default the test rows) by class labels: the share of the models that predict each.

        A classifier that refuses a row predicts none, so that row's shares add up to less than 1.
        """
        table = self._table
        family, positions = table.require_family("votes"), table.scope(models)
        if X is not None and data is not None:
            raise ValueError("Pass the rows X, or data= the name of the set's own rows, not both.")
        rows = table.dataset(data).rows if X is None else Rows.unlabelled(as_table(X, "data", family.layouts))
        shares = family.votes(rows, positions) / len(self if positions is None else positions)
        return self._captioned(pd.DataFrame(shares.T, index=rows.table.index, columns=family.classes), models)

    def multiplicity(
        self, *, models: Any = None, reference: int | None = None, data: str | None = None
    ) -> pd.Series:
        """`ambiguity`, `discrepancy` and `majority_acc` of the models, on the test rows (else training rows).

        Ambiguity is the share of rows on which any of them differs from `reference` (by default the model
        of best objective), and discrepancy the most that one of them differs.
        """
        table = self._table
        family, rows = table.require_family("multiplicity"), table.dataset(data).rows
        index = (
            votes.reference_index(family, table.train or table.rows)
            if reference is None
            else table.check_index(reference)
        )
        return pd.Series(
            votes.multiplicity(family, rows, index, table.scope(models)), name=table.caveat(models)
        )

    def partial_dependence(
        self,
        feature: str | tuple[str, str],
        *,
        models: Any = None,
        response: str = "label",
        label: Any = None,
        kind: str = "average",
        data: str = "train",
    ) -> pd.DataFrame:
        """The share of training rows predicted positive when a feature, or a pair, is set to each value.

        Gives its `mean`, `min` and `max` over the models. `response="proba"` gives the rows' mean score, and
        `label` names another class. `kind="individual"` gives ICE: rows by values, averaged over the models.
        """
        table = self._table
        family, rows = table.require_family("partial_dependence"), table.rows_of(data)
        target = effects.class_of(family, table.positive, label)
        found = effects.partial_dependence(family, rows, feature, table.scope(models), target, response, kind)
        return found if table.caveat(models) is None else self._captioned(found, models)

    def add_monotonicity(
        self, feature: str, direction: str = "increasing", *, on: str = "rows", label: Any = None
    ) -> str:
        """Add a column that is 1 for models whose prediction never falls as a feature rises, and name it.

        `direction="decreasing"` asks that it never rises. It must hold for every training row, or with
        `on="average"` only for the partial dependence. `label` names a class other than the positive one.
        """
        table = self._table
        family, rows = table.require_family("add_monotonicity"), table.rows_of("train")
        target = effects.class_of(family, table.positive, label)
        return table.define([effects.monotonicity_column(family, rows, feature, target, direction, on)])[0]

    def compare(
        self,
        a: int,
        b: int,
        *,
        data: str | None = None,
        subset: Any = None,
        label: Any = None,
        time: Any = None,
    ) -> Comparison:
        """Two models side by side, on the test rows (else the training rows) or those that `data` names.

        `subset` is a subset's name or a mask over those rows. `label` is the class for the curves, by default
        the positive or last one. `time` is a column's name, or a time for each row.
        """
        table = self._table
        family, part = (
            table.require_family("compare"),
            Part.of_scorer(table.dataset(data).part(subset), subset),
        )
        names = {index: table.name_of(index) or f"Model {index}" for index in map(table.check_index, (a, b))}
        pair = pair_up(family, table.check_index(a), table.check_index(b), names, part, table.missing_codes)
        return Comparison(pair, table.positive, label, time)

    def add_payoff(
        self,
        payoff: Any,
        name: str = "payoff",
        *,
        data: str | None = None,
        subset: Any = None,
        label: Any = None,
    ) -> None:
        """Add or replace a column of each model's total payoff, such as `{"tp": 5, "fp": -1}` a row.

        `data`, `subset` and `label` are as in `compare`.
        """
        table = self._table
        classes, scorer = table.require_family("add_payoff").classes, table.dataset(data).part(subset)
        table.define([profit.payoff_column(name, payoff, scorer, classes, label)])

    def _captioned(self, result: pd.DataFrame, models: Any) -> pd.DataFrame:
        """A result about all held models says so, in its corner, if the source has more."""
        return result.rename_axis(columns=self._table.caveat(models))


def table_of(rs: RashomonSet) -> ModelTable:
    """The table behind a set, for the widget and the app."""
    return rs._table


def _with_sets_as_sources(source: Any) -> Any:
    """A list or dict of models, with each `RashomonSet` in it in the form that the readers know."""
    names, entries = named_entries(source) if is_collection(source) else ([], [])
    if not any(isinstance(entry, RashomonSet) for entry in entries):
        return source
    entries = [entry._table.as_source() if isinstance(entry, RashomonSet) else entry for entry in entries]
    return list(zip(names, entries, strict=True)) if names else entries


def _refuse_new_rows(data: str) -> NoReturn:
    raise AttributeError(
        f"rs.{data} cannot be replaced. To score the models on other rows, use rs.add_data(name, X, y)."
    )
