"""RashomonSet: every number about a set of models, with no widget and no browser."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import Any, NoReturn

import pandas as pd

from var_widget import confirming, estimates, fairness
from var_widget.analysis import groups as grouping
from var_widget.analysis import mcr, reliance, votes
from var_widget.analysis.alike import read_given
from var_widget.analysis.columns import ColumnInfo
from var_widget.analysis.compare import Comparison, pair_up
from var_widget.analysis.effects import reports as effects
from var_widget.analysis.payoff import payoff_column
from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.contenders import verdicts
from var_widget.data.labels import positive_class, target_name
from var_widget.data.rows import Rows, unweighted_notes
from var_widget.data.tables import MissingCodes, as_table
from var_widget.fitting.again import cost_table
from var_widget.fitting.call import keywords_as_code, versions
from var_widget.fitting.fit import fit_source
from var_widget.fitting.holdout import set_aside, with_test_size
from var_widget.fitting.resampling import Resampler, distribution_table
from var_widget.fitting.scorecards import USUAL_TESTS
from var_widget.fitting.settings import Settings
from var_widget.fitting.split import split_rows
from var_widget.model_index import choose_positions, count_to_keep
from var_widget.model_table import ModelTable
from var_widget.names import one_of, whole_number
from var_widget.patterns import missing_patterns
from var_widget.references import References, add_fitted_references, add_references, check_references
from var_widget.saving import files as saved
from var_widget.saving.archive import File
from var_widget.sources import read_source
from var_widget.sources.source import Options, is_collection, named_entries, needs_models


class RashomonSet:
    """A set of nearly equally good models, and their metrics. To make one from a raw table, use `fit`.

    A model's index is its number in the source, and `rs[i]` is that model, whether or not the set holds it:
    a `Tree`, a `Scorecard`, or your own model. `len(rs)` counts the models held. A set pickles for the same
    version of this package, as long as your own models do. To keep it for longer, use `save`.

    Parameters
    ----------
    source
        A fitted TREEFARMS, PRAXIS or ArborEnum; fitted classifiers or regressors; a list or dict that mixes
        any of these with `Tree`, `Scorecard` and `RashomonSet` objects; or a table of metrics with one row a
        model, or the path of one.
    train, test : (X, y) or (X, y, weights)
        Rows to score the models on, binary or raw. Columns are matched by name, and an array's by position.
        X and y are paired by position, and are refused if their pandas indexes disagree, other than by one
        having been reset. A TREEFARMS holds its own training rows.
    holdout : float or (X, y) or (X, y, weights)
        Rows that only `confirm` reads: a share of the test rows, or further rows.
    features : dict
        Maps a feature to its columns, binary or raw, where their names do not show it.
    groups : str, list of str, array or dict
        Columns of the test rows (else the training rows), or a value for each row, for `add_groups`.
    min_group_size : int
        A group enters a gap only where its rate rests on this many rows.
    missing_values : list or dict
        Values that mean "missing", in every column or by column. NaN, None and blank text always do.
    missing : {"fail", "pass"}
        The side of each test that a missing value takes in a TREEFARMS, PRAXIS or ArborEnum. Give the rule
        by which you made its binary columns.
    positive
        The label that F1, precision and recall are about. By default the greater of two numbers or
        booleans, the affirmative of yes/no or true/false, and otherwise the rarer label.
    best, sample : int
        Hold only this many models: those of best objective, or a uniform sample. `best` needs an enumerator,
        a study, or a table with an `objective` or `value` column.
    seed : int
        For `sample`, and for estimates.
    sheet : str
        The sheet to read, if the source is the path of a workbook.
    direction : {"minimize", "maximize"}
        Which end of a table's `objective` or `value` column is better, where the table does not show it.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> numbers = X[["credit_score", "debt_ratio"]]
    >>> models = [DecisionTreeClassifier(max_depth=d).fit(numbers[:1000], y[:1000]) for d in (1, 2, 3)]
    >>> rs = RashomonSet(models, test=(numbers[1000:], y[1000:]))
    >>> rs.column("depth").tolist()
    [1, 2, 3]
    """

    def __init__(
        self,
        source: Any,
        *,
        train: Any = None,
        test: Any = None,
        holdout: Any = None,
        features: Mapping[str, Iterable[str]] | None = None,
        groups: Any = None,
        min_group_size: int = 20,
        missing_values: Any = None,
        missing: str = "fail",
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
        options = replace(
            options, missing_passes=one_of("value for missing=", missing, ("fail", "pass")) == "pass"
        )
        read = read_source(_with_sets_as_sources(source), options)
        options.check_size(read.total)
        if holdout is not None and read.family is None:
            raise ValueError(needs_models("holdout="))
        if read.family is not None:
            classes, layouts = read.family.classes, read.family.layouts
            holdout, left, groups = set_aside(holdout, read.test, groups, classes, layouts, seed)
            notes = unweighted_notes(read.train, {"test": left, "holdout": holdout and holdout.rows})
            read = replace(read, test=left, notes=tuple(dict.fromkeys([*read.notes, *notes])))
        kept = choose_positions(read, keep, sample is not None, seed)
        self._table = table = ModelTable(read, kept, sample is not None, options.missing, positive)
        table.registry.holdout = holdout
        if holdout is not None:
            table.require_family("holdout=").check(holdout.rows)
        table.min_group_size = grouping.Terms.read(min_group_size).min_size
        table.target = next(filter(None, (target_name(split[1]) for split in (train, test) if split)), None)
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
        holdout: Any = None,
        missing_values: Any = None,
        exclude: Any = None,
        reference: Any = None,
        task: str = "auto",
        models: str | Iterable[str] = "auto",
        threshold: float | str | None = "auto",
        missing: str = "learn",
        monotone: Mapping[str, int] | None = None,
        max_tests: int = USUAL_TESTS,
        min_leaf_rows: int | None = None,
        thresholds: Any = None,
        n_estimators: int | None = None,
        max_depth: int | None = None,
        prune: bool | None = None,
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
        min_group_size: int = 20,
        positive: Any = None,
        best: int | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> "RashomonSet":
        """Find nearly best decision trees and scorecards for a raw table. `report` tells what was chosen.

        `depth_budget`, `regularization`, the three bounds and `engine` are treefarms' settings. With any of
        them, "auto" means what treefarms does: trees alone, by error rate, predicting their own labels.

        Parameters
        ----------
        X, y
            A pandas, Polars or NumPy table of numbers, text and booleans, and each row's label or quantity.
            There may be from 2 to 100 classes, but over 20 only if they average two rows each and are not
            fractions. A quantity may not be constant, or have gaps or infinities. Dates are refused as y.
        sample_weight : array
            How much each row of X counts, in guessing tests, in the search and in the scores.
        test : (X, y) or (X, y, weights)
            Your own test rows, in place of a share of X. `sample_weight` does not weight them.
        test_size : float
            The share of each class that is held out where `test` is not given. 0 holds out none. Every class
            keeps a training row. Copies of a row stay on one side, unless chance explains them.
        holdout : float or (X, y) or (X, y, weights)
            Rows that only `confirm` reads: a further share of X (of `test`, if it is given), or other rows.
        exclude : str or list of str
            Columns that stay in the rows, to serve as groups, but that no model tests.
        reference : fitted model, or dict of them by name
            Your own models to measure the set against, beside "constant", "linear" and "boosting".
        task : {"auto", "classification", "regression"}
            Whether y holds labels or a quantity. By default fractions, and whole numbers of over 20 values,
            are a quantity. Its models minimise the squared error, so it refuses `class_weight`, `threshold`,
            `positive`, `loss="error"` and other engines.
        models : {"auto", "trees", "scorecards"} or list
            The families to find. By default both, or trees alone above two classes or where the scorecards
            turn out far behind them, which a note then says. Trees come first, and each family is in order
            from its best model. `best` takes the best of each family in turn.
        threshold : float, "auto" or None
            The score from which models predict the positive label. By default 0.5, or that label's share
            where a label has under a fifth of the rows, and it follows `class_weight`. None is each model's
            own rule, and is the default under `loss="error"`.
        missing : {"learn", "pass", "fail"}
            The side of each test that a missing value takes. By default, the one that fits the training
            rows best, or the one with most rows if none was missing. "fail" is the VAR paper's `nansafe_cut`,
            and "pass" is GOSDT's `cut`, under which it passes every test but `is present`.
        monotone : dict
            By column, 1 if no model's score may ever fall as it rises, or -1 if none may ever rise.
        max_tests : int
            The most conditions in a scorecard, up to 30. It does not limit trees.
        min_leaf_rows : int
            For a quantity, the fewest training rows in a leaf, by weight. The default is 20, or a fiftieth
            of the rows if that is less, so that no huge value gets a leaf of its own.
        thresholds : dict or list of str
            Your own tests: `{"age": [20.5, 30], "race": ["Other"]}` leaves other columns to guessing, and
            `["age <= 20.5", 'race == "Other"']` is the whole list. For a table that is already binary, pass
            `list(X.columns)`.
        n_estimators, max_depth, prune
            With any of them, tests are guessed by the paper's recipe: the splits of 40 boosted trees of
            depth 1, less the needless ones. More trees reach weaker features, `max_depth=2` finds features
            that matter only together, and `prune=False` keeps every split.
        loss : {"auto", "error", "squared"}
            What the trees minimise: the error rate, or (the default) the Brier score as a share of the
            labels' variance.
        class_weight : "balanced" or dict
            How much each label counts in the search, as in scikit-learn. It changes which models are found
            and their leaves' labels, and does not weigh the scores.
        depth_budget : int
            Levels of splits plus one, by default 4; 0 for no limit. Each level multiplies the work.
        regularization : float
            The price of a leaf: a tree's objective is its training loss plus this for each leaf.
        rashomon_bound, rashomon_bound_multiplier, rashomon_bound_adder : float
            One of them: the greatest objective, or how far above the best it is, as a share or a difference.
            A tree on the bound is in the set. By default, the bound is chosen to give 10,000 trees or so.
        engine : {"builtin", "praxis", "treefarms"}
            All give the same trees, and only the built-in search takes weights or `loss="squared"`. It is the
            default, except past five levels or past its limit on tests, where an installed engine takes over.
            "praxis" is tree-praxis in its exact mode, and needs the extra `[praxis]`.
        time_limit, memory_limit : float
            Seconds, and gigabytes (by default three quarters of the free memory). Past them it raises
            `TimeoutError` or `MemoryError`, and never gives part of a set. `time_limit=None` is no limit.
        progress : bool
            Show a line of progress in a notebook or terminal.
        missing_values, features, groups, min_group_size, positive, best, sample, seed
            As for `RashomonSet`. Values in `groups` are for the rows of X, or of `test` if it is given.

        Returns
        -------
        RashomonSet
            The models found, with their training and test rows, and the references.

        Examples
        --------
        >>> rs = RashomonSet.fit(X, y, models="trees", exclude="region")
        >>> rs.report.settings.loc["models", "value"]
        ['trees']
        >>> len(rs[0].predict(X)) == len(X)
        True
        """
        given = dict(locals())
        settings = Settings.among(given)
        options = Options(
            None, None, features, MissingCodes.read(missing_values), count_to_keep(best, sample)
        )
        held = settings.test_size or 0.0
        holdout, held = with_test_size(holdout, held) if test is None else (holdout, held)
        split = split_rows(X, y, sample_weight, test, held, groups, settings.seed, settings.task)
        layouts = [list(split.train.table.columns)]
        holdout, left, groups = set_aside(
            holdout, split.test, split.groups, split.classes, layouts, settings.seed
        )
        split = replace(split, test=left, groups=groups)
        grouping.Terms.read(min_group_size)
        check_references(reference)
        source = fit_source(split, positive_class(split.classes, positive, split.train), settings, options)
        fitted = cls(
            source,
            holdout=holdout,
            groups=split.groups,
            min_group_size=min_group_size,
            missing_values=missing_values,
            positive=positive,
            best=best,
            sample=sample,
            seed=settings.seed,
        )
        fitted._table.target = target_name(y)
        call = keywords_as_code(cls.fit, given, layouts[0])
        fitted._table.report = replace(source.report, notes=fitted.notes, call=call, versions=versions())
        add_fitted_references(fitted._table, reference, exclude=exclude, seed=settings.seed)
        return fitted.with_threshold(source.report.settings["value"].get("threshold"))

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
        """The indices in the source of the models held, ascending.

        Returns
        -------
        ndarray of int64
            Model `i` is `rs[i]`, and is the source's own model `i`.

        Examples
        --------
        >>> rs.index[:3].tolist()
        [0, 1, 2]
        """
        return self._table.index

    @property
    def total(self) -> int:
        """The number of models in the source, held or not.

        Returns
        -------
        int
            More than `len(rs)` only after `best=` or `sample=`.

        Examples
        --------
        >>> rs.total == len(rs)
        True
        """
        return self._table.total

    @property
    def summary(self) -> str:
        """The count of models, in words.

        Returns
        -------
        str
            Such as "1,476 models" or "1,000 best of 6,000,000".

        Examples
        --------
        >>> rs.summary == f"{len(rs):,} models"
        True
        """
        return self._table.summary

    @property
    def notes(self) -> tuple[str, ...]:
        """What one must know about the source to read the set rightly.

        Returns
        -------
        tuple of str
            Whole sentences, which the widget shows in its header.

        Examples
        --------
        >>> for note in rs.notes:
        ...     print(note)
        """
        return self._table.notes

    @property
    def report(self) -> Any:
        """What `fit` chose, and why. None for a set from another source.

        Returns
        -------
        Report or None
            It prints as text, and has the DataFrames `settings` and `features`.

        Examples
        --------
        >>> "depth_budget" in rs.report.settings.index
        True
        """
        return self._table.report

    @property
    def positive_label(self) -> Any:
        """The label that F1, precision, recall and the like are about. None above two classes.

        Returns
        -------
        label or None
            The one given as `positive=`, or else the default.

        Examples
        --------
        >>> rs.positive_label in set(y)
        True
        """
        return self._table.positive_label

    @property
    def train(self) -> Rows | None:
        """The training rows, whose `table` is their X.

        Returns
        -------
        Rows or None

        Examples
        --------
        >>> X_train = rs.train.table
        >>> y_train = y[X_train.index]
        """
        return self._table.train

    @train.setter
    def train(self, _: Any) -> None:
        _refuse_new_rows("train")

    @property
    def test(self) -> Rows | None:
        """The test rows, whose `table` is their X. To score other rows, use `add_data`.

        Returns
        -------
        Rows or None

        Examples
        --------
        >>> X_test = rs.test.table
        >>> y_test = y[X_test.index]
        """
        return self._table.test

    @test.setter
    def test(self, _: Any) -> None:
        _refuse_new_rows("test")

    @property
    def threshold(self) -> float | None:
        """The score from which every model predicts the positive label, or None for each one's own rule.

        Returns
        -------
        float or None

        Examples
        --------
        >>> rs.with_threshold(0.2).threshold
        0.2
        """
        return self._table.threshold

    def with_threshold(self, threshold: float | None) -> "RashomonSet":
        """The same models and indices, predicting the positive label from a score of `threshold`.

        Every column, model and export follows it. The result is a view: columns, groups and data that
        are added to either set belong to both.

        Parameters
        ----------
        threshold : float or None
            From 0 to 1. None gives each model its own rule back.

        Returns
        -------
        RashomonSet

        Examples
        --------
        >>> cautious = rs.with_threshold(0.1)
        >>> bool((cautious.column("test_recall_all") >= rs.column("test_recall_all")).all())
        True
        """
        view = copy(self)
        view._table = self._table.with_threshold(threshold)
        return view

    @property
    def columns(self) -> list[str]:
        """The names of the columns. Each can be an axis, the colour or a filter.

        Returns
        -------
        list of str

        Examples
        --------
        >>> "test_auc_all" in rs.columns
        True
        """
        return self._table.columns

    def info(self, name: str) -> ColumnInfo:
        """What a column means.

        Parameters
        ----------
        name : str
            The column's name.

        Returns
        -------
        ColumnInfo
            Its `description`, its `group`, and whether higher or lower is `better`.

        Examples
        --------
        >>> rs.info("test_brier_all").better
        'lower'
        """
        return self._table.info(name)

    def column(self, name: str) -> Array:
        """One column, computed on first use.

        Parameters
        ----------
        name : str
            The column's name.

        Returns
        -------
        ndarray
            One value for each model, in the order of `index`. It is read-only.

        Examples
        --------
        >>> small = rs.index[rs.column("n_leaves") <= 4]
        """
        return self._table.column(name)

    def metrics(self, columns: str | Iterable[str] | None = None, models: Any = None) -> pd.DataFrame:
        """A table of some columns for some models.

        Parameters
        ----------
        columns : str or list of str, optional
            By default, all of them. A column takes 8 bytes a model, so name those you want of a large set.
        models : list of int, optional
            The indices of the models to cover, such as `w.selected`. By default, all that are held.

        Returns
        -------
        DataFrame
            One row for each model, under its index.

        Examples
        --------
        >>> rs.metrics(["test_acc_all", "n_leaves"], models=[0, 1]).shape
        (2, 2)
        """
        return self._table.metrics(columns, models)

    def add_column(self, name: str, values: Any) -> None:
        """Add or replace a column of your own.

        Parameters
        ----------
        name : str
            The column's name.
        values : array, Series or dict
            Numbers or text, one for each model. A Series or dict is matched by model index, and anything
            else goes in the order of `index`.

        Examples
        --------
        >>> rs.add_column("cost", 10 * rs.column("n_features"))
        >>> rs.info("cost").group
        'Your columns'
        """
        self._table.add_column(name, values)

    def add_data(self, name: str, X: Any, y: Any, sample_weight: Any = None) -> None:
        """Score every model on more rows, such as next month's, with no refit.

        It adds `<name>_acc`, `<name>_auc` and the other scores, and `data=name` then works wherever "test"
        does. It replaces earlier data of this name.

        Parameters
        ----------
        name : str
            Any name but "train" and "test".
        X, y
            The rows, matched by column name, and their labels.
        sample_weight : array, optional
            How much each row counts.

        Examples
        --------
        >>> rs.add_data("march", *make_loans(500, seed=1))
        >>> rs.metrics(["test_auc_all", "march_auc"], models=[0]).shape
        (1, 2)
        """
        self._table.add_data(name, (X, y, sample_weight))

    def add_subset(self, name: str, mask: Any, *, data: str | None = None) -> None:
        """Score every model on part of the rows.

        It adds `test_acc[name]`, `test_f1[name]` and `test_coverage[name]`. Any other score can be asked
        for in the same form.

        Parameters
        ----------
        name : str
            The subset's name.
        mask : array of bool
            True for each row of the subset.
        data : str, optional
            "train", "test" or a name given to `add_data`. By default the test rows, else the training
            rows.

        Examples
        --------
        >>> rs.add_subset("renters", rs.test.table["housing"] == "rents")
        >>> "test_acc[renters]" in rs.columns
        True
        """
        self._table.add_subset(name, mask, data)

    def add_groups(
        self,
        name: str,
        values: Any = None,
        *,
        data: str | None = None,
        min_group_size: int | None = None,
        reference: Any = None,
    ) -> None:
        """Add a subset for each group of the test rows (else the training rows), and the gaps between them.

        Missing values form the group `(missing)`. It replaces an earlier grouping of this name, and a plot of
        a group that is gone goes empty. A name is refused if its columns would replace those of another kind.

        Parameters
        ----------
        name : str
            The start of the gaps' names, as in `sex_odds_gap`.
        values : array or str
            Each row's group, or the column that gives it; by default, the column `name`. A column groups
            the set's other data too.
        data : str
            Group only the rows of this name.
        min_group_size : int
            A group enters a gap only where its rate rests on this many rows; by default, the set's own
            number. With fewer than two such groups, the gap is NaN, and the odds gap takes whichever of its
            two rates is left.
        reference
            The group to compare each of the others with. By default, every two groups are compared.

        Examples
        --------
        >>> half = ["odd" if row % 2 else "even" for row in range(len(rs.test))]
        >>> rs.add_groups("half", half, min_group_size=10, reference="even")
        >>> gaps = rs.metrics(["half_odds_gap", "half_impact_ratio"])
        """
        size = self._table.min_group_size if min_group_size is None else min_group_size
        self._table.add_groups(name, values, data, grouping.Terms.read(size, reference))

    def estimate(
        self, index: int, columns: str | Iterable[str] | None = None, confidence: float = 0.95
    ) -> pd.DataFrame:
        """What a model should score on new rows, even if it was picked for its test score.

        Parameters
        ----------
        index : int
            The model's index.
        columns : str or list of str, optional
            Scores or gaps on the test rows. By default accuracy, AUC and each grouping's odds gap.
        confidence : float
            The chance that a column's interval holds for all the models at once, and so for any pick.

        Returns
        -------
        DataFrame
            By column: the `test` value, the `expected` one, and the `low` and `high` of the interval.

        Examples
        --------
        >>> accuracy = rs.estimate(rs.recommend()).loc["test_acc_all"]
        >>> bool(accuracy["low"] < accuracy["expected"] < accuracy["high"])
        True
        """
        return estimates.estimate(self._table, index, columns, confidence)

    def recommend(self, column: str | None = None, *, models: Any = None) -> int:
        """The model that should do best on new rows. Of equals, it is the one with the fewest tests.

        Parameters
        ----------
        column : str, optional
            The score or gap on the test rows to go by. By default, the main score of the first view.
        models : list of int, optional
            The indices of the models to choose among, such as `w.selected`. By default, all that are held.

        Returns
        -------
        int
            The index of the model of best expected value.

        Examples
        --------
        >>> small = rs.index[rs.column("n_tests") <= 2]
        >>> rs.recommend("test_auc_all", models=small) in small
        True
        """
        return estimates.recommend(self._table, column, models)

    def changes(
        self, data: str, column: str | None = None, *, since: str = "test", confidence: float = 0.95
    ) -> pd.DataFrame:
        """Which models do worse on newer rows, by more than chance explains.

        Parameters
        ----------
        data, since : str
            The newer and the older rows: "test", or names given to `add_data`.
        column : str, optional
            A score or a gap, by its name on either. By default, the main score of the first view.
        confidence : float
            The chance that the intervals hold for all the models at once.

        Returns
        -------
        DataFrame
            By model: its value `before` and `after`, the `change` with the `low` and `high` of its
            interval, and whether it has `degraded`.

        Examples
        --------
        >>> rs.add_data("shuffled", X, y.sample(frac=1, random_state=0).to_numpy())
        >>> bool(rs.changes("shuffled", "test_auc_all")["degraded"].any())
        True
        """
        return estimates.changes(self._table, data, column, since, confidence)

    def confirm(
        self, index: int, columns: str | Iterable[str] | None = None, confidence: float = 0.95
    ) -> pd.DataFrame:
        """Score the chosen model on the `holdout` rows, which nothing else reads.

        Each call is recorded in `confirmations`, and each further model widens the interval.

        Parameters
        ----------
        index, columns, confidence
            As for `estimate`.

        Returns
        -------
        DataFrame
            By column: the `value` on the holdout rows, and the `low` and `high` of its interval.

        Examples
        --------
        >>> sealed = RashomonSet([rs[0], rs[1]], test=(X, y), holdout=0.5)
        >>> list(sealed.confirm(sealed.recommend()).columns)
        ['value', 'low', 'high']
        """
        return confirming.confirm(self._table, index, columns, confidence)

    @property
    def confirmations(self) -> pd.DataFrame:
        """Every look at the holdout rows so far.

        Returns
        -------
        DataFrame
            For each column of each call to `confirm`: the `model`, the `threshold` and what it gave.

        Examples
        --------
        >>> len(rs.confirmations)
        0
        """
        return confirming.confirmations(self._table)

    def group_rates(
        self,
        model: int | str,
        groups: str | None = None,
        *,
        data: str | None = None,
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """One model's accuracy, share predicted positive, and true and false positive rates in each group.

        For a quantity, the rates are `mae` and `mean_residual`, with Student's intervals and no `label`
        or `ratio`.

        Parameters
        ----------
        model : int or str
            A model's index, or a reference's name.
        groups : str, optional
            The grouping's name, if there are several.
        data : str, optional
            The rows' name. By default the test rows, else the training rows.
        confidence : float
            Of each interval, which is Clopper and Pearson's for that one rate.

        Returns
        -------
        DataFrame
            By rate and group: the class (`label`), the `rows` that the rate rests on, its `value`, `low` and
            `high`, and whether it is `counted` in the gaps. With a reference group, also the `difference`
            from that group's rate and the `ratio` to it.

        Examples
        --------
        >>> rs.add_groups("half", [row % 2 for row in range(len(rs.test))])
        >>> list(rs.group_rates(0).loc["recall"].index)
        ['0', '1']
        """
        return fairness.group_rates(self._table, model, groups, data, confidence)

    def group_gaps(
        self,
        model: int | str,
        groups: str | None = None,
        *,
        data: str | None = None,
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """One model's gaps between groups, with their intervals and what decides each.

        Parameters
        ----------
        model, groups, data
            As for `group_rates`.
        confidence : float
            Of each interval, which holds for any model picked from the set.

        Returns
        -------
        DataFrame
            By gap: its `value`, and `expected`, `low` and `high` as in `estimate`; the `rate`, the class
            (`label`) and the `higher` and `lower` group that decide it; and the groups `left_out` of it,
            wholly or in one rate, for too few rows.

        Examples
        --------
        >>> rs.add_groups("half", [row % 2 for row in range(len(rs.test))])
        >>> rs.group_gaps(0).loc["tpr_gap", "rate"]
        'recall'
        """
        return fairness.group_gaps(self._table, model, groups, data, confidence)

    def less_discriminatory(
        self,
        model: int | str,
        gap: str | None = None,
        *,
        tolerance: float = 0.01,
        score: str | None = None,
        models: Any = None,
        confidence: float = 0.95,
    ) -> fairness.Alternative:
        """Look for a model that is fairer than this one, and about as accurate.

        Parameters
        ----------
        model : int or str
            A model's index, or a reference's name.
        gap : str, optional
            A column such as `"sex_parity_gap"` or `"sex_impact_ratio"`. By default, the odds gap of the only
            grouping, or for a quantity its residual gap.
        tolerance : float
            How much of the score the alternative may lose: 0.01 is one point.
        score : {"acc", "balanced_acc", "auc", "r2"}, optional
            By default accuracy, or balanced accuracy where a class is under a fifth of the rows. A quantity
            has only R².
        models : indices, optional
            The models to look among. By default, all that are held.
        confidence : float
            Of the intervals, which allow for the alternative's having been picked from the set.

        Returns
        -------
        Alternative
            Its `answer` is "yes", "cannot tell" or "none". `model` is the alternative's index, `differences`
            has both differences with their intervals, and `verdict` is a sentence.

        Examples
        --------
        >>> rs.add_groups("half", [row % 2 for row in range(len(rs.test))])
        >>> rs.less_discriminatory(0, "half_parity_gap").answer == "yes"
        False
        """
        table = self._table
        return fairness.less_discriminatory(
            table, model, gap, tolerance, score, table.scope(models), confidence
        )

    def missing_patterns(
        self, *, models: Any = None, at_least: bool = False, data: str | None = None
    ) -> pd.DataFrame:
        """How the models fare on each pattern of missing features.

        Parameters
        ----------
        models : list of int, optional
            The indices of the models to cover, such as `w.selected`. By default, all that are held.
        at_least : bool
            Whether a pattern also takes in the rows that miss further features.
        data : str, optional
            "train", "test" or a name given to `add_data`. By default the test rows, else the training
            rows.

        Returns
        -------
        DataFrame
            For each pattern: its rows, the spread of coverage and accuracy on them, and the model of best
            expected accuracy, which is missing for a pattern of under 20 rows.
            For a quantity, RMSE and mean residual replace accuracy, over the models that answer those rows.

        Examples
        --------
        >>> "missing=credit_score" in rs.missing_patterns().index
        True
        """
        found = missing_patterns(self._table, data, self._table.scope(models), at_least)
        return self._captioned(found, models)

    def reliance(
        self, features: str | Iterable[str], *, data: str = "train", kind: str = "ratio", given: Any = None
    ) -> FloatArray:
        """How much each model's loss grows when the rows swap their values of a feature.

        Parameters
        ----------
        features : str or list of str
            One feature, or several to swap together.
        data : str
            The rows to use: "train", "test" or a name given to `add_data`.
        kind : {"ratio", "difference"}
            Divide the loss after swapping by the loss before, or subtract it.
        given : list of str or "others", optional
            Conditional reliance: a row takes the feature only from rows that equal it in these columns,
            or that are like it in all the other features. A row with no match keeps its own loss, so round a
            column of many values first. "others" matches exactly if 95% of the rows have a match, and
            otherwise within the leaves of a tree that predicts the feature from the others.

        Returns
        -------
        ndarray
            One value for each model, in the order of `index`.

        Examples
        --------
        >>> unused = rs.column("debt_ratio_used") == 0
        >>> bool((rs.reliance("debt_ratio")[unused] == 1).all())
        True
        """
        family = self._table.require_family("reliance")
        together, rows = reliance.read_features(features, family), self._table.rows_of(data)
        return reliance.reliance(
            family, rows, together, reliance.read_kind(kind), read_given(given, family, rows)
        )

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
        given: Any = None,
        confidence: float | None = None,
    ) -> pd.DataFrame:
        """Model class reliance: the least and greatest reliance on each feature among good models.

        With no bound, `models` or `confidence`, it covers every tree of the source, held or not. A table that
        covers only the held models says so in its corner. A model with no loss has no ratio.

        Parameters
        ----------
        data : str
            The rows to use: "train", "test" or a name given to `add_data`.
        kind : {"ratio", "difference"}
            Divide the loss after swapping by the loss before, or subtract it.
        epsilon : float, optional
            Count only the models whose loss is at most this much above that of `reference`.
        reference : int, optional
            A model's index. By default, the model of lowest loss.
        max_loss : float, optional
            Count only the models whose loss is at most this.
        models : list of int, optional
            The indices of the models to cover, such as `w.selected`. By default, all that are held.
        features : list, optional
            By default, all. An entry may itself be a list, to swap together.
        given : list of str or "others", optional
            As for `reliance`.
        confidence : float, optional
            Such as 0.95: add `lower_bound` and `upper_bound`, which allow for the sampling of rows. They are
            for the same models on the whole population, and under `epsilon` or `max_loss` they take in every
            model that may be within it there.

        Returns
        -------
        DataFrame
            For each feature: `lower`, `upper`, and the models that have them.

        Examples
        --------
        >>> ends = rs.mcr(epsilon=0.01)
        >>> bool((ends["lower"] <= ends["upper"]).all())
        True
        """
        table = self._table
        family, rows, positions = table.require_family("mcr"), table.rows_of(data), table.scope(models)
        sets = reliance.read_sets(features, family)
        kind, given = reliance.read_kind(kind), read_given(given, family, rows)
        bound = mcr.LossBound(epsilon, None if reference is None else table.check_index(reference), max_loss)
        level = None if confidence is None else estimates.read_confidence(confidence)
        found, is_whole = mcr.mcr_table(family, rows, sets, kind, given, positions, bound, level)
        return found if is_whole else self._captioned(found, models)

    def cost_of_dropping(
        self, features: Iterable[str | Iterable[str]] | None = None, *, progress: bool = True
    ) -> pd.DataFrame:
        """What is lost when the set's search is run again without a feature, with new tests for the others.

        It needs a set from `fit`, or a TREEFARMS. It searches for each kind of model that the set has.
        The columns whose tests `fit` guessed get up to 24 new ones.

        Parameters
        ----------
        features : list, optional
            By default, each in turn. An entry may itself be a list, to drop together.
        progress : bool
            Show a line of progress in a notebook or terminal.

        Returns
        -------
        DataFrame
            For each feature: `cost`, the rise in the best objective or else 0, and `within_bound`, whether
            some model without it is still good enough for the set. With both trees and scorecards, the cost
            is that of the kind that does best without it. A scorecard's objective is its log loss, or its
            squared error, as a share of a constant's. Where `fit` narrowed the bound only to keep the set
            small, this goes by the bound before that.

        Examples
        --------
        >>> rs.cost_of_dropping(["debt_ratio", ["credit_score", "debt_ratio"]]).index.tolist()
        ['debt_ratio', 'credit_score+debt_ratio']
        """
        searcher = self._table.require_searcher("cost_of_dropping")
        sets = reliance.read_sets(features, self._table.require_family("cost_of_dropping"))
        return cost_table(searcher, sets, progress)

    def importance_distribution(
        self,
        n_resamples: int = 50,
        *,
        features: Iterable[str | Iterable[str]] | None = None,
        seed: int = 0,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """Each feature's importance among the good models of many bootstrap resamples of the training rows.

        This is the Rashomon importance distribution. Importance is the rise in loss when rows swap the
        feature, and each resample counts equally. Each search has the set's own tests, and a bound as far
        from that resample's best. Of over a million models it scores a uniform sample, and the quantiles are
        good to 0.05% in rank. It needs a set from `fit`, or a TREEFARMS.

        Parameters
        ----------
        n_resamples : int
            How many times to find the set again.
        features : list, optional
            By default, all. An entry may itself be a list, to swap together.
        seed : int
            For the resamples.
        n_jobs : int, optional
            Workers, as in joblib. They do not change the result.
        progress : bool
            Show a line of progress in a notebook or terminal.

        Returns
        -------
        DataFrame
            For each feature: `mean`, the quantiles `q05`, `q25`, `q50`, `q75` and `q95`, and
            `share_positive`.

        Examples
        --------
        >>> rs.importance_distribution(5)["mean"].idxmax()
        'debt_ratio'
        """
        searcher = self._table.require_searcher("importance_distribution")
        family, count = self._table.require_family("This"), whole_number("n_resamples", n_resamples, 1)
        sets, seed = reliance.read_sets(features, family), whole_number("seed=", seed, 0)
        return distribution_table(
            Resampler.of(searcher, family.threshold, sets, seed), count, n_jobs, progress
        )

    def votes(self, X: Any = None, *, models: Any = None, data: str | None = None) -> pd.DataFrame:
        """For each row, the share of the models that predict each label.

        A classifier that refuses a row predicts none, so that row's shares add up to less than 1.

        Parameters
        ----------
        X : table, optional
            New rows, in place of the set's own.
        models : list of int, optional
            The indices of the models to cover, such as `w.selected`. By default, all that are held.
        data : str, optional
            "train", "test" or a name given to `add_data`. By default the test rows, else the training
            rows.

        Returns
        -------
        DataFrame
            Rows by labels. For a quantity, the `mean`, `min` and `max` of the values predicted for each row.

        Examples
        --------
        >>> rs.votes(X[:2]).sum(axis=1).round(9).tolist()
        [1.0, 1.0]
        """
        table = self._table
        family, positions = table.require_family("votes"), table.scope(models)
        if X is not None and data is not None:
            raise ValueError("Pass the rows X, or data= the name of the set's own rows, not both.")
        rows = table.dataset(data).rows if X is None else Rows.unlabelled(as_table(X, "data", family.layouts))
        return self._captioned(votes.vote_table(family, rows, positions), models)

    def multiplicity(
        self, *, models: Any = None, reference: int | None = None, data: str | None = None
    ) -> pd.Series:
        """How far equally good models disagree.

        Parameters
        ----------
        models : list of int, optional
            The indices of the models to cover, such as `w.selected`. By default, all that are held.
        reference : int, optional
            The model to measure against. By default, the one of best objective, or else of lowest loss.
        data : str, optional
            "train", "test" or a name given to `add_data`. By default the test rows, else the training
            rows.

        Returns
        -------
        Series
            `ambiguity` is the share of rows on which any model differs from the reference, `discrepancy`
            is the most that one model differs, and `majority_acc` is the accuracy of their vote, in which a
            tie goes to the lowest label.
            For a quantity they are distances, averaged over the rows: `ambiguity` that of each row's farthest
            prediction, and `discrepancy` that of the farthest model. `ensemble_rmse` is of their mean.

        Examples
        --------
        >>> float(rs.multiplicity(models=[0], reference=0)["ambiguity"])
        0.0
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
        """The share of rows predicted positive when a feature is set to each of its values in turn.

        Parameters
        ----------
        feature : str or (str, str)
            One feature, or a pair.
        models : list of int, optional
            The indices of the models to cover, such as `w.selected`. By default, all that are held.
        response : {"label", "proba"}
            Average the predicted label, or the score. For a quantity, both give the predicted value.
        label : optional
            The class that the result is about. By default, the positive one.
        kind : {"average", "individual"}
            With "individual", one line for each row (ICE), averaged over the models.
        data : str
            The rows to use: "train", "test" or a name given to `add_data`.

        Returns
        -------
        DataFrame
            For each value: the `mean`, `min` and `max` over the models. For ICE, rows by values.

        Notes
        -----
        For trees on raw numbers, the values are every distinct number or, above 100, quantiles and the
        numbers on each side of every cut. On binary columns such as `age<=22.5` they are the intervals
        between the cuts, and `table.loc[30]` finds the one that holds 30. For text, one-hot columns or a
        group in `features`, they are the categories or combinations that occur. If rows miss the feature,
        "missing" is one more value.

        Other libraries' models predict every row at up to 30 values: quantiles of a number, or the commonest
        categories. So do scikit-learn's trees for `response="proba"`, or if they cut one feature in over 250
        places. Rows that any model refuses for a missing value are left out for all of them. Weighted rows
        count by their weight.

        Examples
        --------
        >>> list(rs.partial_dependence("late_payments"))
        ['mean', 'min', 'max']
        """
        table = self._table
        family, rows = table.require_family("partial_dependence"), table.rows_of(data)
        target = effects.class_of(family, table.positive, label)
        found = effects.partial_dependence(family, rows, feature, table.scope(models), target, response, kind)
        return found if table.caveat(models) is None else self._captioned(found, models)

    def add_monotonicity(
        self,
        feature: str,
        direction: str = "increasing",
        *,
        on: str = "rows",
        response: str = "proba",
        label: Any = None,
    ) -> str:
        """Add a column that is 1 for the models that move only one way as a feature rises.

        Parameters
        ----------
        feature : str
            A feature whose values have an order.
        direction : {"increasing", "decreasing"}
            Whether the score may never fall, or never rise.
        on : {"rows", "average"}
            Whether that must hold for every training row, or only for the partial dependence.
        response : {"proba", "label"}
            Whether to check the score, or only the predicted label, as is done for a model that has no
            `predict_proba`. For a quantity, both check the value.
        label : optional
            The class that the result is about. By default, the positive one.

        Returns
        -------
        str
            The new column's name.

        Examples
        --------
        >>> rs.add_monotonicity("late_payments")
        'late_payments_increasing'
        """
        table = self._table
        family, rows = table.require_family("add_monotonicity"), table.rows_of("train")
        target = effects.class_of(family, table.positive, label)
        column = effects.monotonicity_column(family, rows, feature, target, direction, on, response)
        return table.define([column])[0]

    @property
    def references(self) -> pd.DataFrame:
        """The models to measure the set against. They are not in `len`, a selection or a range.

        Returns
        -------
        DataFrame
            By name, their values in the set's columns of scores, gaps and payoffs.

        Examples
        --------
        >>> list(rs.references.index)
        ['constant', 'linear', 'boosting']
        """
        return References(self._table).frame()

    def add_reference(self, name: str, model: Any) -> None:
        """Add or replace a model to measure the set against, such as the one in use today.

        Parameters
        ----------
        name : str
            What the plot, `references` and `compare` call it.
        model
            A fitted classifier or regressor that takes the set's rows.

        Examples
        --------
        >>> rs.add_reference("last year", rs[1])
        >>> rs.compare(0, "last year").b
        'last year'
        """
        add_references(self._table, {name: model})

    def compare(
        self,
        a: int | str,
        b: int | str,
        *,
        data: str | None = None,
        subset: Any = None,
        label: Any = None,
        time: Any = None,
    ) -> Comparison:
        """Two models side by side, on the same rows.

        Parameters
        ----------
        a, b : int or str
            A model's index, or a reference's name.
        data : str, optional
            "train", "test" or a name given to `add_data`. By default the test rows, else the training
            rows.
        subset : str or array of bool, optional
            The name of a subset or a group, or a mask over the rows.
        label : optional
            The class that the result is about. By default, the positive one.
        time : str or array, optional
            A column's name, or a time for each row, for `Comparison.over_time`.

        Returns
        -------
        Comparison
            In a notebook, it shows as the Compare tab does.

        Examples
        --------
        >>> both = rs.compare(0, 1)
        >>> both.metrics.loc["auc", "better"]
        'higher'
        """
        table = self._table
        first, second = map(References(table).entrant, (a, b))
        scorer, named = table.dataset(data).part(subset), subset if isinstance(subset, str) else None
        pair = pair_up(first, second, scorer, named, table.missing_codes)
        return Comparison(pair, verdicts(table, pair), table.positive, label, time)

    def add_payoff(
        self,
        payoff: Any,
        name: str = "payoff",
        *,
        data: str | None = None,
        subset: Any = None,
        label: Any = None,
    ) -> None:
        """Add or replace a column of what each model's decisions would earn in all.

        On test rows it also adds `expected_<name>`, the total to expect on as many new rows, by which
        `recommend(name)` chooses. `estimate`, `confirm` and `changes` give totals for that many rows too.

        Parameters
        ----------
        payoff : dict or 2 × 2 array
            What one row earns, by outcome: `{"tp": 5, "fp": -1}`, or `[[tn, fp], [fn, tp]]`. A cost is
            negative, and an outcome that is left out earns nothing.
        name : str
            The column's name.
        data : str, optional
            "train", "test" or a name given to `add_data`. By default the test rows, else the training
            rows.
        subset : str or array of bool, optional
            The name of a subset or a group, or a mask over the rows.
        label : optional
            The class that the result is about. By default, the positive one.

        Examples
        --------
        >>> rs.add_payoff({"tp": 5, "fp": -1}, "gain")
        >>> rs.info("gain").better
        'higher'
        """
        table = self._table
        classes, scorer = table.require_family("add_payoff").classes, table.dataset(data).part(subset)
        table.define([payoff_column(name, payoff, scorer, classes, label)])
        estimates.list_expected(table, name)

    def save(self, path: File, *, rows: bool = True) -> None:
        """Write the set to one file, which holds no pickle and opens in every later release.

        Other people's models are saved as their predictions.

        Parameters
        ----------
        path : str, Path or binary file
            By custom, its name ends in ".varset". An earlier file is replaced whole or not at all.
        rows : bool
            With False, the file holds no rows of data, and only the columns that have been computed.

        Examples
        --------
        >>> rs.save("loans.varset")
        """
        saved.save(path, self._table, rows)

    @classmethod
    def load(cls, path: File, *, models: Any = None) -> "RashomonSet":
        """The set that `save` wrote, with the same indices, columns, rows and references. It runs no code.

        Parameters
        ----------
        path : str, Path or binary file
            A file from `RashomonSet.save` or `VARWidget.save`.
        models : dict or list, optional
            Other people's models by name or index, to hand them in again. Without them, those models can
            answer only for the set's own rows.

        Returns
        -------
        RashomonSet

        Examples
        --------
        >>> rs.save("loans.varset")
        >>> RashomonSet.load("loans.varset").columns == rs.columns
        True
        """
        return set_of(saved.load(path, models)[0])

    def _captioned(self, result: pd.DataFrame, models: Any) -> pd.DataFrame:
        """A result about all held models says so, in its corner, if the source has more."""
        return result.rename_axis(columns=self._table.caveat(models))


def set_of(table: ModelTable) -> RashomonSet:
    rs = object.__new__(RashomonSet)
    rs._table = table
    return rs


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
