"""One fitted classifier, given rows in the form that it was fitted on."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.quantity import is_quantity, sklearn_tags
from var_widget.data.scores import NO_CLASS
from var_widget.data.tables import as_table, as_vector
from var_widget.estimators.anatomy import final_step, for_arrays, is_randomized, kind_of, own_labels
from var_widget.estimators.native import Native
from var_widget.names import listing, no_column, shortened


@dataclass(frozen=True)
class Feed:
    """What a model is given. Models that share one are given the same object."""

    columns: tuple[str, ...]
    form: Literal["frame", "numbers", "array", "sparse"]  # "numbers" is a frame only where some are not
    names: tuple[str, ...]  # the model's own spelling of the columns

    def check(self, table: pd.DataFrame, what: str, who: str) -> None:
        present = set(table.columns)
        for name in self.columns:
            if name not in present:
                raise ValueError(no_column(what, name, who, present.difference(self.columns)))

    def __call__(self, table: pd.DataFrame) -> "Fed":
        return Fed(table, self.of(table))

    def of(self, table: pd.DataFrame) -> Any:
        chosen = table[list(self.columns)]
        if self.form == "numbers" and (numbers := chosen.to_numpy()).dtype.kind in "iuf":
            return numbers
        if self.form in ("frame", "numbers"):
            return chosen.set_axis(list(self.names), axis=1)
        if self.form == "array":
            return chosen.to_numpy()
        from scipy.sparse import csr_matrix

        return csr_matrix(chosen.to_numpy())  # to XGBoost, an absent entry is missing rather than zero


@dataclass(frozen=True, eq=False)
class Fed:
    """A table, and what a `Feed` makes of it."""

    table: pd.DataFrame
    given: Any

    def copy(self) -> "Fed":
        return Fed(
            self.table, np.copy(self.given) if isinstance(self.given, np.ndarray) else self.given.copy()
        )


@dataclass(frozen=True, eq=False, repr=False)
class Estimator:
    """A user's classifier, which takes columns by name in any order and has the set's classes.

    Attributes
    ----------
    estimator
        A copy of the fitted object, made when the set was opened.
    classes_ : ndarray
        The labels of the whole set. Those that this model never saw have a probability of 0.
    """

    estimator: Any
    label: str  # what messages call it
    feed: Feed
    layouts: Sequence[Sequence[str]]
    classes_: Array
    seed: int = 0  # for a model that predicts at random

    def __repr__(self) -> str:
        return f"<{self.label}>"

    @property
    def kind(self) -> str:
        """The type of the estimator, or of a pipeline's or a search's final one."""
        return kind_of(self.estimator)

    @cached_property
    def intake(self) -> Feed:
        """`feed`, with an array in place of a frame that the estimator would only convert."""
        converts = self.feed.form == "frame" and for_arrays(self.estimator) is not None
        return replace(self.feed, form="numbers") if converts else self.feed

    def parameters(self) -> dict[str, str]:
        """The estimator's parameters as text, those of a pipeline's steps included."""
        if isinstance(self.estimator, Native):
            return dict(self.estimator.facts)
        found = self.estimator.get_params() if hasattr(self.estimator, "get_params") else {}
        return {
            name: shortened(" ".join(repr(value).split()), 200)
            for name, value in found.items()
            if name != "steps"
        }

    def predict(self, X: Any) -> Array:
        """The label of each row."""
        return self.classes_[self._codes(self._call("predict", self._fed(X).given))]

    @property
    def predict_proba(self) -> Callable[[Any], FloatArray]:
        """[row, class], where the estimator has it. A row that it refuses for a missing value is NaN."""
        # So that hasattr gives the estimator's own answer. fairlearn's GridSearch claims it for any model.
        self.estimator.predict_proba  # noqa: B018
        final_step(self.estimator).predict_proba  # noqa: B018
        return self._method("predict_proba")

    @property
    def decision_function(self) -> Callable[[Any], FloatArray]:
        """The estimator's own, where it has one for all of the set's classes."""
        self.estimator.decision_function  # noqa: B018
        if not np.array_equal(self.own_classes(), np.arange(len(self.classes_))):
            raise AttributeError(f"The decision function of {self.label} is not for the set's classes.")
        return self._method("decision_function")

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted right."""
        return float(np.average(self.predict(X) == as_vector(y, "y").to_numpy(), weights=sample_weight))

    def fit(self, X: Any, y: Any) -> "Estimator":
        """Only here because scikit-learn's inspection tools look for it."""
        raise TypeError("A model of a set is already fitted. To refit it, clone its `estimator`.")

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        return sklearn_tags(is_quantity(self.classes_))

    @property
    def has_scores(self) -> bool:
        return hasattr(self, "predict_proba")

    def scores(self, fed: Fed) -> FloatArray:
        """[row, class], as `Family.scores` gives them."""
        return self._scores("predict_proba", fed)

    def own_classes(self) -> IntArray:
        """The position in `classes_` of each of the estimator's own classes."""
        labels = own_labels(self.estimator)
        return self._codes(self.classes_ if labels is None else labels)

    def classify(self, fed: Fed) -> IntArray:
        """Each row's position in `classes_`, or NO_CLASS."""
        labels, answered = self._answer("predict", fed)
        codes = np.full(len(fed.table), NO_CLASS, np.intp)
        codes[answered] = self._codes(labels)
        return codes

    def _method(self, name: str) -> Callable[[Any], FloatArray]:
        def method(X: Any) -> FloatArray:
            return self._scores(name, self._fed(X))

        method.__name__ = name  # by which scikit-learn's scorers tell probabilities from margins
        return method

    def _scores(self, method: str, fed: Fed) -> FloatArray:
        found, answered = self._answer(method, fed)
        if method == "predict_proba":
            own = self.own_classes()
            found = found.reshape(len(found), len(own))
            if not np.array_equal(own, np.arange(len(self.classes_))):
                spread = np.zeros((len(found), len(self.classes_)))
                spread[:, own] = found
                found = spread
        scores = np.full((len(fed.table), *found.shape[1:]), np.nan)
        scores[answered] = found
        return scores

    def _fed(self, X: Any) -> Fed:
        table = as_table(X, "data", self.layouts)
        self.feed.check(table, "data", self.label)
        return self.intake(table)

    def _answer(self, method: str, fed: Fed) -> tuple[Array, Any]:
        """The method's result, and the rows that it is for: all, or else those with no missing value."""
        try:
            return self._call(method, fed.given), slice(None)
        except ModelFailure as failure:
            gaps = fed.table[list(self.feed.columns)].isna().to_numpy()
            whole = ~gaps.any(axis=1)
            if whole.all() or not (whole.any() or _blames_gaps(failure)):
                raise
        if not whole.any():
            return np.empty(0), whole
        return self._call(method, self.intake.of(fed.table.iloc[np.flatnonzero(whole)])), whole

    def _call(self, method: str, given: Any) -> Array:
        estimator = self.estimator
        seeded = {"random_state": self.seed} if is_randomized(final_step(estimator)) else {}
        if self.feed.form == "frame" and isinstance(given, np.ndarray):
            estimator = for_arrays(estimator)
        try:
            with warnings.catch_warnings():
                # LightGBM makes up names for an array's columns, then warns that an array lacks them.
                warnings.filterwarnings("ignore", "X does not have valid feature names")
                result = np.asarray(getattr(estimator, method)(given, **seeded))
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).strip()[:500]}"
            raise ModelFailure(f"In {self.label}, {method} failed with {cause}") from error
        if method == "predict" and result.shape[1:] == (1,):
            result = result[:, 0]
        if result.shape[:1] != given.shape[:1] or (method == "predict" and result.ndim != 1):
            raise ValueError(
                f"In {self.label}, {method} gave the shape {result.shape} for {given.shape[0]:,} rows. "
                "It must give one answer for each row."
            )
        return result

    def _codes(self, labels: Any) -> IntArray:
        labels = np.asarray(labels)
        codes = np.full(len(labels), NO_CLASS, np.intp)
        for code, label in enumerate(self.classes_):
            codes += (labels == label) * (code - NO_CLASS)  # several times as fast as assigning by a mask
        if (codes == NO_CLASS).any():
            raise ValueError(
                f"In {self.label}, predict gave {listing(labels[codes == NO_CLASS][:1].tolist())}, which "
                f"is not one of the labels {listing(self.classes_.tolist())}. It must give labels."
            )
        return codes


class Regressor(Estimator):
    """A user's model of a quantity."""

    def predict(self, X: Any) -> Array:
        """The value for each row."""
        return self._call("predict", self._fed(X).given)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², the share of the variance explained."""
        from sklearn.metrics import r2_score

        return float(r2_score(as_vector(y, "y"), self.predict(X), sample_weight=sample_weight))

    @property
    def has_scores(self) -> bool:
        return True

    def scores(self, fed: Fed) -> FloatArray:
        return self._scores("predict", fed)[:, None]

    def own_classes(self) -> IntArray:
        return np.zeros(1, np.intp)

    def _codes(self, labels: Any) -> IntArray:
        return np.where(np.isnan(np.asarray(labels, np.float64)), NO_CLASS, 0)


class ModelFailure(ValueError):
    """A user's model raised an error."""


def _blames_gaps(failure: ModelFailure) -> bool:
    """With no whole row to try, only the message tells a refusal from a broken model."""
    cause = str(failure.__cause__).lower()
    return any(word in cause for word in ("nan", "missing value", "natype", "none"))
