"""The three standard references: a constant, a linear model and gradient boosting."""

import warnings
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.core.family import Family, ModelView
from var_widget.data.quantity import Unit
from var_widget.data.rows import Rows
from var_widget.data.scores import Threshold
from var_widget.data.tables import as_table
from var_widget.references.encoding import Encoding, gaps, matrix

FEWEST_TO_VALIDATE = 10  # rows of each class, below which boosting cannot spare any to find when to stop
FEW_ROWS = 20_000  # up to here threads cost more than they save, and every row matters to the fit


def _is_quantity(y: Array) -> bool:
    return y.dtype.kind == "f"


def _constant(X: FloatArray, y: Array, weight: FloatArray | None, is_text: BoolArray, seed: int) -> Any:
    from sklearn.dummy import DummyClassifier, DummyRegressor

    return (DummyRegressor() if _is_quantity(y) else DummyClassifier(strategy="prior")).fit(X, y, weight)


def _linear(X: FloatArray, y: Array, weight: FloatArray | None, is_text: BoolArray, seed: int) -> Any:
    from sklearn.compose import make_column_transformer
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    numbers = make_pipeline(SimpleImputer(add_indicator=True, keep_empty_features=True), StandardScaler())
    inputs = make_column_transformer((numbers, ~is_text), (OneHotEncoder(handle_unknown="ignore"), is_text))
    with warnings.catch_warnings():
        # Where a line parts the classes the weights grow for ever, and the predictions have long settled.
        warnings.simplefilter("ignore", ConvergenceWarning)
        last = Ridge() if _is_quantity(y) else LogisticRegression(max_iter=200)
        return Pipeline([("inputs", inputs), ("linear", last)]).fit(X, y, linear__sample_weight=weight)


