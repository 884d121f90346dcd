"""Boosters and statsmodels results, whose own `predict` gives numbers, as scikit-learn's would."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from var_widget.arrays import Array, FloatArray
from var_widget.data.quantity import QUANTITY, is_quantity
from var_widget.data.tables import as_text


class Native:
    """A model of another interface than scikit-learn's, which predicts its most probable class.

    A model of a quantity has the classes `QUANTITY`, and predicts its scores.

    Attributes
    ----------
    model
        The fitted object.
    """

    model: Any
    kind: str
    classes_: Array
    feature_names_in_: Sequence[str] | None = None
    n_features_in_: int | None = None
    has_probabilities = True
    facts: Mapping[str, str] = {}  # what the Models tab shows in place of parameters

    def scores(self, X: Any) -> Array:
        """[row, class], or for two classes the probability of the second alone."""
        raise NotImplementedError

    def match_labels(self, labels: Sequence[Any]) -> None:
        """Take up the data's labels, for a model that keeps its own only as text."""

    def predict(self, X: Any) -> Array:
        if is_quantity(self.classes_):
            return self._checked_scores(X)
        return self.classes_[self._probabilities(X).argmax(axis=1)]

    @property
    def predict_proba(self) -> Callable[[Any], FloatArray]:
        if not self.has_probabilities or is_quantity(self.classes_):
            raise AttributeError(f"This {self.kind} gives no probabilities.")
        return self._probabilities

    def _checked_scores(self, X: Any) -> FloatArray:
        scores = np.asarray(self.scores(X), np.float64)
        if len(scores) != X.shape[0] or np.isnan(scores).any():
            raise ValueError("It gives no prediction for a row with a missing value.")
        return scores

    def _probabilities(self, X: Any) -> FloatArray:
        scores = self._checked_scores(X)
        if scores.ndim == 1:
            return np.column_stack([1 - scores, scores])
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))


class Unusable(TypeError):
    """Its message completes "Cannot use the model: "."""


def _other_objective(objective: str) -> Unusable:
    return Unusable(
        f"it predicts neither labels nor a quantity, since it was fitted as {objective!r}. "
        "Wrap it in an object whose predict(X) gives one of those."
    )


class XGBoostBooster(Native):
    kind = "XGBoost Booster"

    def __init__(self, model: Any) -> None:
        learner = json.loads(model.save_config())["learner"]
        self.model, self.objective = model, learner["objective"]["name"]
        of_labels = self.objective.startswith(("binary:", "multi:", "reg:logistic"))
        if not (of_labels or self.objective.startswith(("reg:", "count:"))):
            raise _other_objective(self.objective)
        if int(learner["learner_model_param"].get("num_target", 1)) > 1:
            raise Unusable("it predicts several labels for each row, not one.")
        n_classes = max(2, int(learner["learner_model_param"]["num_class"]))
        self.classes_ = np.arange(n_classes) if of_labels else QUANTITY
        self.n_features_in_ = model.num_features()
        self.has_probabilities = self.objective != "binary:hinge"

    def scores(self, X: Any) -> Array:
        from xgboost import DMatrix

        rows = DMatrix(X, enable_categorical=True)
        if self.objective == "multi:softmax":
            return np.asarray(softmax(self.model.predict(rows, output_margin=True), axis=1))
        scores = self.model.predict(rows)
        return np.asarray(expit(scores) if self.objective == "binary:logitraw" else scores)


_LIGHTGBM_QUANTITIES = ("regression", "huber", "fair", "poisson", "quantile", "mape", "gamma", "tweedie")


class LightGBMBooster(Native):
    kind = "LightGBM Booster"

    def __init__(self, model: Any) -> None:
        header = model.dump_model(num_iteration=1)
        objective = header.get("objective", "custom").split()[0]
        of_labels = objective in ("binary", "cross_entropy", "multiclass", "multiclassova")
        if not (of_labels or objective.startswith(_LIGHTGBM_QUANTITIES)):
            raise _other_objective(objective)
        self.model, self.classes_ = model, np.arange(max(2, header["num_class"])) if of_labels else QUANTITY

    def scores(self, X: Any) -> Array:
        return np.asarray(self.model.predict(X))


class CatBoostModel(Native):
    kind = "CatBoost"
    _is_logged = False  # whether its raw output is the logarithm of the quantity

    def __init__(self, model: Any) -> None:
        if not model.is_fitted():
            raise Unusable("it is not fitted. Call its fit(X, y) first.")
        loss = model.get_all_params()["loss_function"]
        self.model = model
        if loss.startswith(("Logloss", "CrossEntropy", "MultiClass")):
            self.classes_ = model.classes_ if len(model.classes_) else np.arange(2)
        elif loss.partition(":")[0] in ("RMSE", "MAE", "MAPE", "Quantile", "Huber", "Poisson", "Tweedie"):
            self.classes_, self._is_logged = QUANTITY, loss.startswith(("Poisson", "Tweedie"))
        else:
            raise _other_objective(loss)

    def scores(self, X: Any) -> Array:
        output = (
            "Exponent"
            if self._is_logged
            else "RawFormulaVal"
            if is_quantity(self.classes_)
            else "Probability"
        )
        return np.asarray(self.model.predict(X, prediction_type=output))


