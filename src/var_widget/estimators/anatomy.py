"""What can be told for certain about a fitted estimator without calling it."""

from collections.abc import Iterator
from copy import copy
from functools import cache
from typing import Any

import numpy as np

from var_widget.arrays import BoolArray
from var_widget.data.quantity import is_quantity
from var_widget.estimators.native import Native, library_of


def is_tree(estimator: Any) -> bool:
    """A fitted scikit-learn tree of one output that predicts by its nodes alone."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kinds = DecisionTreeClassifier, DecisionTreeRegressor
    return (
        any(isinstance(estimator, kind) and type(estimator).predict is kind.predict for kind in kinds)
        and getattr(estimator, "n_outputs_", None) == 1
        # A split on a set of categories has no threshold.
        and not np.any(getattr(estimator, "is_categorical_", None))
    )


def stands_for(estimator: Any) -> Any:
    """The model whose predictions a search or a frozen estimator gives as its own, else None."""
    from sklearn.frozen import FrozenEstimator

    if isinstance(estimator, FrozenEstimator):
        return estimator.estimator
    if library_of(estimator) == "fairlearn" and hasattr(estimator, "best_idx_"):
        return estimator.predictors_[estimator.best_idx_]
    return getattr(estimator, "best_estimator_", None)


def final_step(estimator: Any) -> Any:
    """The estimator that does the predicting, inside searches and pipelines."""
    if (inner := stands_for(estimator)) is not None:
        return final_step(inner)
    return final_step(estimator.steps[-1][1]) if is_pipeline(estimator) else estimator


def first_step(estimator: Any) -> Any:
    """The fitted model or transformer to which a wrapper hands its rows unchanged, else None."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.ensemble import StackingClassifier, StackingRegressor, VotingClassifier, VotingRegressor
    from sklearn.multiclass import OneVsRestClassifier

    if (inner := stands_for(estimator)) is not None:
        return inner
    if is_pipeline(estimator):
        return next(_steps(estimator), None)
    if isinstance(estimator, CalibratedClassifierCV):
        return estimator.calibrated_classifiers_[0].estimator
    ensembles = StackingClassifier, StackingRegressor, VotingClassifier, VotingRegressor
    if isinstance(estimator, (OneVsRestClassifier, *ensembles)):
        return estimator.estimators_[0]
    if is_randomized(estimator):
        return _drawn_from(estimator)[0]
    return estimator.model if isinstance(estimator, Native) else _thresholded(estimator)


def own_labels(estimator: Any) -> Any:
    """The classes that a model was fitted on, or None where it does not say."""
    if (labels := getattr(estimator, "classes_", None)) is not None:
        return labels if len(labels) else None  # CatBoost's are empty after a fit to probabilities
    final = final_step(estimator)
    if is_randomized(final):
        return None if own_labels(_drawn_from(final)[0]) is None else np.arange(2)
    inner = final if final is not estimator else _thresholded(final)
    return None if inner is None else own_labels(inner)


def is_regressor(estimator: Any) -> bool | None:
    """None for a model that does not say."""
    from sklearn import base

    if (labels := own_labels(estimator)) is not None:
        return is_quantity(np.asarray(labels))
    return base.is_regressor(estimator) if isinstance(estimator, base.BaseEstimator) else None


def is_randomized(estimator: Any) -> bool:
    """A fitted ExponentiatedGradient of fairlearn, which draws each row's label at random."""
    return library_of(estimator) == "fairlearn" and hasattr(estimator, "weights_")


def kind_of(estimator: Any) -> str:
    final = final_step(estimator)
    return final.kind if isinstance(final, Native) else type(final).__name__


def tree_size(estimator: Any, name: str) -> float:
    """The "n_leaves" or "depth" of a model that is one tree, else NaN."""
    final = final_step(estimator)
    if not is_tree(final):
        return np.nan
    return final.get_n_leaves() if name == "n_leaves" else final.get_depth()


