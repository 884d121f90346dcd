"""scikit-learn's decision trees as ours, so that every number about them is exact."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, offsets
from var_widget.data.cuts import Cut
from var_widget.data.quantity import is_quantity
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes
from var_widget.estimators.model import Estimator
from var_widget.trees.graph import LEAF, Graph
from var_widget.trees.tree import Tree

MAX_CUT_ROWS = 1 << 30  # cuts times rows in one family, whose bitsets take up to half a byte for each
MAX_SPLITS = 500_000


@dataclass(frozen=True, eq=False)
class Nodes:
    """The nodes of some trees, end to end."""

    schema: Schema
    graph: Graph  # each node has one option

    @classmethod
    def read(
        cls, trees: Sequence[Estimator], feature_of: Mapping[str, str], missing: MissingCodes
    ) -> "Nodes":
        columns = list(feature_of)
        parts = [tree.estimator.tree_ for tree in trees]
        sizes = np.array([part.node_count for part in parts])
        starts = offsets(sizes)

        def joined(name: str) -> Array:
            return np.concatenate([getattr(part, name) for part in parts])

        place = {name: j for j, name in enumerate(columns)}
        inputs = {feed: np.array([place[name] for name in feed.columns]) for feed in {t.feed for t in trees}}
        column = np.concatenate([inputs[t.feed][t.estimator.tree_.feature.clip(0)] for t in trees])
        label = np.concatenate([t.own_classes()[t.estimator.tree_.value[:, 0].argmax(axis=1)] for t in trees])
        split = joined("children_left") >= 0
        left, right = (
            joined(side) + np.repeat(starts[:-1], sizes) for side in ("children_left", "children_right")
        )
        # A missing value fails every cut, so where it goes left the cut asks the opposite question.
        flipped = joined("missing_go_to_left").astype(bool)

        # An input that no tree tests gets a cut too, so that it is still one of the set's features. Columns
        # that only other models are given get none, since they need not hold numbers.
        idle = np.setdiff1d(np.concatenate(list(inputs.values())), column[split])
        keys = np.rec.fromarrays(
            [
                np.append(column[split], idle),
                np.append(_float32_below(joined("threshold")[split]), np.full(len(idle), np.inf, np.float32)),
                np.append(flipped[split], np.zeros(len(idle), bool)),
            ]
        )
        distinct, which = np.unique(keys, return_inverse=True)
        cut = np.full(len(split), LEAF)
        cut[split] = which[: split.sum()]
        cuts = []
        for (j, shown, flip), bound in zip(distinct, _last_rounding_to(distinct["f1"]).tolist(), strict=True):
            name, sign = columns[j], ">" if flip else "<="
            cuts.append(Cut(f"{name}{sign}{shown!s}", feature_of[name], name, ((sign, bound),)))

        yes, no = np.where(split, np.where(flipped, right, left), label), np.where(flipped, left, right)
        graph = Graph(np.arange(len(cut) + 1), cut, yes, np.where(split, no, LEAF), starts[:-1])
        return cls(Schema(tuple(cuts), missing, tuple(columns), codes_fail=False), graph)


def _float32_below(thresholds: FloatArray) -> Array:
    """The greatest float32 that goes left."""
    nearest = thresholds.astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def _last_rounding_to(values: Array) -> FloatArray:
    """The greatest float64 that rounds to each float32, since scikit-learn rounds before it compares."""
    middle = (values.astype(np.float64) + np.nextafter(values, np.float32(np.inf))) / 2
    return np.where(middle.astype(np.float32) == values, middle, np.nextafter(middle, -np.inf))


def our_tree(
    model: Estimator, feature_of: Mapping[str, str], missing: MissingCodes, train: Rows | None = None
) -> Tree:
    """`train` gives the leaves their counts where weights hide those that the tree was fitted on."""
    nodes, own = Nodes.read([model], feature_of, missing), model.estimator.tree_
    graph, shares, leaves = nodes.graph, leaf_shares(model), nodes.graph.cut == LEAF
    weights, sizes = shares * own.weighted_n_node_samples[:, None], own.n_node_samples * leaves

    if is_quantity(model.classes_):
        tree = Tree.grown(nodes.schema, model.classes_, graph.cut, graph.yes, graph.no, counts=sizes[:, None])
        # Under the other criteria, a node's impurity is not a variance.
        by_variance = model.estimator.criterion in ("squared_error", "friedman_mse")
        spread = np.sqrt(own.impurity.clip(0)) * leaves if by_variance else None
        return replace(tree, layouts=model.layouts, probabilities=shares, spread=spread)

    by_class = model.estimator.class_weight is not None
    counts = _whole_rows(weights * _rows_per_weight(weights, sizes) if by_class else weights, sizes)
    rows = train if counts is None else None
    tree = Tree.grown(nodes.schema, model.classes_, graph.cut, graph.yes, graph.no, rows, counts)
    same = np.array_equal(tree.leaf_probabilities()[leaves], shares[leaves])
    return replace(tree, layouts=model.layouts, probabilities=None if same else shares)


def leaf_shares(model: Estimator) -> FloatArray:
    """[node, class of the set]: each leaf's probabilities, and zeros for a split."""
    own = model.estimator.tree_
    shares = np.zeros((own.node_count, len(model.classes_)))
    shares[:, model.own_classes()] = own.value[:, 0] * (own.children_left < 0)[:, None]
    return shares


def _rows_per_weight(weights: FloatArray, sizes: IntArray) -> FloatArray:
    """For each class, the factor that makes every leaf's weights add up to its rows. NaN if several do."""
    factors, _, rank, _ = np.linalg.lstsq(weights, sizes)
    return np.where(rank == weights.any(axis=0).sum(), factors, np.nan)


def _whole_rows(counts: FloatArray, sizes: IntArray) -> IntArray | None:
    """The counts, [node, class], if they are whole numbers that add up to each leaf's rows."""
    whole = counts.round()
    sound = np.allclose(counts, whole, rtol=0, atol=1e-6) and np.array_equal(whole.sum(axis=1), sizes)
    return whole.astype(np.int64) if sound and whole.min() >= 0 else None


def load(tree: Estimator, n_rows: int) -> float:
    """The share of one family's memory that a tree can take."""
    return (tree.estimator.tree_.node_count // 2) * max(n_rows / MAX_CUT_ROWS, 1 / MAX_SPLITS)


def meets_gap(tree: Estimator, table: pd.DataFrame, gaps: BoolArray) -> BoolArray:
    """Whether each row's path tests a missing value. `gaps` is [row, the tree's input]."""
    own = tree.estimator.tree_
    path = own.decision_path(_numbers(tree, table)).tocoo()
    tested = own.feature[path.col]
    return np.bincount(path.row[(tested >= 0) & gaps[path.row, tested.clip(0)]], minlength=len(table)) > 0


def fewest_rows(tree: Estimator, table: pd.DataFrame) -> int:
    """The fewest of these rows that end in one leaf."""
    own = tree.estimator.tree_
    return int(np.bincount(own.apply(_numbers(tree, table)), minlength=own.node_count)[own.feature < 0].min())


def _numbers(tree: Estimator, table: pd.DataFrame) -> Array:
    return table[list(tree.feed.columns)].astype(np.float32).to_numpy()