def _boosting(X: FloatArray, y: Array, weight: FloatArray | None, is_text: BoolArray, seed: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    fewest = len(y) // 4 if _is_quantity(y) else np.unique(y, return_counts=True)[1].min()
    validates = bool(fewest >= FEWEST_TO_VALIDATE)
    model = (HistGradientBoostingRegressor if _is_quantity(y) else HistGradientBoostingClassifier)(
        max_iter=300 if validates else 50,
        max_leaf_nodes=8,
        min_samples_leaf=min(20, max(1, len(y) // 20)),
        l2_regularization=1.0,
        max_features=0.5,
        categorical_features=is_text,
        early_stopping=validates,
        validation_fraction=0.2,
        random_state=seed,
    ).fit(X, y, weight)
    if validates and len(y) <= FEW_ROWS:
        rounds = max(10, int(np.argmax(model.validation_score_)))
        model.set_params(early_stopping=False, max_iter=rounds).fit(X, y, weight)
    return model


# By name: what kind of model each is for labels and for a quantity, and how it is fitted.
RECIPES: dict[str, tuple[tuple[str, str], Callable[..., Any]]] = {
    "constant": (("The training rows' shares", "The training rows' mean"), _constant),
    "linear": (("Logistic regression", "Linear regression"), _linear),
    "boosting": (("Gradient boosting", "Gradient boosting"), _boosting),
}
STANDARD_NAMES = tuple(RECIPES)


def _threads(n_rows: int) -> threadpool_limits:
    return threadpool_limits(1 if n_rows <= FEW_ROWS else None)


@dataclass(frozen=True, eq=False)
class Baseline:
    """A standard reference, which takes the same tables as the set's models."""

    name: str
    estimator: Any  # scikit-learn's, fitted on the encoded rows and the positions of their classes
    encoding: Encoding
    classes_: Array
    layouts: tuple[tuple[str, ...], ...]
    threshold: Threshold | None = None

    def predict_proba(self, X: Any) -> FloatArray:
        return self.scores(Rows.unlabelled(as_table(X, "data", self.layouts)))

    def predict(self, X: Any) -> Array:
        return self.classes_[self.classify(self.predict_proba(X))]

    def scores(self, rows: Rows) -> FloatArray:
        found = np.zeros((len(rows), len(self.classes_)))
        with _threads(len(rows)):
            found[:, self.estimator.classes_] = self.estimator.predict_proba(matrix(self.encoding, rows))
        return found

    def classify(self, scores: FloatArray) -> IntArray:
        return self.threshold.classify(scores) if self.threshold else scores.argmax(axis=1)


@dataclass(frozen=True, eq=False)
class QuantityBaseline(Baseline):
    """Its estimator was fitted to the quantity in this unit."""

    unit: Unit = field(kw_only=True)

    def predict_proba(self, X: Any) -> FloatArray:
        raise ValueError("This reference predicts a quantity, and so no probabilities. Use predict.")

    def predict(self, X: Any) -> Array:
        return self.scores(Rows.unlabelled(as_table(X, "data", self.layouts)))[:, 0]

    def scores(self, rows: Rows) -> FloatArray:
        with _threads(len(rows)):
            return self.unit.raw(self.estimator.predict(matrix(self.encoding, rows)))[:, None]


class BaselineFamily(Family):
    """One standard reference. It is scored once on any rows, and every answer follows from that."""

    total = 1

    def __init__(self, baseline: Baseline, key: object = None) -> None:
        self.baseline, self._key = baseline, key or object()
        self.classes, self.layouts, self.threshold = baseline.classes_, baseline.layouts, baseline.threshold
        self.features = tuple(dict.fromkeys(baseline.encoding.features))

    def take(self, positions: IntArray) -> "BaselineFamily":
        return self

    def with_threshold(self, threshold: Threshold) -> "BaselineFamily":
        return BaselineFamily(replace(self.baseline, threshold=threshold), self._key)

    def model(self, index: int) -> Baseline:
        return self.baseline

    def describe(self, index: int) -> ModelView:
        name = self.baseline.name
        return ModelView(self.baseline, RECIPES[name][0][self.is_quantity], f"the reference {name!r}")

    def scores(self, rows: Rows) -> Iterator[FloatArray]:
        yield rows.derived(self._key, lambda: self.baseline.scores(rows))

    def predictions(self, rows: Rows, index: int = 0) -> IntArray:
        return self.baseline.classify(next(self.scores(rows)))

    def trait(self, name: str) -> Array:
        return np.full(1, np.nan)

    def uses(self, feature: str) -> Array:
        return np.array([feature in self.features and self.baseline.name != "constant"], np.uint8)

    def missing(self, rows: Rows) -> BoolArray:
        encoding, found = self.baseline.encoding, np.zeros((len(self.features), len(rows)), bool)
        for feature, absent in zip(encoding.features, gaps(encoding, rows), strict=True):
            found[self.features.index(feature)] |= absent
        return found

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        met = hits[self.predictions(rows), np.arange(len(rows))]
        if covered and self.baseline.name != "constant":
            met &= ~self.missing(rows).any(axis=0)
        return np.array([rows.weight_of(met)], rows.tally_type(len(rows)))

    def sum_over(self, rows: Rows, values: Array) -> Array:
        return np.array([values[self.predictions(rows), np.arange(len(rows))].sum()], values.dtype)

    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        return np.asarray(self.predictions(rows) == np.arange(len(self.classes))[:, None], np.int64)

    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        raise ValueError("A reference has no reliance. Put the model in a set to measure that.")


def fit_baselines(
    names: Collection[str], train: Rows, encoding: Encoding, like: Family, seed: int
) -> dict[str, Family]:
    """The standard references of these names, with the classes and layouts of the set's own models."""
    counted = train if train.weight is None else train.only(train.weight > 0)
    # The penalties suit rows that weigh 1 on average.
    weight = None if counted.weight is None else counted.weight / counted.weight.mean()
    X, is_text = matrix(encoding, counted), np.array(encoding.is_text, bool)
    y = counted.standard_outcome()
    learnable = X.size and len(np.unique(y)) > 1
    layouts = tuple(map(tuple, like.layouts))
    with _threads(len(X)):
        fitted = {
            name: (RECIPES[name][1] if learnable else _constant)(X, y, weight, is_text, seed % 2**32)
            for name in names
        }
    wrap: Callable[..., Baseline] = Baseline
    if counted.target is not None:
        wrap = partial(QuantityBaseline, unit=Unit.of(counted.target, counted.weights()))
    return {
        name: BaselineFamily(wrap(name, estimator, encoding, like.classes, layouts))
        for name, estimator in fitted.items()
    }
