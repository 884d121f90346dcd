"""What a `Tree` and a `Scorecard` have in common as models."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import replace
from numbers import Real
from typing import Any, TypeVar

from var_widget.arrays import Array
from var_widget.data.quantity import sklearn_tags
from var_widget.data.rows import Rows, class_codes
from var_widget.data.scores import Threshold
from var_widget.data.tables import as_vector
from var_widget.names import listing
from var_widget.trees.cut_model import CutModel
from var_widget.trees.gaps import complete_columns

M = TypeVar("M", bound="ReadableModel")


class ReadableModel(CutModel, ABC):
    """A model that can be drawn, and exported as text and code."""

    @abstractmethod
    def predict(self, X: Any) -> Array: ...

    @abstractmethod
    def rules(self) -> str: ...

    @abstractmethod
    def to_sql(self, columns: Iterable[Any] | None = None, *, dialect: str | None = None) -> str: ...

    @abstractmethod
    def to_python(self, columns: Iterable[Any] | None = None) -> str: ...

    @abstractmethod
    def to_json(self) -> str: ...

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted right, or R² for a quantity.

        Parameters
        ----------
        X : table or array
            Raw or binary rows. A table's columns are matched by name.
        y : array
            Each row's true label or value.
        sample_weight : array, optional
            How much each row counts.

        Returns
        -------
        float

        Examples
        --------
        >>> tree.score(X, tree.predict(X))
        1.0
        """
        from sklearn.metrics import accuracy_score, r2_score

        score = r2_score if self.is_quantity else accuracy_score
        return float(score(as_vector(y, "y"), self.predict(X), sample_weight=sample_weight))

    def worded_for(self: M, splits: Collection[Rows]) -> M:
        """A copy whose rules say "or missing" only of the columns that have gaps in these rows.

        If one line of a scorecard's `rules` says it, so does every line where it holds.
        """
        return replace(self, complete=complete_columns(self.schema, splits))

    def _require_labels(self, what: str) -> None:
        if self.is_quantity:
            raise ValueError(
                f"{what} is for models of labels, and this one predicts a quantity. Use predict."
            )

    def _threshold(self, threshold: float, positive: Any) -> Threshold:
        """The arguments of `with_threshold`, checked."""
        self._require_labels("A threshold")
        if len(self.classes_) != 2:
            raise ValueError(f"A threshold needs two classes, and this model has {listing(self.classes_)}.")
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise ValueError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")
        (wanted,) = class_codes([positive], self.classes_, "positive=")
        return Threshold(int(wanted), threshold)

    # scikit-learn's protocol for an estimator that is already fitted, as its FrozenEstimator has it.

    def fit(self: M, X: Any, y: Any, sample_weight: Any = None) -> M:
        """Leave the model as it is. scikit-learn's tools ask for this method."""
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def __sklearn_clone__(self: M) -> M:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        return sklearn_tags(self.is_quantity)
