"""`monotone=`: what it asks of each test, and which trees obey it for every possible input."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray, chunks
from var_widget.data.cuts import Cut
from var_widget.families.trees import TreeFamily
from var_widget.fitting.features import Feature
from var_widget.names import check_columns
from var_widget.trees.folding import fold_some
from var_widget.trees.forest import Forest, open_graph
from var_widget.trees.graph import LEAF, Graph
from var_widget.trees.leaf_pairs import has_pair


def read_directions(monotone: Any, features: Mapping[str, Feature], positive: int | None) -> dict[str, int]:
    """By column, 1 if the score of the last class may never fall with it, and -1 if it may never rise.

    A quantity is the score of its only class, so it goes as for a `positive` of 1.
    """
    if monotone is None:
        return {}
    if not isinstance(monotone, Mapping):
        raise TypeError("monotone= must be a dict such as {'debt': 1, 'income': -1}.")
    check_columns(map(str, monotone), features, "monotone=")
    for name, sign in monotone.items():
        if isinstance(sign, bool) or sign not in (1, 0, -1):
            raise ValueError(
                f"monotone= gives {name!r} the direction {sign!r}. Use 1 for a score that never falls as it "
                "rises, or -1 for one that never rises."
            )
        if sign and features[str(name)].kind == "text":
            raise ValueError(
                f"In monotone=: {name!r} holds categories, which have no order. Number them first."
            )
    if positive is None and any(monotone.values()):
        raise ValueError("monotone= needs two classes, since it is about the score of the positive one.")
    return {str(name): int(sign) * (1 if positive else -1) for name, sign in monotone.items() if sign}


def cut_signs(cuts: Sequence[Cut], directions: Mapping[str, int]) -> IntArray:
    """1 where passing a cut may not lower the last class's score, -1 where it may not raise it, or else 0."""
    # A missing value has no place in the order, so a test of presence is free.
    passed_by = [0 if cut.tests_presence else -1 if cut.comparisons[0][0] == "<=" else 1 for cut in cuts]
    return np.array([directions.get(cut.column, 0) for cut in cuts], np.intp) * passed_by


def monotone_trees(
    family: TreeFamily, directions: Mapping[str, int], tick: Callable[[], None]
) -> Forest | None:
    """The family's monotone trees, in the same order, or None if it has none."""
    boxes = _Boxes(family.schema.cuts, family.leaves.literals, directions)
    score = family.leaf_scores[:, -1]
    rounding = 0.0 if family.is_quantity else 1e-12  # a quantity may be of any size

    def go_the_wrong_way(a: IntArray, b: IntArray) -> BoolArray:
        tick()
        return boxes.required(a, b) * (score[b] - score[a]) < -rounding

    constrained = boxes.direction[boxes.column].any(axis=1)
    obeys = ~has_pair(family.folding, constrained, go_the_wrong_way)
    return _only(family, np.flatnonzero(obeys)) if obeys.any() else None


class _Boxes:
    """A leaf is a box of inputs. Two leaves of a tree are neighbours if one column alone keeps them apart.

    A tree is monotone exactly if each two neighbours in a constrained column have their scores in order.
    """

    def __init__(self, cuts: Sequence[Cut], literals: IntArray, directions: Mapping[str, int]) -> None:
        names = list(dict.fromkeys(cut.column for cut in cuts))
        self.direction = np.array([*(directions.get(name, 0) for name in names), 0])
        # Tables by literal, with a last entry for the padding, which has a column of its own.
        column = np.append(np.repeat([names.index(cut.column) for cut in cuts], 2), len(names))
        admits = np.array([*(side == cut.missing_passes for cut in cuts for side in (False, True)), True])
        spans = [span for position, cut in enumerate(cuts) for span in _spans(cut, position)]
        low, high = np.array([*spans, (-math.inf, math.inf)]).T
        self.same = column[:, None] == column
        self.below = self.same & (high[:, None] < low)
        self.disjoint = self.below | self.below.T | (np.arange(len(low))[:, None] ^ 1 == np.arange(len(low)))
        self.disjoint |= np.diag(low > high)

        self.literals, self.column = literals, column[literals]
        own = literals[:, :, None], literals[:, None, :]
        # [leaf, step]: what the leaf admits of the step's column.
        self.has_missing = (~self.same[own] | admits[own[1]]).all(axis=2)
        self.has_values = ~(self.same[own] & self.disjoint[own].any(axis=2)[:, None, :]).any(axis=2)

    def required(self, a: IntArray, b: IntArray) -> IntArray:
        """1 where leaf b may not score less than leaf a, -1 where it may not score more, or else 0."""
        found = np.zeros(len(a), np.intp)
        for part in chunks(len(a), 1 << 14):
            found[part] = self._required(a[part], b[part])
        return found

    def _required(self, a: IntArray, b: IntArray) -> IntArray:
        def both(of_steps: BoolArray) -> BoolArray:
            return of_steps[a][:, :, None] & of_steps[b][:, None, :]

        steps, have_values = (
            (self.literals[a][:, :, None], self.literals[b][:, None, :]),
            both(self.has_values),
        )
        apart = self.same[steps] & (self.disjoint[steps] | ~have_values) & ~both(self.has_missing)
        columns = np.where(apart.any(axis=2), self.column[a], -1)
        column = columns.max(axis=1)
        are_neighbours = ((columns == column[:, None]) | (columns < 0)).all(axis=1)
        rises, falls = (
            (apart & have_values & way[steps]).any(axis=(1, 2)) for way in (self.below, self.below.T)
        )
        return are_neighbours * self.direction[column] * (rises.astype(np.intp) - falls)


def _spans(cut: Cut, position: int) -> tuple[tuple[float, float], tuple[float, float]]:
    """The least and greatest value that fails one of `fit`'s cuts, and that passes it."""
    ((sign, value),), everything = cut.comparisons, (-math.inf, math.inf)
    if isinstance(value, str):
        return everything, (position, position)  # any number will do for a category
    if cut.tests_presence:
        return (math.inf, -math.inf), everything
    return (
        ((0, 0), (1, 1))
        if sign == "=="
        else ((math.nextafter(value, math.inf), math.inf), (-math.inf, value))
    )


def _only(family: TreeFamily, indices: IntArray) -> Forest:
    """A forest of some trees, in which each subtree is a node with one option."""
    forest, columns, n_nodes = family.forest, [], 0
    for depth, step in enumerate(fold_some(forest, indices).steps):
        assert step.slots is not None
        n_nodes += step.size
        cut, yes = forest.layers[depth].cut[forest.options_at(depth, step.slots)], step.yes + n_nodes
        yes[cut == LEAF] = forest.leaves.label[step.leaves]
        columns.append([cut, yes, step.no + n_nodes])
    objective: FloatArray = family.trait("objective")[indices]
    cut, yes, no = np.concatenate(columns, axis=1)
    return open_graph(Graph(np.arange(n_nodes + 1), cut, yes, no, np.arange(len(indices)), objective))