def inputs_read(estimator: Any, width: int) -> BoolArray:
    """Which of its input columns can change a prediction. Where we cannot see inside, all of them."""
    from sklearn import ensemble, linear_model, preprocessing
    from sklearn.compose import ColumnTransformer
    from sklearn.dummy import DummyClassifier, DummyRegressor

    kind, read = type(estimator), np.zeros(width, bool)
    if (inner := stands_for(estimator)) is not None:
        return inputs_read(inner, width)
    if is_randomized(estimator):
        return np.asarray(np.any([inputs_read(each, width) for each in _drawn_from(estimator)], axis=0))
    if is_pipeline(estimator):
        columnwise = (preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler)
        return inputs_read(next(step for step in _steps(estimator) if type(step) not in columnwise), width)
    if kind is ColumnTransformer:
        return _columns_passed(estimator, width)
    if kind.__module__.startswith(linear_model.__name__) and hasattr(estimator, "coef_"):
        return np.asarray((estimator.coef_ != 0).reshape(-1, width).sum(axis=0)).ravel() > 0
    forests = (ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier)
    if is_tree(estimator) or kind in (*forests, ensemble.RandomForestRegressor, ensemble.ExtraTreesRegressor):
        for tree in getattr(estimator, "estimators_", [estimator]):
            read[tree.tree_.feature[tree.tree_.feature >= 0]] = True
        return read
    return read if kind in (DummyClassifier, DummyRegressor) else ~read


def for_arrays(estimator: Any) -> Any:
    """A shallow copy that expects no column names, if the estimator would only turn a frame into an array.

    Checking a frame takes scikit-learn several times as long as a small model takes to predict.
    """
    from sklearn.pipeline import Pipeline

    if type(estimator) is Pipeline:
        (name, first), *later = estimator.steps
        own = for_arrays(first)
        if own is None or any(hasattr(step, "feature_names_in_") for _, step in later):
            return None
        twin = copy(estimator)
        twin.steps = [(name, own), *later]
        return twin
    if type(estimator) not in _converting() or np.any(getattr(estimator, "is_categorical_", None)):
        return None
    if getattr(estimator, "_sklearn_output_config", None):  # set_output would pass the names on
        return None
    twin = copy(estimator)
    vars(twin).pop("feature_names_in_", None)
    return twin


@cache
def _converting() -> frozenset[type]:
    from sklearn import ensemble, linear_model, naive_bayes, neural_network, preprocessing, svm, tree

    return frozenset(
        [
            *(tree.DecisionTreeClassifier, ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier),
            *(linear_model.LogisticRegression, linear_model.SGDClassifier, linear_model.RidgeClassifier),
            *(naive_bayes.GaussianNB, neural_network.MLPClassifier, svm.LinearSVC, svm.SVC),
            *(preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler),
        ]
    )


def _columns_passed(transformer: Any, width: int) -> BoolArray:
    # It has no public way to give every kind of column selector as positions.
    positions = getattr(transformer, "_transformer_to_input_indices", None)
    if positions is None:
        return np.ones(width, bool)
    read = np.zeros(width, bool)
    for name, step, _ in transformer.transformers_:
        read[positions[name]] |= not (isinstance(step, str) and step == "drop")
    return read


def _steps(pipeline: Any) -> Iterator[Any]:
    """Those that are not None or "passthrough"."""
    return (step for _, step in pipeline.steps if not isinstance(step, str | None))


def _thresholded(estimator: Any) -> Any:
    """The model inside a threshold classifier, which has no `estimator_` if the model came fitted."""
    from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

    if not isinstance(estimator, FixedThresholdClassifier | TunedThresholdClassifierCV):
        return None
    return getattr(estimator, "estimator_", estimator.estimator)


def _drawn_from(mixture: Any) -> list[Any]:
    return [mixture.predictors_[key] for key, weight in mixture.weights_.items() if weight > 0]


def is_pipeline(estimator: Any) -> bool:
    from sklearn.pipeline import Pipeline

    return isinstance(estimator, Pipeline)
