"""What each leaf of a forest makes of some rows. A tree's answer is then a sum over its leaves."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks, on_grid, ratio
from var_widget.core.value_range import ValueRange
from var_widget.data.quantity import Residual, weighted_mean
from var_widget.data.rows import Rows
from var_widget.families.by_cuts import CutFamily
from var_widget.trees.bitsets import Bits, RowBits, pack, popcount, row_bits, unpack
from var_widget.trees.folding import Folding, fold_all, fold_some
from var_widget.trees.forest import ALWAYS, Forest, Leaves
from var_widget.trees.leaf_lists import leaf_lists
from var_widget.trees.residuals import residual_sums
from var_widget.trees.row_kinds import RowKinds, row_kinds

F = TypeVar("F", bound="LeafSums")

REACHED_AT_ONCE = 1 << 20  # leaves times words, or times rows


class LeafSums(CutFamily):
    """The part of `TreeFamily` that works leaf by leaf."""

    forest: Forest
    leaves: Leaves  # the forest's, with the labels that the threshold gives them
    train: Rows | None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "folding"}

    @cached_property
    def folding(self) -> Folding:
        return fold_all(self.forest) if self.indices is None else fold_some(self.forest, self.indices)

    @cached_property
    def literal_feature(self) -> IntArray:
        """[leaf, step]: the position in `features` of what each literal tests, or -1 for padding."""
        return self.leaves.features(self.schema.feature_of_cut)

    def bits(self, rows: Rows) -> RowBits:
        return row_bits(self.schema, rows)

    def kinds(self, rows: Rows) -> RowKinds:
        return row_kinds(self.schema, rows)

    def take(self: F, positions: IntArray) -> F:
        some = self._copy(without=("folding", "_all_leaf_weights"))
        some.indices = self.indices_at(positions)
        return some

    def _copy(self: F, without: Collection[str] = ()) -> F:
        """With what has been worked out so far, which `copy.copy` would drop as a pickle does."""
        twin = object.__new__(type(self))
        vars(twin).update({name: value for name, value in vars(self).items() if name not in without})
        return twin

    def tests(self, features: Collection[str]) -> BoolArray:
        """[leaf, step]: whether the literal tests one of these features."""
        return np.array([*(feature in features for feature in self.features), False])[self.literal_feature]

    def leaf_tally(self, rows: Rows, hits: BoolArray, covered: bool = False, held: bool = False) -> Array:
        """`tally` for each leaf. With `held`, those of none of the models held may be left at 0."""
        wanted = np.asarray(hits.any(axis=1))[self.leaves.label]
        if held and len(self) < len(self.leaves):
            wanted &= np.bincount(self.folding.leaves(), minlength=len(wanted)) > 0
        if rows.weight is not None:
            return self.leaf_sums(rows, hits * rows.weight, covered, wanted)
        counts, packed, live = np.zeros(len(self.leaves), np.int64), pack(hits), np.flatnonzero(wanted)
        for part, reach in self.bits(rows).reach(self.leaves.literals[live], covered):
            reach &= packed[self.leaves.label[live[part]]]
            counts[live[part]] = popcount(reach)
        return counts

    def leaf_sums(
        self, rows: Rows, values: Array, covered: bool = False, live: BoolArray | bool = True
    ) -> Array:
        """`sum_over` for each leaf that is marked as `live`."""
        sums = np.zeros(len(self.leaves), values.dtype)
        for label in np.flatnonzero(values.any(axis=1)):
            own = (self.leaves.label == label) & live
            sums[own] = self.kinds(rows).sums(self.leaves.literals[own], values[[label]], covered)[:, 0]
        return sums

    def leaf_classes(self, rows: Rows, mask: BoolArray | None = None) -> FloatArray:
        """[leaf, class]: the weight of the rows of each class, among all or some, that reach each leaf."""
        if mask is None or mask.all():
            return rows.derived((self.forest, "classes"), lambda: self._leaf_classes(rows, rows.weights()))
        return self._leaf_classes(rows, rows.weights() * mask)

    def _leaf_classes(self, rows: Rows, weight: FloatArray) -> FloatArray:
        is_class = rows.is_class(len(self.classes))
        if rows.weight is not None:
            return self.kinds(rows).sums(self.leaves.literals, is_class * weight)
        sizes, packed = np.empty((len(self.leaves), len(is_class))), pack(is_class & (weight > 0))
        for part, reach in self.bits(rows).reach(self.leaves.literals):
            sizes[part] = np.column_stack([popcount(reach & of_class) for of_class in packed])
        return sizes

    @cached_property
    def leaf_scores(self) -> FloatArray:
        """[leaf, class]: each class's share of the training rows. A leaf with none is sure of its label."""
        own, train = self.forest.leaves, self.train
        if own.scores is not None:
            return own.scores
        if train is None:
            return np.eye(len(self.classes))[own.label]
        return train.derived((self.forest, "scores"), lambda: self._trained_scores(train))

    def _trained_scores(self, train: Rows) -> FloatArray:
        if train.target is not None:
            return self._leaf_means(train, train.target)[:, None]
        sure, trained = np.eye(len(self.classes))[self.forest.leaves.label], self.leaf_classes(train)
        sizes = np.where(trained.any(axis=1, keepdims=True), trained, sure)
        return sizes / sizes.sum(axis=1, keepdims=True)

    def _leaf_means(self, train: Rows, target: FloatArray) -> FloatArray:
        """A leaf with no training rows predicts the mean of them all."""
        weight, middle = train.weights(), float(np.median(target))
        sizes, sums = (
            self.kinds(train).sums(self.leaves.literals, np.array([weight, weight * (target - middle)])).T
        )
        return middle + ratio(sums, sizes, undefined=weighted_mean(target - middle, weight))

    def leaf_residuals(self, rows: Rows, of: Residual, weight: FloatArray, leaves: IntArray) -> FloatArray:
        """For a quantity: each leaf's weighted sum of residuals. Only those of `leaves` are worked out."""
        assert rows.target is not None
        sums, literals, values = np.zeros(len(self.leaves)), self.leaves.literals, self.leaf_scores[:, 0]
        sums[leaves] = residual_sums(
            self.kinds(rows), literals[leaves], values[leaves], rows.target, weight, of
        )
        return sums

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        return self.folding.fold(self.leaf_residuals(rows, of, rows.weights() * mask, self.folding.leaves()))

    def _reach(self, rows: Rows, held: IntArray, n_words: int) -> Iterator[Bits]:
        """For each so many words in turn, [leaf, word] the rows that reach some leaves."""
        bits = self.bits(rows)
        for words in chunks(bits.meeting.shape[1], n_words):
            some = replace(bits, meeting=np.ascontiguousarray(bits.meeting[:, words]))
            yield np.vstack([reach for _, reach in some.reach(self.leaves.literals[held])])

    def says(self, rows: Rows) -> Bits:
        held, reached, words = self.folding.leaves(), np.zeros(len(self.leaves), np.uint64), []
        labels = self.leaves.label == np.arange(len(self.classes))[:, None]
        for block in self._reach(rows, held, max(1, REACHED_AT_ONCE // len(held))):
            for word in block.T:
                reached[held] = word
                words.append([self.folding.fold(reached * own) for own in labels])
        return np.array(words).T.copy()

    def value_blocks(self, rows: Rows, size: int) -> Iterator[FloatArray]:
        held, n_leaves, pairs = self.folding.leaves(), len(self.leaves), []
        for trees, lists in leaf_lists(self.folding, np.arange(n_leaves)):
            place, tree = np.nonzero(lists < n_leaves)
            pairs.append((trees.start + tree, lists[place, tree]))
        tree, leaf = np.hstack(pairs)
        values = sparse.csr_array((self.leaf_scores[leaf, 0], (tree, held.searchsorted(leaf))))
        batches = [(some, values[:, some]) for some in chunks(len(held), max(1, REACHED_AT_ONCE // size))]
        for part, reach in zip(chunks(len(rows), size), self._reach(rows, held, size // 64), strict=True):
            yield reduce(np.add, (own @ unpack(reach[some], part.stop - part.start) for some, own in batches))

    def value_sum(self, rows: Rows, weight: Array, of: Callable[[FloatArray], Array]) -> Array:
        return self.folding.fold(self.leaf_sums(rows, weight[None]) * of(self.leaf_scores[:, 0]))

    def value_range(self, rows: Rows, positions: IntArray | None = None) -> ValueRange:
        holders, kinds, values = self.leaf_weights(positions), self.kinds(rows), self.leaf_scores[:, 0]
        held = np.flatnonzero(holders)
        held = held[np.argsort(values[held])]
        low, high, total = np.full(len(kinds), np.inf), np.full(len(kinds), -np.inf), np.zeros(len(kinds))
        for part, reached in kinds.reach(self.leaves.literals[held]):
            own, met = values[held[part]], reached.any(axis=0)
            np.minimum(low, own[reached.argmax(axis=0)], out=low, where=met)
            np.maximum(high, own[::-1][reached[::-1].argmax(axis=0)], out=high, where=met)
            # Measured from the middle value, so that a large offset costs no digits.
            total += np.einsum("l,lr->r", holders[held[part]] * (own - values[held[len(held) // 2]]), reached)
        models = np.full(len(kinds), float(len(self if positions is None else positions)))
        mean = (values[held[len(held) // 2]] + total / models).clip(low, high)
        return ValueRange(*(each[kinds.of_row] for each in (models, low, mean, high)))

    def leaf_weights(self, positions: IntArray | None = None) -> FloatArray:
        """How many of the models at these ascending positions hold each leaf."""
        if positions is None:
            return self._all_leaf_weights
        if self.are_few(len(positions)):
            return self.take(positions).leaf_weights()
        chosen = np.zeros(len(self), bool)
        chosen[positions] = True
        return self.folding.unfold(chosen)

    @cached_property
    def _all_leaf_weights(self) -> FloatArray:
        return self.folding.unfold(np.ones(len(self), bool))

    def leaf_errors(self, rows: Rows) -> Array:
        """The weight of the rows that each leaf gets wrong; for a quantity, its sum of squared errors."""

        def errors() -> Array:
            if self.is_quantity:
                return self.leaf_residuals(rows, "squared", rows.weights(), np.arange(len(self.leaves)))
            return self.leaf_tally(rows, ~rows.is_class(len(self.classes)))

        return rows.derived((self.leaves, "errors"), errors)

    def leaf_rise(self, rows: Rows, features: Collection[str]) -> Array:
        """`switch_rise` for each leaf."""
        return self.leaf_rises(rows, [features])[0]

    def leaf_rises(self, rows: Rows, sets: Sequence[Collection[str]]) -> Array:
        """[set, leaf]. The donor meets a leaf's tests of the set's features, and the receiver the rest."""
        errors, steps = self.leaf_errors(rows), self.literal_feature.T
        is_in = np.array([[*(name in features for name in self.features), False] for features in sets])
        on_features = is_in.take(steps, axis=1)  # [set, step, leaf]
        which, moved = np.divmod(np.flatnonzero(on_features.any(axis=1)), len(errors))
        on_features, rise = on_features[which, :, moved], np.zeros((len(sets), len(errors)), errors.dtype)
        literals, labels = self.leaves.literals.take(moved, axis=0), self.leaves.label[moved]
        # Sorting gathers the padding in the same steps, which are then skipped.
        donors = np.sort(np.where(on_features, literals, ALWAYS), axis=1)
        receivers = np.sort(np.where(on_features, ALWAYS, literals), axis=1)
        wrong, n = ~rows.is_class(len(self.classes)), len(rows)
        if rows.weight is None and rows.target is None:
            bits = self.bits(rows)
            wrong_pairs = bits.count(donors) * bits.count(receivers, pack(wrong), labels)
            rise[which, moved] = wrong_pairs - n * errors[moved]
            return rise
        (taking, giving), kinds = rows.swap_weights(), self.kinds(rows)

        def loss(reached_by: IntArray, weight: FloatArray) -> FloatArray:
            if rows.target is None:
                return kinds.sums(reached_by, wrong * weight)[np.arange(len(moved)), labels]
            return residual_sums(
                kinds, reached_by, self.leaf_scores[moved, 0], rows.target, weight, "squared"
            )

        pairs = kinds.sums(donors, giving[None])[:, 0] * loss(receivers, taking)
        # Less the pairs of a row with itself, and the errors that there were without switching.
        rise[which, moved] = pairs - loss(literals, taking * giving) - (n - 1) * errors[moved]
        return on_grid(rise, 2 * n * rows.total) if rows.target is None else rise
