"""One scorecard, as a small model that holds neither its set nor any rows."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.rows import Rows, choose_class
from var_widget.data.schema import Schema
from var_widget.data.tables import as_table
from var_widget.names import counted, listing
from var_widget.scorecards import as_code, as_json, describe
from var_widget.scorecards.card import Card
from var_widget.scorecards.cards import Cards
from var_widget.trees.readable import ReadableModel


class Scorecard(Card, ReadableModel):
    """Whole points for the conditions that a row meets, and a risk for each total.

    For a quantity, the points are amounts of it, and the prediction is `intercept` plus their total.

    It is what `rs[i]` gives for a scorecard. Like a `Tree`, it reads raw or binary tables by column name and
    arrays by position, pickles, and works in scikit-learn's scorers and inspection tools.

    Examples
    --------
    >>> card.predict_proba(X[:3]).shape
    (3, 2)
    """

    @classmethod
    def among(
        cls, cards: Cards, index: int, schema: Schema, classes: Array, positive: int, cutoff: int
    ) -> "Scorecard":
        """One of a set's cards, whose lines refer to the whole set's cuts. Most points come first."""
        lines = np.argsort(-cards.points[index], kind="stable")
        lines = lines[cards.points[index, lines] != 0]
        own = replace(schema, cuts=tuple(schema.cuts[test] for test in cards.tests[index, lines]))
        points, intercept, slope = cards.points[index, lines], cards.intercept[index], cards.slope[index]
        return cls(own, schema.layouts, classes, positive, points, float(intercept), float(slope), cutoff)

    def __reduce__(self) -> tuple[Callable[[str, Array], "Scorecard"], tuple[str, Array]]:
        return _unpickle_scorecard, (self.to_json(), self.classes_)

    def __repr__(self) -> str:
        size = counted(len(self.line_points), "condition")
        return f"<Scorecard: {size}, on {listing(self.schema.features, 6, str)}>"

    @property
    def points(self) -> pd.DataFrame:
        """The card's lines.

        Returns
        -------
        DataFrame
            `feature`, `condition`, and the `points` that a row gets if it meets the condition.

        Examples
        --------
        >>> list(card.points)
        ['feature', 'condition', 'points']
        """
        return describe.points_table(self)

    @property
    def risks(self) -> pd.DataFrame:
        """What each possible total means.

        Returns
        -------
        DataFrame
            By total: `risk`, the probability of the positive class, and the `prediction`.

        Examples
        --------
        >>> card.risks["risk"].is_monotonic_increasing
        True
        """
        self._require_labels("risks")
        totals = self.possible_totals()
        columns = {"risk": self.risks_at(totals), "prediction": self.classes_[self._classes_at(totals)]}
        return pd.DataFrame(columns, index=pd.Index(totals, name="total"))

    def total_points(self, X: Any) -> Array:
        """Each row's total.

        Parameters
        ----------
        X : table or array
            Raw or binary rows. A table's columns are matched by name.

        Returns
        -------
        ndarray

        Examples
        --------
        >>> set(card.total_points(X)) <= set(card.risks.index)
        True
        """
        return self.shown(self._totals(self._rows(X)))

    def predict(self, X: Any) -> Array:
        """The label of each row: the positive one if its total is at least `cutoff`.

        For a quantity, it is `intercept` plus the row's total.

        Parameters
        ----------
        X : table or array
            Raw or binary rows. A table's columns are matched by name.

        Returns
        -------
        ndarray
            Labels as they were in y.

        Examples
        --------
        >>> set(card.predict(X)) <= set(y)
        True
        """
        if self.is_quantity:
            return self.intercept + self.slope * self._totals(self._rows(X))
        return self.classes_.take(self.classify(self._rows(X)))

    def predict_proba(self, X: Any) -> FloatArray:
        """Each class's probability at the row's total, from a logistic fit to the training rows.

        Parameters
        ----------
        X : table or array
            Raw or binary rows. A table's columns are matched by name.

        Returns
        -------
        ndarray
            Rows by `classes_`.

        Examples
        --------
        >>> card.predict_proba(X[:3]).shape
        (3, 2)
        """
        self._require_labels("predict_proba")
        return self.scores_at(self.total_points(X))

    def explain(self, X: Any, label: Any = None) -> pd.DataFrame:
        """Each row's reasons: the lines of the card that cost it points, the costliest first.

        A row pays for meeting a condition with positive points, and for failing one with negative points.
        For a quantity, the reasons are the conditions that the row meets, each with the amount that it adds.

        Parameters
        ----------
        X : table or array
            Raw or binary rows. A table's columns are matched by name.
        label : optional
            The outcome to give reasons for. By default it is the positive class, whose risk the card gives.

        Returns
        -------
        DataFrame
            By `row` of X and `rank`: the `feature`, the `condition` that holds for the row, and the `points`
            by which it moves the total towards `label`. A row that no line costs anything is not listed.

        Examples
        --------
        >>> top_two = card.explain(X[:5]).query("rank <= 2")
        >>> bool((top_two["points"] > 0).all())
        True
        """
        if label is not None:
            self._require_labels("label=")
        towards = choose_class(self.classes_, self.positive, label)
        return describe.reasons(self, self._rows(X), 1 if towards == self.positive else -1)

    def with_threshold(self, threshold: float, positive: Any) -> "Scorecard":
        """A copy that predicts `positive` at each total that gives it a probability of `threshold` or more.

        Its rules and exports follow, and `predict_proba` stays as it is.

        Parameters
        ----------
        threshold
            A number from 0 to 1.
        positive
            One of the card's two labels.

        Returns
        -------
        Scorecard

        Examples
        --------
        >>> set(card.with_threshold(0, rs.positive_label).predict(X)) == {rs.positive_label}
        True
        """
        checked = self._threshold(threshold, positive)
        (cutoff,) = self.as_cards().cutoffs(self.positive, checked)
        return replace(self, cutoff=int(cutoff))

    def rules(self) -> str:
        """The card as text: its lines, the risk at some totals, and the total from which it says yes.

        Returns
        -------
        str

        Examples
        --------
        >>> card.points["condition"][0] in card.rules()
        True
        """
        return describe.rules(self)

    def to_sql(
        self, columns: Iterable[Any] | None = None, *, dialect: str | None = None, output: str = "label"
    ) -> str:
        """One SQL `CASE` expression over the raw features.

        Parameters
        ----------
        columns, dialect
            As in `Tree.to_sql`.
        output : {"label", "points", "risk"}
            The expression's value: the prediction, the total, or the positive class's probability.

        Returns
        -------
        str

        Examples
        --------
        >>> query = f"SELECT {card.to_sql(dialect='postgres', output='risk')} AS risk FROM loans"
        """
        if output == "risk":
            self._require_labels("output='risk'")
        return as_code.to_sql(self, columns, dialect, output)

    def to_python(self, columns: Iterable[Any] | None = None) -> str:
        """The source of the functions `predict(row)`, `points(row)` and `risk(row)`, which need no import.

        A card of a quantity has only `predict(row)`.

        Parameters
        ----------
        columns : list of str, optional
            As in `Tree.to_sql`.

        Returns
        -------
        str

        Examples
        --------
        >>> module = {}
        >>> exec(card.to_python(), module)
        >>> bool(module["points"](X.iloc[0].to_dict()) == card.total_points(X[:1])[0])
        True
        """
        return as_code.to_python(self, columns)

    def to_json(self) -> str:
        """The card as JSON text, which `Scorecard.from_json` loads.

        Returns
        -------
        str
            It has a format version, and loads in every later release.

        Examples
        --------
        >>> Scorecard.from_json(card.to_json()).rules() == card.rules()
        True
        """
        return as_json.to_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Scorecard":
        """The card that `to_json` wrote. Loading runs no code.

        Parameters
        ----------
        text : str or bytes
            What `to_json` gave.

        Returns
        -------
        Scorecard

        Examples
        --------
        >>> Scorecard.from_json(card.to_json()).points.equals(card.points)
        True
        """
        return cls(**as_json.from_json(text))

    # What the analyses build on.

    def classify(self, rows: Rows) -> IntArray:
        """The class of each row, as a position in `classes_`."""
        return self._classes_at(self._totals(rows))

    def _rows(self, X: Any) -> Rows:
        return Rows.unlabelled(as_table(X, "data", self.layouts))

    def _totals(self, rows: Rows) -> IntArray:
        totals = np.zeros(len(rows), np.int64)
        for points, (passes, _) in zip(self.line_points, self.schema.outcomes(rows), strict=True):
            totals += points * passes
        return totals

    def _classes_at(self, totals: IntArray) -> IntArray:
        return np.where(totals >= self.cutoff, self.positive, (1 - self.positive) % len(self.classes_))


def _unpickle_scorecard(text: str, classes: Array) -> Scorecard:
    return replace(Scorecard.from_json(text), classes_=classes)


# Pickles name the function by the package, which exports it, so that this module is free to move.
_unpickle_scorecard.__module__ = "var_widget"
