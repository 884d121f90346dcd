"""One decision tree, as a small classifier that holds neither its set nor any rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray
from var_widget.data.quantity import weighted_mean
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.names import counted, listing
from var_widget.trees import as_json, as_python, as_sql, describe
from var_widget.trees.graph import LEAF
from var_widget.trees.nodes import TreeNodes
from var_widget.trees.readable import ReadableModel
from var_widget.trees.routing import leaves_reached, rows_for


class Tree(TreeNodes, ReadableModel):
    """A fitted decision tree: what `rs[i]` gives for a set of trees.

    It reads raw or binary tables by column name, and arrays by position. Each test has a side for
    missing values. It holds neither the set nor any rows, and pickles as its JSON, so later versions load it.
    It works in scikit-learn's scorers and inspection tools. Its `fit` changes nothing, so `cross_val_score`
    scores this one tree on each fold.

    A tree that came from scikit-learn reads missing codes as numbers, as it did in training. scikit-learn
    rounds values to 32 bits before it compares them, so the exports move its thresholds to match, and 74.5
    appears as 74.50000381469727.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of `predict_proba`. Those that are not numbers, booleans or text, such as
        dates, are exported as text. In SQL, so are numbers that are mixed with text.

    Examples
    --------
    >>> tree = rs[0]
    >>> len(tree.predict(X)) == len(X)
    True
    """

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
            cells = (tree.route(train), train.y)
            np.add.at(counts, cells, 1)
            if train.target is not None:
                tree.probabilities, tree.spread = _leaf_values(
                    cells[0], train.target, train.weights(), len(cuts)
                )
            elif train.weight is not None:
                weights = np.zeros(counts.shape)
                np.add.at(weights, cells, train.weight)
                tree.probabilities = replace(tree, counts=weights).leaf_probabilities()
        return tree

    def __reduce__(self) -> tuple[Callable[[str, Array], "Tree"], tuple[str, Array]]:
        # The labels go beside the JSON, which would turn a date into text and an int8 into an int64.
        return _unpickle_tree, (self.to_json(), self.classes_)

    def __repr__(self) -> str:
        on = f", on {listing(self.schema.features, 6, str)}" if self.schema.features else ""
        return f"<Tree: {counted(self.n_leaves, 'leaf', 'leaves')}, depth {self.depth}{on}>"

    def predict(self, X: Any) -> Array:
        """The label of each row, or its value if the tree predicts a quantity.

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
        >>> set(tree.predict(X)) <= set(y)
        True
        """
        return self.outputs().take(leaves_reached(self, rows_for(self, X)))

    def predict_proba(self, X: Any) -> FloatArray:
        """Each class's share of the training rows in the row's leaf, or of their weight.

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
        >>> tree.predict_proba(X[:3]).shape
        (3, 2)
        """
        self._require_labels("predict_proba")
        return self.leaf_probabilities().take(leaves_reached(self, rows_for(self, X)), axis=0)

    def with_threshold(self, threshold: float, positive: Any) -> "Tree":
        """A copy that predicts `positive` in each leaf that gives it a probability of `threshold` or more.

        Its rules and exports follow, and `predict_proba` stays as it is.

        Parameters
        ----------
        threshold
            A number from 0 to 1.
        positive
            One of the tree's two labels.

        Returns
        -------
        Tree

        Examples
        --------
        >>> set(tree.with_threshold(0, rs.positive_label).predict(X)) == {rs.positive_label}
        True
        """
        scores, leaves = self.leaf_probabilities(), self.cut == LEAF
        labels = self._threshold(threshold, positive).classify(scores)
        tree = replace(self, yes=np.where(leaves, labels, self.yes))
        # A leaf with no training rows takes its probabilities from its label, which may just have changed.
        if not np.array_equal(tree.leaf_probabilities(), scores):
            tree.probabilities = scores
        return tree

    def rules(self) -> str:
        """One line a leaf: its conditions on raw features, its label, and its training rows.

        A predicted quantity is rounded, to digits that still tell the leaves apart. The other exports are
        exact.

        Returns
        -------
        str

        Examples
        --------
        >>> len(tree.rules().splitlines()) >= tree.n_leaves
        True
        """
        return describe.rules(self)

    def to_sql(self, columns: Iterable[Any] | None = None, *, dialect: str | None = None) -> str:
        """One SQL `CASE` expression over the raw features, whose value is the predicted label.

        Parameters
        ----------
        columns
            The names in the table that it will run on. A binary column among them, such as
            `sex=female`, is read in place of its raw feature, as `predict` would.
        dialect
            The database, by sqlglot's name for it: "sqlite", "duckdb", "postgres", "mysql", "tsql",
            "bigquery", "snowflake", "spark" and others. With none, the SQL runs in SQLite, DuckDB and
            PostgreSQL, and is an error elsewhere.

        Returns
        -------
        str

        Examples
        --------
        >>> query = f"SELECT {tree.to_sql(dialect='postgres')} AS decision FROM loans"
        """
        return as_sql.to_sql(self, columns, dialect)

    def to_python(self, columns: Iterable[Any] | None = None) -> str:
        """The source of a function `predict(row)`, which takes a mapping of raw values and needs no import.

        Parameters
        ----------
        columns : list of str, optional
            As in `to_sql`.

        Returns
        -------
        str

        Examples
        --------
        >>> module = {}
        >>> exec(tree.to_python(), module)
        >>> bool(module["predict"](X.iloc[0].to_dict()) == tree.predict(X[:1])[0])
        True
        """
        return as_python.to_python(self, columns)

    def to_json(self) -> str:
        """The tree as JSON text, which `Tree.from_json` loads.

        Returns
        -------
        str
            It has a format version, and loads in every later release.

        Examples
        --------
        >>> Tree.from_json(tree.to_json()).rules() == tree.rules()
        True
        """
        return as_json.to_json(self)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Tree":
        """The tree that `to_json` wrote. Loading runs no code.

        Parameters
        ----------
        text : str or bytes
            What `to_json` gave.

        Returns
        -------
        Tree

        Examples
        --------
        >>> Tree.from_json(tree.to_json()).n_leaves == tree.n_leaves
        True
        """
        return cls(**as_json.from_json(text))

    # What the analyses and exports build on.

    def route(self, rows: Rows) -> IntArray:
        """The leaf node that each row reaches."""
        return leaves_reached(self, rows).astype(np.intp, copy=False)

    def classify(self, rows: Rows) -> IntArray:
        """The class of each row, as a position in `classes_`."""
        return self.yes.take(leaves_reached(self, rows))


def _leaf_values(
    leaf: IntArray, target: FloatArray, weight: FloatArray, n_nodes: int
) -> tuple[FloatArray, FloatArray]:
    """[node, 1] each leaf's mean, and its standard deviation. A leaf with no rows gets the mean of all."""
    values, spread = np.full(n_nodes, weighted_mean(target, weight)), np.zeros(n_nodes)
    for node in np.unique(leaf[weight > 0]):
        own, counts = target[leaf == node], weight[leaf == node]
        values[node] = weighted_mean(own, counts)
        spread[node] = np.sqrt(np.average((own - values[node]) ** 2, weights=counts))
    return values[:, None], spread


def _unpickle_tree(text: str, classes: Array) -> Tree:
    return replace(Tree.from_json(text), classes_=classes)


# Pickles name the function by the package, which exports it, so that this module is free to move.
_unpickle_tree.__module__ = "var_widget"
