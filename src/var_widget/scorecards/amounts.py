"""The errors of scorecards of a quantity. Being linear in the tests saves most of the work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from var_widget.arrays import BoolArray, FloatArray, chunks, ratio
from var_widget.data.quantity import RESIDUALS, Residual, weighted_mean
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.scorecards.cards import TOTALS_AT_ONCE, Cards
from var_widget.trees.bitsets import Bits, row_bits, unpack
from var_widget.trees.row_kinds import row_kinds

ROWS_AT_ONCE = 1 << 11  # a whole number of bitset words


def _blocks(passing: Bits, target: FloatArray, weight: FloatArray) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Runs of the rows that count: [term, row] their tests, a 1 and their target; and their weights."""
    for rows in chunks(len(target), ROWS_AT_ONCE):
        own = np.flatnonzero(weight[rows])
        if len(own):
            words = np.ascontiguousarray(passing[:, rows.start // 64 : -(-rows.stop // 64)])
            passes = unpack(words, rows.stop - rows.start)[:, own]
            yield np.vstack([passes, np.ones(len(own)), target[rows][own]]), weight[rows][own]


def _to_residuals(cards: Cards, n_cuts: int, centre: float) -> sparse.csr_array:
    """[card, term]: the factors that turn a row's terms, with `centre` off its target, into its residual."""
    ends = np.column_stack([centre - cards.intercept, np.ones(len(cards))])
    return sparse.csr_array(sparse.hstack([-cards.amounts(n_cuts), ends]))


def _centre(target: FloatArray, weight: FloatArray) -> float:
    return weighted_mean(target[weight > 0], weight[weight > 0]) if weight.any() else 0.0


def residual_sums(cards: Cards, schema: Schema, rows: Rows, mask: BoolArray, of: Residual) -> FloatArray:
    """Each card's weighted sum of residuals. Only absolute ones need a visit to each row for each card."""
    weight = rows.weights() * mask
    centre = _centre(rows.outcome, weight)
    cards, target = replace(cards, intercept=cards.intercept - centre), rows.outcome - centre
    if of == "absolute":
        return _sums(cards, row_bits(schema, rows).meeting[1::2], target, weight, of)
    # Rows of one kind get one prediction, so their mean can stand for them all.
    kinds = row_kinds(schema, rows)
    sizes = np.bincount(kinds.of_row, weight).astype(float)
    means = ratio(np.bincount(kinds.of_row, weight * target), sizes, undefined=0.0)
    within = weight[mask] @ RESIDUALS[of]((target - means[kinds.of_row])[mask])
    return within + _sums(cards, kinds.bits.meeting[1::2], means, sizes, of)


def _sums(cards: Cards, passing: Bits, target: FloatArray, weight: FloatArray, of: Residual) -> FloatArray:
    (cards, used), total = cards.over_used_cuts(), np.zeros(len(cards))
    factors, blocks = _to_residuals(cards, len(used), 0.0), _blocks(passing[used], target, weight)
    if of == "signed":
        return factors @ sum((terms @ own for terms, own in blocks), np.zeros(factors.shape[1]))
    if of == "squared" and len(cards) > len(used):
        # A triangle with the rows' sums of squares. Their products would lose the digits of a close fit.
        triangle: Any = np.zeros((1, factors.shape[1]))
        for terms, own in blocks:
            triangle = np.linalg.qr(np.vstack([triangle, (terms * np.sqrt(own)).T]), mode="r")
        blocks = iter([(triangle.T, np.ones(len(triangle)))])
    batches = [(part, factors[part]) for part in chunks(len(cards), 4 * TOTALS_AT_ONCE // ROWS_AT_ONCE)]
    for terms, own in blocks:
        terms = np.ascontiguousarray(terms)
        for part, some in batches:
            total[part] += RESIDUALS[of](some @ terms) @ own
    return total


@dataclass(frozen=True)
class Switching:
    """All that switching needs of some rows: [term, term] sums of products, with each test less its mean."""

    taking: FloatArray
    giving: FloatArray
    means: FloatArray
    centre: float

    @classmethod
    def of(cls, passing: Bits, target: FloatArray, taking: FloatArray, giving: FloatArray) -> "Switching":
        centre, size = _centre(target, giving), len(passing) + 2
        means = sum(terms[:-2] @ own for terms, own in _blocks(passing, target, giving)) / giving.sum()
        products = np.zeros((2, size, size))
        for found, weight in zip(products, (taking, giving), strict=True):
            for terms, own in _blocks(passing, target - centre, weight):
                terms[:-2] -= np.asarray(means)[:, None]
                found += (terms * own) @ terms.T
        return cls(products[0], products[1], np.asarray(means), centre)

    def rise(self, cards: Cards, cuts: BoolArray) -> FloatArray:
        """Row i's residual r becomes r + h[i] - h[j], where h is what the cuts add, less its mean."""
        residual = _to_residuals(cards, len(cuts), self.centre).toarray()
        residual[:, -2] += residual[:, :-2] @ self.means
        moved, own = -residual[:, :-2][:, cuts], np.flatnonzero(cuts)
        takers, givers = self.taking[-2, -2], self.giving[-2, -2]
        squares = (givers * self.taking + takers * self.giving)[np.ix_(own, own)]
        return np.vecdot(moved, 2 * givers * residual @ self.taking[:, own] + moved @ squares)
