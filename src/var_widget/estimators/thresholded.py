"""A user's classifier that predicts by the set's threshold, in place of its own rule."""

from dataclasses import dataclass, field, fields
from typing import Any

from var_widget.arrays import Array, IntArray
from var_widget.core.effects.by_predictions import Predictor
from var_widget.data.scores import NO_CLASS, Threshold
from var_widget.estimators.model import Estimator, Fed


@dataclass(frozen=True, eq=False, repr=False)
class Thresholded(Estimator):
    threshold: Threshold = field(kw_only=True)

    def predict(self, X: Any) -> Array:
        """The label of each row."""
        classes = self.threshold.classify(self.predict_proba(X))
        if (classes == NO_CLASS).any():
            raise ValueError(
                f"{self.label} refuses {(classes == NO_CLASS).sum():,} rows for a missing value."
            )
        return self.classes_[classes]

    def classify(self, fed: Fed) -> IntArray:
        return self.threshold.classify(self.scores(fed))


def thresholded(model: Estimator, threshold: Threshold | None) -> Estimator:
    if threshold is None:
        return model
    return Thresholded(
        **{each.name: getattr(model, each.name) for each in fields(Estimator)}, threshold=threshold
    )


def predictor(model: Estimator, threshold: Threshold | None) -> Predictor:
    classify, scores = thresholded(model, threshold).classify, model.scores if model.has_scores else None
    return Predictor((model, threshold), model.label, classify, scores, model.intake)
