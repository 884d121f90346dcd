"""One decision tree, as a small classifier that holds neither its set nor any rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import as_vector
from var_widget.names import counted, listing
from var_widget.trees import as_json, as_python, as_sql, describe
from var_widget.trees.graph import LEAF
from var_widget.trees.routing import leaves_reached, rows_for


@dataclass(eq=False, repr=False)
class Tree:
    """A fitted decision tree: what `rs[i]` gives for a set of trees.

    It reads raw or binary tables by column name, and arrays by position. A missing value fails every
    test. It pickles, and works in scikit-learn's scorers and inspection tools.

    Examples
    --------
    >>> tree = rs[247]
    >>> tree.predict(X_new)
    >>> print(tree.rules())
    >>> Tree.from_json(tree.to_json())
    """

    # Node 0 is the root, and every node comes after its parent.
    schema: Schema  # only the cuts that this tree tests
    layouts: Sequence[Sequence[str]]
    classes_: Array
    cut: IntArray  # for each node, a position in the schema's cuts, or LEAF
    yes: IntArray  # for each node, a child; for a leaf, its class
    no: IntArray
    counts: Array  # [node, class]: the training rows that end in each leaf
    # [node, class]: each leaf's probabilities, where they are not its rows' shares, as after a weighted fit
    probabilities: FloatArray | None = None

    @classmethod
    def grown(
        cls,
        schema: Schema,
        classes: Array,
        cut: Sequence[int] | IntArray,
        yes: Sequence[int] | IntArray,
        no: Sequence[int] | IntArray,
        train: Rows | None = None,
        counts: Array | None = None,
    ) -> "Tree":
        """From nodes that refer to a whole set's cuts, with the training rows or else their counts."""
        cuts = np.array(cut)
        used, cuts[cuts != LEAF] = np.unique(cuts[cuts != LEAF], return_inverse=True)
        own = replace(schema, cuts=tuple(schema.cuts[each] for each in used))
        counts = np.zeros((len(cuts), len(classes)), np.int64) if counts is None else counts
        tree = cls(own, schema.layouts, classes, cuts, np.array(yes), np.array(no), counts)
        if train is not None:
            np.add.at(counts, (tree.route(train), train.y), 1)
        return tree

    def __repr__(self) -> str:
        on = f", on {listing(self.schema.features, 6, str)}" if self.schema.features else ""
        return f"<Tree: {counted(self.n_leaves, 'leaf', 'leaves')}, depth {self.depth}{on}>"

    @property
    def n_leaves(self) -> int:
        return int((self.cut == LEAF).sum())

    @property
    def depth(self) -> int:
        """The most splits on the way to a leaf."""
        depths = np.zeros(len(self.cut), np.intp)
        for node in np.flatnonzero(self.cut != LEAF):
            depths[self.yes[node]] = depths[self.no[node]] = depths[node] + 1
        return int(depths.max())

    def predict(self, X: Any) -> Array:
        """The label of each row of a binary or raw table."""
        labels = self.classes_[np.where(self.cut == LEAF, self.yes, 0)]
        return labels.take(leaves_reached(self, rows_for(self, X)))

    def predict_proba(self, X: Any) -> FloatArray:
        """[row, class]: each class's share of the training rows of the row's leaf, or of their weight."""
        return self.leaf_probabilities().take(leaves_reached(self, rows_for(self, X)), axis=0)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted right."""
        from sklearn.metrics import accuracy_score

        return float(accuracy_score(as_vector(y, "y"), self.predict(X), sample_weight=sample_weight))

    def rules(self) -> str:
        """One line a leaf: its conditions on raw features, its label, and its training rows."""
        return describe.rules(self)

    def to_sql(self, columns: Iterable[Any] | None = None) -> str:
        """One SQL `CASE` expression over the raw features, whose value is the predicted label.

        Parameters
        ----------
        columns
            The names in the table that it will run on. A binary column among them, such as
            `sex=female`, is read in place of its raw feature, as `predict` would.
        """
        return as_sql.to_sql(self, columns)

    def to_python(self, columns: Iterable[Any] | None = None) -> str:
        """The source of a function `predict(row)`, which takes a mapping of raw values and needs no import.

        `columns` is as in `to_sql`.
        """
        return as_python.to_python(self, columns)

    def to_json(self) -> str:
        """The tree as JSON text, which `Tree.from_json` loads."""
        return as_json.to_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Tree":
        """The tree that `to_json` wrote. Loading runs no code."""
        return cls(**as_json.from_json(text))

    # What the analyses and exports build on.

    def leaf_probabilities(self) -> FloatArray:
        """[node, class]: what `predict_proba` gives the rows of each leaf."""
        if self.probabilities is not None:
            return self.probabilities
        own_label = self.yes[:, None] == np.arange(len(self.classes_))
        counts = np.where(self.counts.any(axis=1, keepdims=True), self.counts, own_label)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)

    def route(self, rows: Rows) -> IntArray:
        """The leaf node that each row reaches."""
        return leaves_reached(self, rows).astype(np.intp, copy=False)

    def classify(self, rows: Rows) -> IntArray:
        """The class of each row, as a position in `classes_`."""
        return self.yes.take(leaves_reached(self, rows))

    def failing_codes(self, cut: Cut) -> tuple[Any, ...]:
        """The values of the cut's raw column that fail it because they stand for "missing"."""
        return self.schema.missing.of(cut.column) if self.schema.codes_fail else ()

    # scikit-learn's protocol for an estimator that is already fitted, as its FrozenEstimator has it.

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "Tree":
        """Leave the tree as it is. scikit-learn's tools ask for this method."""
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def __sklearn_clone__(self) -> "Tree":
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, string=True, categorical=True, sparse=True),
        )
