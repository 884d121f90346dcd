"""Other people's models, which a file cannot hold, as the predictions that they made for the set's rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.core.family import Family
from var_widget.data.quantity import is_quantity
from var_widget.data.rows import Rows
from var_widget.data.scores import NO_CLASS
from var_widget.data.tables import MissingCodes
from var_widget.estimators.model import Estimator, Feed, Regressor
from var_widget.estimators.native import Native
from var_widget.families.estimators import EstimatorFamily, Pool


def record(
    family: Family, index: int, every: Sequence[Rows], feature_of: Mapping[str, str]
) -> dict[str, Any]:
    """One model of a family that holds all its models. `feature_of` has the columns that it may read."""
    view, alone = family.describe(index), family.take(np.array([index]))
    classes = [family.predictions(rows, index).astype(np.int16) for rows in every]
    read = [name for name, feature in feature_of.items() if alone.uses(feature)[0]]
    # A model can refuse a row for a gap in a column that it has no use for.
    refuses = any((each == NO_CLASS).any() for each in classes)
    return {
        "kind": view.kind,
        "label": view.label,
        "facts": dict(view.facts),
        "columns": read if read and not refuses else list(feature_of),
        "classes": classes,
        "scores": [next(alone.scores(rows)) for rows in every],
    }


class Recorded(Native):
    """Answers for rows by their values. For rows that it has not seen, it needs `model` to be handed in."""

    def __init__(self, stored: Mapping[str, Any], classes: Array, keys: Sequence[Array]) -> None:
        self.kind, self.classes_, self.model = stored["kind"], classes, None
        self.facts, self._keys = stored["facts"], keys
        self._classes, self._scores = stored["classes"], stored["scores"]
        self.has_probabilities = bool(keys) and self._scores[0] is not None
        self.example = pd.DataFrame()  # one of the set's rows, which comes with `model`

    def predict(self, X: Any) -> Array:
        if (
            answers := self._look_up(X, self._scores if is_quantity(self.classes_) else self._classes)
        ) is None:
            return np.asarray(self.model.predict(self._filled(X)))
        return answers[:, 0] if is_quantity(self.classes_) else self.classes_[answers]

    def _probabilities(self, X: Any) -> FloatArray:
        answers = self._look_up(X, self._scores)
        return self.model.predict_proba(self._filled(X)) if answers is None else answers

    def _filled(self, X: pd.DataFrame) -> pd.DataFrame:
        """X has only the columns that the model uses, but the model also insists on those that it ignores."""
        ignored = self.example.drop(columns=X.columns).iloc[np.zeros(len(X), np.intp)]
        return pd.concat([X, ignored.set_axis(X.index)], axis=1)

    def _look_up(self, X: pd.DataFrame, answers: Sequence[Array]) -> Array | None:
        found = self._positions(row_keys(X))
        if found is None and self.model is None:
            raise ValueError(
                "the file holds only this model's predictions for the set's own rows. For other rows, hand "
                "the model in again: load(path, models={its name or index: model})."
            )
        if found is not None and (np.concatenate(self._classes)[found] == NO_CLASS).any():
            raise ValueError("It gives no prediction for a row with a missing value.")
        return None if found is None else np.concatenate(answers)[found]

    def _positions(self, keys: Array) -> IntArray | None:
        start = 0
        # A whole dataset is matched first, since a model that draws at random can treat equal rows apart.
        for own in self._keys:
            if np.array_equal(own, keys):
                return start + np.arange(len(keys))
            start += len(own)
        distinct, first = np.unique(np.concatenate([keys[:0], *self._keys]), return_index=True)
        return first[np.searchsorted(distinct, keys)] if np.isin(keys, distinct).all() else None


def row_keys(table: pd.DataFrame) -> Array:
    return pd.util.hash_pandas_object(table, index=False).to_numpy()


def recorded_family(
    stored: Sequence[Mapping[str, Any]],
    classes: Array,
    layouts: Sequence[Sequence[str]],
    feature_of: Mapping[str, str],
    missing: MissingCodes,
    every: Sequence[Rows],
) -> EstimatorFamily:
    wrapper, keys, models = Regressor if is_quantity(classes) else Estimator, dict[Any, list[Array]](), []
    for own in stored:
        columns = tuple(own["columns"])
        if columns not in keys:
            keys[columns] = [row_keys(rows.table[list(columns)]) for rows in every]
        feed = Feed(columns, "frame", columns)
        models.append(wrapper(Recorded(own, classes, keys[columns]), own["label"], feed, layouts, classes))
    return EstimatorFamily(Pool(tuple(models), feature_of, missing, None, 1, 0))