class StatsmodelsResults(Native):
    """Logit, Probit, GLM, GEE, MNLogit, OrderedModel or a regression, from a formula or from a table."""

    def __init__(self, results: Any) -> None:
        if not hasattr(results, "params"):
            raise Unusable("it is not fitted. Pass the results that its fit() returns.")
        # A shallow copy: a deep one would hold the training rows again, and evaluate the formula anew.
        self.model = copy(getattr(results, "_results", results))
        self.model.params = np.array(self.model.params)
        design = results.model
        self.kind, self.is_formula = type(design).__name__, getattr(design, "formula", None) is not None
        self.levels, self.is_first_level = _levels(design)
        self.classes_ = np.array(self.levels, object) if self.levels else QUANTITY
        if any(np.any(getattr(design, name, None)) for name in ("offset", "exposure")):
            raise Unusable(
                "it was fitted with an offset, which X does not hold. Wrap it in an object whose "
                "predict(X) gives the labels."
            )
        # An OrderedModel lists its thresholds after its columns.
        self.terms = list(map(str, design.exog_names[: getattr(design, "k_vars", None)]))
        names = _variables(design) if self.is_formula else [name for name in self.terms if name != "const"]
        self.is_named = self.is_formula or not _fitted_on_array(design, names)
        self.feature_names_in_ = names if self.is_named and names else None

    def match_labels(self, labels: Sequence[Any]) -> None:
        by_text = {text(label): label for label in labels for text in (_as_number, as_text, str)}
        self.classes_ = pd.Series(
            [by_text.get(level, _absent(level, labels)) for level in self.levels]
        ).to_numpy()

    def scores(self, X: Any) -> Array:
        rows = X.reset_index(drop=True) if isinstance(X, pd.DataFrame) else X
        scores = np.asarray(self.model.predict(rows if self.is_formula else self._with_constant(rows)))
        return 1 - scores if self.is_first_level else scores

    def _with_constant(self, X: Any) -> FloatArray:
        """The columns that it was fitted on, with the one that `add_constant` made."""
        table = pd.DataFrame(X.toarray() if hasattr(X, "toarray") else X)
        if not self.is_named:
            names = [name for name in self.terms if name != "const"]
            if table.shape[1] == len(self.terms) > len(names):
                constant = table.iloc[:, self.terms.index("const")].dropna()
                names = self.terms if (constant == 1).all() else names
            if table.shape[1] != len(names):
                raise ValueError(
                    f"It was fitted on {len(names):,} columns, and the data has {table.shape[1]:,}."
                )
            table = table.set_axis(names, axis=1)
        return table.assign(const=1.0)[self.terms].to_numpy(np.float64, na_value=np.nan)


def _levels(design: Any) -> tuple[list[str], bool]:
    """The labels as text, none for a quantity, and whether a lone probability is that of the first."""
    kinds = {kind.__name__ for kind in type(design).__mro__}
    if "OrderedModel" in kinds:
        return [as_text(label) for label in design.labels], False
    if "MultinomialModel" in kinds:
        names = [name for _, name in sorted(design._ynames_map.items())]
        return _bracketed(names) or names, False
    if "BinaryModel" not in kinds and type(getattr(design, "family", None)).__name__ != "Binomial":
        if kinds & {"RegressionModel", "GLM", "RLM", "CountModel"}:
            return [], False
        raise _other_objective(type(design).__name__)
    # A formula turns text or booleans into a column for each level, and the first counts as the success.
    levels = _bracketed(design.endog_names) if isinstance(design.endog_names, list) else []
    if len(levels) > 2:
        raise Unusable(f"it is for two classes, and its target has {len(levels)}. Use MNLogit.")
    return (levels, True) if levels else (["0", "1"], False)


def _bracketed(names: Sequence[str]) -> list[str]:
    """The levels in names such as "outcome[yes]", if all are of that form."""
    found = [re.fullmatch(r".+?\[(.*)\]", name) for name in names]
    return [each[1] for each in found if each] if all(found) else []


def _variables(design: Any) -> list[str]:
    """The columns that the right side of a formula names, bare or in quotes."""
    words = re.findall(r"'(.*?)'|\"(.*?)\"|`(.*?)`|(\w+)", str(design.formula).partition("~")[2])
    named = {"".join(word) for word in words}
    return [name for name in design.data.frame if name in named]


def _fitted_on_array(design: Any, names: Sequence[str]) -> bool:
    given = design.data.orig_exog
    if given is None:  # after remove_data()
        return list(names) == [f"x{j + 1}" for j in range(len(names))]
    return not isinstance(given, pd.DataFrame | pd.Series)


def _as_number(label: Any) -> str:
    return str(int(label)) if isinstance(label, bool) else str(label)


def _absent(level: str, labels: Sequence[Any]) -> Any:
    """A level that no row has, as a number if the other labels are numbers."""
    return int(level) if level.isdecimal() and not isinstance(labels[0], str) else level


ADAPTERS: dict[tuple[str, str], Callable[[Any], Native]] = {
    ("xgboost", "Booster"): XGBoostBooster,
    ("lightgbm", "Booster"): LightGBMBooster,
    ("catboost", "CatBoost"): CatBoostModel,
    ("catboost", "CatBoostRegressor"): CatBoostModel,
}


def library_of(model: Any) -> str:
    """The package that defines the model's class, or the nearest of its bases that needs special handling."""
    kind: type = type(model)
    return _library(kind)


@cache
def _library(kind: type) -> str:
    packages = [base.__module__.partition(".")[0] for base in kind.__mro__]
    special = ("catboost", "fairlearn", "lightgbm", "statsmodels", "xgboost")
    return next((name for name in packages if name in special), packages[0])


def adapted(model: Any) -> Any:
    """The model itself, unless it needs an adapter."""
    if library_of(model) == "statsmodels":
        return StatsmodelsResults(model)
    adapter = ADAPTERS.get((library_of(model), type(model).__name__))
    return adapter(model) if adapter else model
