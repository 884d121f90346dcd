"""The losses of the built-in search. Each depends only on sums of a few statistics over a leaf's rows."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from var_widget.arrays import Array, FloatArray, IntArray

Statistic = tuple[IntArray, FloatArray]  # the rows that add to it, and what each of them adds


class Loss(Protocol):
    """In each method, `sums` is [statistic, ...]: the sums over the rows of any number of leaves."""

    def statistics(self, y: Array, weight: FloatArray) -> list[Statistic]: ...

    def weight(self, sums: Array) -> Array:
        """The weight of each leaf's rows."""

    def of(self, sums: Array) -> Array:
        """The loss of each leaf under its best prediction, and 0 for an empty one."""

    def label(self, sums: Array) -> IntArray:
        """The class of each leaf."""

    def prediction(self, sums: Array) -> Array:
        """[part, ...]: what the loss judges. A split into two leaves that agree in it is needless."""


class _OnLabels:
    """One statistic for each class: the weight of its rows."""

    def statistics(self, y: Array, weight: FloatArray) -> list[Statistic]:
        of_class = np.split(np.argsort(y, kind="stable"), np.cumsum(np.bincount(y))[:-1])
        return [(rows, weight[rows]) for rows in of_class]

    def weight(self, sums: Array) -> Array:
        return sums.sum(axis=0)

    def label(self, sums: Array) -> IntArray:
        # Of classes that tie, treefarms and PRAXIS take the last.
        return len(sums) - 1 - sums[::-1].argmax(axis=0)


class Errors(_OnLabels):
    """The weight of the rows that are not of the leaf's commonest class."""

    def of(self, sums: Array) -> Array:
        return np.minimum(*sums) if len(sums) == 2 else self.weight(sums) - sums.max(axis=0)

    def prediction(self, sums: Array) -> Array:
        return self.label(sums)[None]


class Brier(_OnLabels):
    """The squared error of the leaf's share of each class."""

    def of(self, sums: Array) -> Array:
        # Half the sum over classes, which for two classes is the usual Brier score.
        weight, unlike_pairs = sums[0] + sums[1], sums[0] * sums[1]
        for of_class in sums[2:]:
            unlike_pairs += weight * of_class
            weight += of_class
        return _per_weight(unlike_pairs, weight)

    def prediction(self, sums: Array) -> Array:
        return _per_weight(sums, self.weight(sums))


@dataclass(frozen=True)
class SquaredError:
    """The squared error of the leaf's mean of a quantity. Every leaf is of class 0."""

    least_weight: float = 0.0  # a leaf with less, but some, has an infinite loss

    def statistics(self, y: Array, weight: FloatArray) -> list[Statistic]:
        centred = y - np.average(y, weights=weight)
        standard = centred / np.sqrt(np.average(centred**2, weights=weight))
        return [(np.arange(len(y)), weight * standard**power) for power in range(3)]

    def weight(self, sums: Array) -> Array:
        return sums[0]

    def of(self, sums: Array) -> Array:
        loss = np.maximum(sums[2] - _per_weight(sums[1] ** 2, sums[0]), 0)
        return np.where(sums[0] > 0, np.where(sums[0] < self.least_weight, np.inf, loss), 0)

    def label(self, sums: Array) -> IntArray:
        return np.zeros(sums.shape[1:], np.int64)

    def prediction(self, sums: Array) -> Array:
        return _per_weight(sums[1:2], sums[0])


def _per_weight(total: Array, weight: Array) -> Array:
    return total / np.maximum(weight, 1e-30)
