"""RashomonSet: every number about a set of models, with no widget and no browser."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis import groups as grouping
from var_widget.analysis import mcr, missing, reliance, votes
from var_widget.analysis.compare import Comparison, Part, choose_part, pair_up, profit
from var_widget.analysis.effects import reports as effects
from var_widget.arrays import BoolArray, FloatArray
from var_widget.data.labels import positive_class
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes, as_table, one_or_many
from var_widget.fitting.fit import fit_source
from var_widget.fitting.settings import Settings
from var_widget.fitting.split import split_rows
from var_widget.held import choose_ranks, count_to_keep
from var_widget.model_table import ModelTable
from var_widget.names import check_name, whole_number
from var_widget.sources import read_source
from var_widget.sources.source import Options


class RashomonSet(ModelTable):
    """A set of nearly equally good models, and their metrics.

    Parameters
    ----------
    source
        A fitted TREEFARMS, PRAXIS or ArborEnum; a list or dict of fitted classifiers; or a table of
        metrics with one row a model, or the path of one.
    train, test : (X, y)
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
        Hold only this many models: those of lowest objective, or a uniform sample.
    seed : int
        For `sample`, and for estimates.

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
    ) -> None:
        seed, keep = whole_number("seed=", seed, 0), count_to_keep(best, sample)
        options = Options(train, test, features, MissingCodes.read(missing_values), keep, seed)
        read = read_source(source, options)
        options.check_size(read.total)
        ranks = choose_ranks(read, keep, sample is not None, seed)
        super().__init__(read, ranks, sample is not None, options.missing, positive)

        self.subsets: dict[str, BoolArray] = {}  # masks over `rows`
        self.groups: dict[str, list[str]] = {}  # each grouping's subsets
        if groups is not None:
            self.require_family("groups=")
            for name, values in grouping.named_groupings(groups, self.rows).items():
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

    def add_subset(self, name: str, mask: Any) -> None:
        """Add `test_acc[name]`, `test_f1[name]` and `test_coverage[name]` for part of the test rows.

        With no test rows, the mask is over the training rows and the columns start with `train_`.
        """
        self.require_family("add_subset")
        check_name("subset", name)
        rows = grouping.read_mask(name, mask, self.rows)
        columns = list(grouping.subset_columns(self.scorer(rows), self.split, name, "Subsets"))
        self.check_free(columns)
        self.subsets = self.subsets | {name: rows}
        self.define(columns)

    def add_groups(self, name: str, values: Any = None) -> None:
        """Add a subset for each group of the test rows (else the training rows), and the gaps between them.

        `values` gives each row's group, or names the column that does; by default, the column `name`.
        It replaces an earlier grouping of this name.
        """
        self.require_family("add_groups")
        check_name("grouping", name)
        masks = grouping.read_groups(name, name if values is None else values, self.rows, self.missing_codes)
        scorers = {subset: self.scorer(mask) for subset, mask in masks.items()}
        columns = list(grouping.group_columns(name, scorers, self.split))
        self.check_free(columns)
        earlier = [info for info in map(self.info, self.columns) if info.group == columns[0].info.group]
        others = {key: mask for key, mask in self.subsets.items() if key not in self.groups.get(name, ())}
        self.subsets, self.groups = others | masks, self.groups | {name: list(masks)}
        self.define([*map(grouping.emptied, earlier), *columns])

    def missing_patterns(self, *, models: Any = None, at_least: bool = False) -> pd.DataFrame:
        """One row for each pattern of missing features in the test rows (else the training rows).

        It gives the pattern's rows, the spread of coverage and accuracy on them, and the most accurate
        model. With `at_least`, a pattern also takes in the rows that miss further features.
        """
        family = self.require_family("missing_patterns")
        table = missing.pattern_table(family, self.scorer(), self.scope(models), at_least)
        table["best_model"] = self.indices(table["best_model"].to_numpy())
        return self.captioned(table, models)

    def reliance(
        self, features: str | Iterable[str], *, data: str = "train", kind: str = "ratio"
    ) -> FloatArray:
        """Each model's reliance on a feature, or on several switched together, in the order of `index`."""
        family = self.require_family("reliance")
        together = reliance.read_features(features, family)
        return reliance.reliance(family, self.rows_of(data), together, reliance.read_kind(kind))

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
        family, rows, positions = self.require_family("mcr"), self.rows_of(data), self.scope(models)
        listed = family.features if features is None else one_or_many(features)
        sets = [reliance.read_features(each, family) for each in listed]
        if any(bound is not None for bound in (epsilon, reference, max_loss)):
            rank = None if reference is None else self.rank(reference)
            good = mcr.within_bound(family, rows, epsilon, rank, max_loss)
            positions = np.flatnonzero(good) if positions is None else positions[good[positions]]
            if not len(positions):
                raise ValueError("None of the given models is within the bound on loss.")
        found = list(mcr.intervals(family, rows, sets, reliance.read_kind(kind), positions))
        table = mcr.as_frame(found, sets)
        return table if mcr.covers_source(family, positions) else self.captioned(table, models)

    def votes(self, X: Any = None, *, models: Any = None) -> pd.DataFrame:
        """Rows (by default the test rows) by class labels: the share of the models that predict each.

        A classifier that refuses a row predicts none, so that row's shares add up to less than 1.
        """
        family, positions = self.require_family("votes"), self.scope(models)
        rows = self.rows if X is None else Rows.unlabelled(as_table(X, "data", family.layouts))
        shares = family.votes(rows, positions) / len(self if positions is None else positions)
        table = pd.DataFrame(shares.T, index=rows.table.index, columns=family.classes)
        return self.captioned(table, models)

    def multiplicity(self, *, models: Any = None, reference: int | None = None) -> pd.Series:
        """`ambiguity`, `discrepancy` and `majority_acc` of the models, on the test rows (else training rows).

        Ambiguity is the share of rows on which any of them differs from `reference` (by default the model
        of best objective), and discrepancy the most that one of them differs.
        """
        family = self.require_family("multiplicity")
        rank = (
            votes.reference_rank(family, self.train or self.rows)
            if reference is None
            else self.rank(reference)
        )
        found = votes.multiplicity(family, self.rows, rank, self.scope(models))
        return pd.Series(found, name=self._caveat(models))

    def partial_dependence(
        self,
        feature: str | tuple[str, str],
        *,
        models: Any = None,
        response: str = "label",
        label: Any = None,
        kind: str = "average",
    ) -> pd.DataFrame:
        """The share of training rows predicted positive when a feature, or a pair, is set to each value.

        Gives its `mean`, `min` and `max` over the models. `response="proba"` gives the rows' mean score, and
        `label` names another class. `kind="individual"` gives ICE: rows by values, averaged over the models.
        """
        family, rows = self.require_family("partial_dependence"), self.rows_of("train")
        target = effects.class_of(family, self.positive, label)
        table = effects.partial_dependence(family, rows, feature, self.scope(models), target, response, kind)
        return table if self._caveat(models) is None else self.captioned(table, models)

    def add_monotonicity(
        self, feature: str, direction: str = "increasing", *, on: str = "rows", label: Any = None
    ) -> str:
        """Add a column that is 1 for models whose prediction never falls as a feature rises, and name it.

        `direction="decreasing"` asks that it never rises. It must hold for every training row, or with
        `on="average"` only for the partial dependence. `label` names a class other than the positive one.
        """
        family, rows = self.require_family("add_monotonicity"), self.rows_of("train")
        target = effects.class_of(family, self.positive, label)
        return self.define([effects.monotonicity_column(family, rows, feature, target, direction, on)])[0]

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
        family, part = self.require_family("compare"), self._part(data, subset)
        names = {} if self.names is None else dict(zip(self.index.tolist(), self.names, strict=True))
        pair = pair_up(family, self.rank(a), self.rank(b), names, part, self.missing_codes)
        return Comparison(pair, self.positive, label, time)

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
        classes, part = self.require_family("add_payoff").classes, self._part(data, subset)
        self.define([profit.payoff_column(name, payoff, part, classes, self.positive, label)])

    def _part(self, data: str | None, subset: Any) -> Part:
        data = self.split if data is None else data
        return choose_part(self.rows_of(data), data, subset, self.subsets if data == self.split else None)
