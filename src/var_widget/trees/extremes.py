"""The tree with the least sum over its leaves, found on the graph without listing any tree."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray
from var_widget.trees.forest import Forest
from var_widget.trees.graph import LEAF


@dataclass(frozen=True)
class Found:
    index: int
    leaves: list[int]


@dataclass(frozen=True, eq=False)
class Search:
    forest: Forest

    @cached_property
    def _sides(self) -> list[tuple[IntArray, IntArray]]:
        """Each option's two parts, as places in [the states below, the leaves, a zero]."""
        layers, sides = self.forest.layers, []
        for depth, layer in enumerate(layers):
            states = len(layers[depth + 1].first) - 1 if depth + 1 < len(layers) else 0
            is_leaf, yes = layer.cut == LEAF, layer.yes.astype(np.intp)
            sides.append((yes + is_leaf * states, np.where(is_leaf, np.intp(-1), layer.no)))
        return sides

    def least(self, values: FloatArray, required: BoolArray | None = None) -> Found | None:
        """The tree of least total value, among those with a `required` leaf if that is given."""
        # Row 0 is the best of all subtrees; row 1, the best of those that hold a required leaf.
        ends = np.append(values, 0)[None]
        if required is not None:
            ends = np.vstack([ends, np.where(np.append(required, False), ends, np.inf)])
        states, parts, totals = ends[:, :0], list[FloatArray](), list[FloatArray]()
        for layer, (yes, no) in zip(reversed(self.forest.layers), reversed(self._sides), strict=True):
            below = np.hstack([states, ends])
            a, b = below.take(yes, axis=1), below.take(no, axis=1)
            total = (
                a + b if required is None else np.stack([a[0] + b[0], np.minimum(a[1] + b[0], a[0] + b[1])])
            )
            states = np.minimum.reduceat(total, layer.first[:-1], axis=1)
            parts.insert(0, below)
            totals.insert(0, total)
        if np.isinf(states[-1].min()):
            return None
        leaves: list[int] = []

        def descend(depth: int, state: int, row: int) -> int:
            """The index of the best subtree among those of its state."""
            layer = self.forest.layers[depth]
            option = int(
                layer.first[state] + totals[depth][row, layer.first[state] : layer.first[state + 1]].argmin()
            )
            before, yes, no = (
                int(layer.start[option] - layer.state_start[state]),
                layer.yes[option],
                layer.no[option],
            )
            if layer.cut[option] == LEAF:
                leaves.append(int(yes))
                return before
            on_yes = row if parts[depth][row, yes] + parts[depth][0, no] == totals[depth][row, option] else 0
            width = int(self.forest.layers[depth + 1].state_size[no])
            return before + descend(depth + 1, yes, on_yes) * width + descend(depth + 1, no, row - on_yes)

        root = int(states[-1].argmin())
        return Found(int(self.forest.layers[0].state_start[root]) + descend(0, root, len(ends) - 1), leaves)

    def least_ratio(self, top: Array, bottom: Array, start: Found | None, exclude_zero: bool) -> Found | None:
        """The tree of least sum(top) / sum(bottom), by Dinkelbach's iteration from `start`."""

        def sums(tree: Found) -> tuple[Fraction, Fraction]:
            """As exact numbers, so that each step is a true fall and the steps come to an end."""
            return Fraction(top[tree.leaves].sum().item()), Fraction(bottom[tree.leaves].sum().item())

        best, required = start, bottom > 0 if exclude_zero else None
        while best is not None:
            t, b = sums(best)
            best = self.least(top * float(b) - bottom * float(t), required)
            if best is None or sums(best)[0] * b >= sums(best)[1] * t:
                break
        return best
