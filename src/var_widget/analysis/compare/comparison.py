"""What `rs.compare` gives."""

from collections.abc import Callable
from functools import cached_property
from html import escape
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from var_widget.analysis import ranking
from var_widget.analysis.compare import curves, scores, timeline
from var_widget.analysis.compare.curves import profit_curve
from var_widget.analysis.compare.pair import Pair
from var_widget.analysis.compare.rules import Rules, find_rules
from var_widget.analysis.compare.ties import Steps, binned, check_bins
from var_widget.analysis.compare.verdicts import Verdicts, table_number
from var_widget.analysis.payoff import Payoff
from var_widget.arrays import FloatArray
from var_widget.data.rows import choose_class
from var_widget.data.tables import plain

BINS = 10
PERIODS = 36
MOST_RULES_SHOWN = 12
NOTES = {
    "margin": "{} has no probabilities. Its decision function, scaled so that 0.5 is the boundary, "
    "orders the rows; its mean score is the share that it predicts.",
    "label": "{} has no probabilities, so its score is 1 for the class that it predicts and 0 for others.",
}


class Comparison:
    """Two models, a and b, on the same rows. Made by `RashomonSet.compare`.

    Every difference is b less a. Curves set one class, `label`, against the rest; a tree's score for it
    is its share of the training rows in the leaf. Only `differences`, which resamples the rows, depends
    on their order.
    Weighted rows count by their weight everywhere, so a number of rows is then a total weight.

    For a quantity, a score is the predicted value, and all is in the target's units. `residuals` then
    takes the place of `roc`, `auc`, `at_threshold`, `profit` and `best_threshold`, which raise an error.

    Attributes
    ----------
    a, b : int or str
        The models' indices, or a reference's name.

    Notes
    -----
    A model with only a `decision_function`, for two classes, is scored by its margin, scaled to 0..1 with the
    boundary at 0.5. Mean scores and blends use its predictions. A model with neither that nor `predict_proba`
    scores 1 for the class that it predicts, and otherwise 0. These two kinds have no Brier score or log loss.
    Rows that a model refuses for a missing value count as wrong, and the curves use the rows that both
    answer. `notes` says when any of this applies.

    Examples
    --------
    >>> both = rs.compare(0, 1)
    >>> list(both.metrics.columns)
    ['a', 'b', 'difference', 'better']
    >>> both.gap.low < both.gap.high
    True
    """

    # The widget that shows one in a cell. Set by the package, so that analyses need no widget.
    viewer: ClassVar[Callable[["Comparison"], Any] | None] = None

    def __init__(
        self, pair: Pair, verdicts: Verdicts, positive: int | None, label: Any = None, time: Any = None
    ) -> None:
        self.pair, self.positive, self._verdicts = pair, positive, verdicts
        self.a, self.b = pair.a.key, pair.b.key
        self.klass = choose_class(pair.classes, positive, self._checked(label))
        self.times = None if time is None else timeline.read_time(time, pair)

    @property
    def label(self) -> Any:
        """The class that curves set against the rest. None for a quantity."""
        return None if self.pair.is_quantity else plain(self.pair.classes[self.klass])

    @property
    def notes(self) -> list[str]:
        """What one must know about these two models to read the comparison rightly."""
        pair = self.pair
        notes = [NOTES[side.kind].format(side.name) for side in (pair.a, pair.b) if side.kind in NOTES]
        if (refused := int((~pair.answered).sum())) and pair.is_quantity:
            notes.append(
                f"A model refuses {refused:,} of the rows for a missing value, "
                f"so both are compared on the other {pair.answered.sum():,}."
            )
        elif refused:
            notes.append(
                f"A model refuses {refused:,} of the rows for a missing value, and there it counts as wrong. "
                f"The metrics of scores, the curves and the blend are on the other {pair.answered.sum():,}."
            )
        if pair.rows.weight is not None:
            notes.append("The rows are weighted, so each count in a table or chart is a total weight.")
        if self.positive is not None:
            label = plain(pair.classes[self.positive])
            notes.append(f"F1, precision, recall and the false positive rate are for the label {label!r}.")
        return list(dict.fromkeys(notes))

    @property
    def metrics(self) -> pd.DataFrame:
        """For each metric: `a`, `b`, their `difference`, and whether higher or lower is `better`.

        The metrics are scikit-learn's. Above two classes they are macro averages, and AUC sets each class
        against the rest. `predict_seconds` is the fastest of up to five calls of `predict` on these rows.
        """
        return self._metrics.copy()

    @cached_property
    def gap(self) -> scores.PairedTest:
        """The difference in accuracy, or in mean absolute error, with a paired test and interval."""
        if self.pair.is_quantity:
            return scores.error_gap(self.pair.scored, self._verdicts)
        return scores.accuracy_gap(self.pair, self._verdicts)

    @property
    def verdict(self) -> str:
        """Which model is better, and whether that is more than noise, in a sentence or two.

        It goes by accuracy, or by balanced accuracy where a class is under a fifth of the rows, and adds AUC
        where that shows a winner and accuracy does not agree. For a quantity, it goes by mean absolute error.
        """
        return scores.verdict(self.gap, self._verdicts)

    @property
    def differences(self) -> pd.DataFrame:
        """For accuracy, AUC and each grouping's parity and odds gaps: which model is really better.

        It gives `a`, `b`, their `difference`, and the `low` and `high` of a 95% interval that holds for
        any two models picked from the set. `winner` is "a" or "b" where that leaves out zero.
        For a quantity, it has RMSE, MAE and each grouping's residual and MAE gaps.
        """
        return self._verdicts.frame()

    @property
    def rules(self) -> pd.DataFrame:
        """Where the models disagree, most rows first.

        Of the `rows` that meet a rule's `conditions`, they `disagree` on some, and of those each model is
        right on `a_right` and `b_right`. Between two trees, a rule is the overlap of two leaves, so they
        disagree on all of them. Its thresholds have six digits, or more where these rows need them. For other
        models the rules come from a tree of depth 3 that is fitted to the disagreements, and `a_says` and
        `b_says` give the commonest one.

        For a quantity, `a_says`, `b_says` and `actual` are means over a rule's `rows`, and `a_mae` and
        `b_mae` the errors there. The rules whose rows differ most in all come first.
        """
        return self.found_rules.table.copy()

    def disagreeing_rows(self, rule: int | None = None) -> pd.DataFrame:
        """The rows on which the models disagree, or those under one rule, with their own index.

        After the table's columns come `actual`, `a_says`, `b_says`, `a_score`, `b_score` and `rule`. Where
        the table has one of these names already, the added column's name ends in an underscore.
        A quantity has no scores.

        Parameters
        ----------
        rule : int, optional
            A number in `rules`.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> rows = both.disagreeing_rows()
        >>> bool((rows["a_says"] != rows["b_says"]).all())
        True
        """
        pair, rules = self.pair, self.found_rules
        if rule is not None and rule not in rules.table.index:
            raise ValueError(
                f"There is no rule {rule!r}. The {len(rules.table):,} rules are numbered from 1."
            )
        chosen = pair.disagree if rule is None else pair.disagree & (rules.of_row == rule)
        if pair.is_quantity:
            added = {"actual": pair.actual(0)[chosen]}
        else:
            added = {"actual": pair.classes[pair.y[chosen]]}
            added |= {f"{key}_says": pair.labels(side.predicted[chosen]) for key, side in pair.sides.items()}
        noun = "says" if pair.is_quantity else "score"
        added |= {f"{key}_{noun}": side.score[chosen, self.klass] for key, side in pair.sides.items()}
        table = pair.rows.table[chosen].copy()
        for name, values in (added | {"rule": rules.of_row[chosen]}).items():
            while name in table.columns:
                name += "_"
            table[name] = values
        return table

    def lift(self, bins: int = BINS, *, label: Any = None) -> pd.DataFrame:
        """By model and bin of ascending score: `low`, `high`, `rows`, and the `predicted` and `actual` means.

        Rows of equal score share a bin, so bins differ in size and there can be fewer than `bins`.

        Parameters
        ----------
        bins : int
            The most bins, from 1 to 100.
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> list(both.lift(5).columns)
        ['low', 'high', 'rows', 'predicted', 'actual']
        """
        pair, klass, tables = self.pair.scored, self._class(label), {}
        for key, side in pair.sides.items():
            values = {"predicted": side.expected[:, klass], "actual": pair.actual(klass)}
            tables[key] = binned(side.score[:, klass], check_bins(bins), values, pair.rows.weight)
        return pd.concat(tables, names=["model"])

    def dual_lift(self, bins: int = BINS, *, label: Any = None) -> pd.DataFrame:
        """By bin of b's score less a's: `low`, `high`, `rows`, mean scores `a` and `b`, and `actual`.

        Parameters
        ----------
        bins : int
            The most bins, from 1 to 100.
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> list(both.dual_lift(5).columns)
        ['low', 'high', 'rows', 'a', 'b', 'actual']
        """
        return curves.dual_lift(self.pair.scored, self._class(label), check_bins(bins))

    def residuals(self, bins: int = BINS) -> pd.DataFrame:
        """For a quantity: the actual less the predicted value, by model and bin of ascending prediction.

        The bins are those of `lift`. Each has the residuals' `mean`, and their 10th and 90th percentiles.

        Parameters
        ----------
        bins : int
            The most bins, from 1 to 100.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> from sklearn.tree import DecisionTreeRegressor
        >>> from var_widget import RashomonSet
        >>> sizes, prices = [[size] for size in range(40)], [size**1.5 for size in range(40)]
        >>> trees = [DecisionTreeRegressor(max_depth=depth).fit(sizes, prices) for depth in (1, 2)]
        >>> list(RashomonSet(trees, test=(sizes, prices)).compare(0, 1).residuals().columns)
        ['low', 'high', 'rows', 'predicted', 'mean', 'p10', 'p90']
        """
        if not self.pair.is_quantity:
            raise ValueError("Residuals need a quantity, and these models predict labels. Use lift.")
        tables = {key: curves.residuals(self.pair.scored, key, check_bins(bins)) for key in "ab"}
        return pd.concat(tables, names=["model"])

    def roc(self, *, label: Any = None) -> pd.DataFrame:
        """By model: `fpr` and `tpr` when rows that score at least each `threshold` are called `label`.

        Parameters
        ----------
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> both.roc().loc["a"].iloc[0].tolist()
        [inf, 0.0, 0.0]
        """
        return self._each(curves.roc, label)

    def auc(self, *, label: Any = None) -> pd.Series:
        """By model, the area under `roc`. NaN where all the rows, or none, have the class.

        Parameters
        ----------
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        Series

        Examples
        --------
        >>> list(both.auc().index)
        ['a', 'b']
        """
        areas = {key: self._steps(key, label).measure(ranking.auc) for key in "ab"}
        return pd.Series(areas, name="auc").rename_axis("model")

    def at_threshold(self, threshold: Any = 0.5, *, label: Any = None) -> pd.DataFrame:
        """By model and threshold (one or several): `tp`, `fp`, `fn`, `tn` and the rates that follow.

        Parameters
        ----------
        threshold : float or list of float
            The score from which a row is flagged.
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> both.at_threshold(0)["recall"].tolist()
        [1.0, 1.0]
        """
        thresholds = _numbers(threshold, "threshold")
        return self._each(lambda steps: curves.at_thresholds(steps, thresholds), label)

    def profit(self, payoff: Any, *, label: Any = None) -> pd.DataFrame:
        """By model: the rows `flagged` at each `threshold`, and the total `profit`.

        Parameters
        ----------
        payoff : dict or 2 × 2 array
            What one row earns, by outcome: `{"tp": 5, "fp": -1}`, or `[[tn, fp], [fn, tp]]`.
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> list(both.profit({"tp": 5, "fp": -1}).columns)
        ['threshold', 'flagged', 'profit']
        """
        matrix = Payoff.read(payoff)
        return self._each(lambda steps: profit_curve(steps, matrix), label)

    def best_threshold(self, payoff: Any, *, label: Any = None) -> pd.DataFrame:
        """Each model's most profitable row of `profit`, and the profit of its own predictions.

        Of equally good thresholds it gives the highest. An infinite one means that no row is flagged.

        Parameters
        ----------
        payoff : dict or 2 × 2 array
            What one row earns, by outcome: `{"tp": 5, "fp": -1}`, or `[[tn, fp], [fn, tp]]`.
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> best = both.best_threshold({"tp": 5, "fp": -1})
        >>> tuned = rs.with_threshold(best.loc["a", "threshold"])
        """
        curve, klass = self.profit(payoff, label=label), self._class(label)
        best = curve.loc[curve["profit"].groupby("model").idxmax()].droplevel(1)
        own = Payoff.read(payoff).total(scores.own_confusion(self.pair.scored, klass))
        return best.assign(as_predicted=own)

    def over_time(self, time: Any = None, *, periods: int = PERIODS, label: Any = None) -> pd.DataFrame:
        """By period: the `rows`, the mean scores `a` and `b`, the `actual` rate, and `a_acc` and `b_acc`.

        The last two are the accuracies. A mean score can match the actual rate though most rows are wrong.
        For a quantity they are `a_mae` and `b_mae`, the mean absolute errors.

        Rows with no time come last, under a missing index.

        Parameters
        ----------
        time : str or array, optional
            A column's name, or a time for each row. By default, the one given to `compare`. Times can be
            dates, periods, ISO text such as "2013-02", numbers, durations or an ordered categorical. Other
            text is refused, since its order is unknown.
        periods : int
            Dates fall into the finest calendar unit that needs at most this many, and numbers into bins.
        label : optional
            The class to set against the rest. By default, `label` of the comparison.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> len(both.over_time(range(len(rs.test)), periods=4))
        4
        """
        times = self.times if time is None else timeline.read_time(time, self.pair)
        if times is None:
            raise ValueError(
                "over_time needs a time for each row. Pass time= a column's name, or the values."
            )
        values = curves.rates(self.pair.scored, self._class(label)) | timeline.hits(self.pair.scored)
        periods, weight = check_bins(periods, "periods"), self.pair.scored.rows.weight
        return timeline.over_time(times[self.pair.is_scored], periods, values, weight)

    def blend(self, weights: Any = None) -> pd.DataFrame:
        """The accuracy of blended scores, or the RMSE of blended predictions, by the weight of b.

        Parameters
        ----------
        weights : float or list of float, optional
            The shares of b in the blend. By default 0, 0.05, ... 1.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> both.blend([0, 0.5, 1]).shape
        (3, 1)
        """
        if weights is None:
            return self._blend.copy()
        shares = _numbers(weights, "weights")
        if ((shares < 0) | (shares > 1)).any():
            raise ValueError("weights= must lie from 0 (only a) to 1 (only b).")
        return scores.blend(self.pair.scored, shares)

    def __repr__(self) -> str:
        return "\n\n".join(each if isinstance(each, str) else self._text(each) for each in self._summary())

    def _repr_html_(self) -> str:
        return "".join(
            f"<p>{escape(each)}</p>" if isinstance(each, str) else each.to_html(float_format=self._number)
            for each in self._summary()
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = Comparison.viewer(self)._repr_mimebundle_() if Comparison.viewer else ({}, {})
        return data | {"text/plain": repr(self), "text/html": self._repr_html_()}, metadata

    @cached_property
    def found_rules(self) -> Rules:
        return find_rules(self.pair)

    @cached_property
    def _metrics(self) -> pd.DataFrame:
        return scores.metric_table(self.pair, self.positive)

    @cached_property
    def _blend(self) -> pd.DataFrame:
        return scores.blend(self.pair.scored, np.arange(21) / 20)

    def _class(self, label: Any) -> int:
        return choose_class(self.pair.classes, self.klass, self._checked(label))

    def _checked(self, label: Any) -> Any:
        if label is not None and self.pair.is_quantity:
            raise ValueError("These models predict a quantity, which has no labels. Leave label= out.")
        return label

    def _steps(self, key: str, label: Any) -> Steps:
        if self.pair.is_quantity:
            raise ValueError(
                "ROC curves, thresholds and profits need labels, and these models predict a quantity. "
                "Use lift, dual_lift or residuals."
            )
        return self.pair.scored.steps(key, self._class(label))

    def _number(self, value: float) -> str:
        return table_number(value, self.pair.is_quantity)

    def _text(self, table: pd.DataFrame) -> str:
        return table.to_string(float_format=self._number, index_names=False)

    def _each(self, table: Callable[[Steps], pd.DataFrame], label: Any) -> pd.DataFrame:
        return pd.concat({key: table(self._steps(key, label)) for key in "ab"}, names=["model"])

    def _summary(self) -> list[str | pd.DataFrame]:
        pair, rules = self.pair, self.found_rules.table
        parts: list[str | pd.DataFrame] = [
            f"{pair.a.name} (A) against {pair.b.name} (B), on {pair.description}",
            *self.notes,
            self._metrics,
            f"{self.verdict} `differences` has intervals that hold for any two models picked from the set.",
        ]
        if rules.empty:
            return [*parts, "They predict the same on every row."]
        some = f" The first {MOST_RULES_SHOWN} of {len(rules):,} rules:" * (len(rules) > MOST_RULES_SHOWN)
        return [*parts, f"They disagree on {pair.disagree.sum():,} rows.{some}", rules.head(MOST_RULES_SHOWN)]


def _numbers(given: Any, what: str) -> FloatArray:
    numbers = np.ravel(given)
    if numbers.dtype.kind not in "iuf" or np.isnan(numbers).any():
        raise ValueError(f"{what}= must be a number or a list of numbers, not {given!r}.")
    return numbers.astype(np.float64)
