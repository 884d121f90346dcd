"""Classifiers of any kind answer every question from their stored predictions."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.core.batches import for_each
from var_widget.core.effects.by_predictions import Predictor
from var_widget.core.family import Family, ModelView
from var_widget.data.rows import Rows
from var_widget.data.scores import NO_CLASS, Threshold
from var_widget.data.tables import MissingCodes
from var_widget.estimators import work
from var_widget.estimators.anatomy import inputs_read, is_tree, tree_size
from var_widget.estimators.model import Estimator
from var_widget.estimators.thresholded import predictor, thresholded
from var_widget.estimators.trees import fewest_rows, load, our_tree
from var_widget.families.listed_trees import FittedTrees
from var_widget.families.trees import TreeFamily
from var_widget.trees.bitsets import Bits, pack, popcount, unpack
from var_widget.trees.held import HeldTrees
from var_widget.trees.subsets import subset_batches

LEAST_PERMUTATIONS = 3
SWITCHED_ROWS = 10_000  # a small table gets more permutations, up to this many rows in all


@dataclass(frozen=True, eq=False)
class Pool:
    """All of a source's models. Families that hold some of them share it, and so share their answers."""

    models: tuple[Estimator, ...]
    feature_of: Mapping[str, str]  # for each column that some model is given
    missing: MissingCodes
    train: Rows | None
    n_rows: int  # in the larger split
    seed: int
    key: object = field(default_factory=object)  # under which rows keep what these models made of them

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.feature_of.values()))

    @cached_property
    def reads(self) -> BoolArray:
        """[model, feature]"""
        place = {feature: j for j, feature in enumerate(self.features)}
        feeds = {model.feed for model in self.models}
        inputs = {feed: np.array([place[self.feature_of[name]] for name in feed.columns]) for feed in feeds}
        reads = np.zeros((len(self.models), len(self.features)), bool)
        for row, model in zip(reads, self.models, strict=True):
            row[inputs[model.feed][inputs_read(model.estimator, len(model.feed.columns))]] = True
        return reads

    @cached_property
    def any_sized(self) -> bool:
        """Whether some model is one tree, perhaps at the end of a pipeline."""
        return any(tree_size(model.estimator, "depth") >= 0 for model in self.models)

    @cached_property
    def loads(self) -> Array:
        """For each tree, the share of one tree family's memory that it takes. Infinite for other models."""
        return np.array([load(m, self.n_rows) if is_tree(m.estimator) else np.inf for m in self.models])

    def tree_families(self, indices: IntArray, threshold: Threshold | None) -> Iterator[TreeFamily]:
        """These trees, as many at a time as fit in memory."""
        batch = np.cumsum(self.loads[indices]).astype(int)
        for part in np.split(indices, np.flatnonzero(np.diff(batch)) + 1) if len(indices) else ():
            yield self.tree_family(part, threshold)

    def tree_family(self, indices: IntArray, threshold: Threshold | None) -> TreeFamily:
        family = FittedTrees(
            [self.models[index] for index in indices], self.feature_of, self.missing, self.train
        )
        return family.with_threshold(threshold) if threshold else family


class EstimatorFamily(Family):
    def __init__(
        self, pool: Pool, indices: IntArray | None = None, threshold: Threshold | None = None
    ) -> None:
        self.threshold, self.missing_codes = threshold, pool.missing
        self.pool, self.indices, self.total, self.features = pool, indices, len(pool.models), pool.features
        self.classes, self.layouts = pool.models[0].classes_, pool.models[0].layouts
        self.held = self.indices_at(None)
        self.exact = bool((pool.loads[self.held] <= 1).all())
        self.traits = ("n_leaves", "n_tests", "depth") * pool.any_sized + ("n_features",)
        self.traits += ("min_leaf_rows",) * bool(pool.train is not None and np.isfinite(pool.loads).any())

    @property
    def idle(self) -> Collection[str]:
        return set(self.layouts[0]).difference(self.features, self.pool.feature_of)

    def feature_of(self, rows: Rows) -> Mapping[str, str]:
        return self.pool.feature_of

    def answered(self, rows: Rows) -> Rows:
        def find() -> Rows | None:
            kept = EstimatorFamily(self.pool).votes(rows).sum(axis=0) == self.total
            if not kept.any():
                raise ValueError(
                    f"Every row of the {rows.what} has a missing value that some model refuses. "
                    "Impute them in a pipeline."
                )
            return None if kept.all() else rows.only(kept)

        return rows.derived((self.pool.key, "answered"), find) or rows

    def take(self, positions: IntArray) -> "EstimatorFamily":
        return EstimatorFamily(self.pool, self.indices_at(positions), self.threshold)

    def with_threshold(self, threshold: Threshold) -> "EstimatorFamily":
        for model in self.pool.models:
            if not hasattr(model, "predict_proba"):
                raise ValueError(
                    f"A threshold needs every model's probabilities, and {model.label} has no predict_proba. "
                    "Wrap it in scikit-learn's CalibratedClassifierCV, or leave it out."
                )
        return EstimatorFamily(self.pool, self.indices, threshold)

    def estimators(self, indices: IntArray) -> list[Estimator]:
        """The source's models at these indices, predicting by the threshold if there is one."""
        return [thresholded(self.pool.models[index], self.threshold) for index in indices]

    def model(self, index: int) -> Any:
        if is_tree(self.pool.models[index].estimator):
            tree = our_tree(self.pool.models[index], self.pool.feature_of, self.pool.missing, self.pool.train)
            threshold = self.threshold
            return tree.with_threshold(threshold.value, self.classes[threshold.label]) if threshold else tree
        return self.estimators(np.array([index]))[0]

    def describe(self, index: int) -> ModelView:
        own, model = self.pool.models[index], self.model(index)
        if is_tree(own.estimator):
            return ModelView(model, "tree", own.label, model)
        return ModelView(model, own.kind, own.label, facts=own.parameters())

    def predictor(self, index: int) -> Predictor:
        return predictor(self.pool.models[index], self.threshold)

    @property
    def has_trees(self) -> bool:
        return bool(np.isfinite(self.pool.loads[self.held]).any())

    def trees(self) -> HeldTrees:
        positions = np.flatnonzero(np.isfinite(self.pool.loads[self.held]))
        return replace(
            self.pool.tree_family(self.held[positions], self.threshold).trees(), positions=positions
        )

    def predictions(self, rows: Rows, index: int) -> IntArray:
        """NO_CLASS for a row that the model refuses."""
        says = unpack(self._stored(rows, np.array([index]))[index, :-1], len(rows))
        return np.where(says.any(axis=0), says.argmax(axis=0), NO_CLASS)

    def trait(self, name: str) -> Array:
        if name == "n_features":
            return self.pool.reads[self.held].sum(axis=1)
        if name == "n_tests":
            return self.trait("n_leaves") - 1
        models = [self.pool.models[index] for index in self.held]
        if name == "min_leaf_rows":
            train = self.pool.train
            assert train is not None
            sizes = [fewest_rows(m, train.table) if is_tree(m.estimator) else np.nan for m in models]
        else:
            sizes = [tree_size(model.estimator, name) for model in models]
        return np.array(sizes)

    def uses(self, feature: str) -> Array:
        reads = self.pool.reads[:, [each == feature for each in self.features]]
        return np.asarray(reads[self.held].any(axis=1), np.uint8)

    def missing(self, rows: Rows) -> BoolArray:
        def by_feature() -> BoolArray:
            missing = np.zeros((len(self.features), len(rows)), bool)
            gaps = work.gaps_of(self._table(rows), self.pool.missing)
            for feature, lacks in zip(self.pool.feature_of.values(), gaps.T, strict=True):
                missing[self.features.index(feature)] |= lacks
            return missing

        return rows.derived((self.pool.key, "missing"), by_feature)

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        counts = np.empty(len(self), rows.tally_type(len(rows)))
        for part, met in self._hitting(rows, hits, covered):
            counts[part] = _weigh(met, rows)
        return counts

    def flips(self, before: Rows, after: Rows, label: int) -> Array:
        counts = np.empty(len(self), before.tally_type(len(before)))
        both = zip(self._batches(before, self.held), self._batches(after, self.held), strict=True)
        for (part, old), (_, new) in both:
            counts[part] = _weigh(new[:, label] & ~old[:, label], before)
        return counts

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[Array]:
        met = np.concatenate([met for _, met in self._hitting(rows, hits, covered)])
        for batch in subset_batches(subsets, len(self)):
            yield from batch.tally(batch.regroup(met), rows.weight)

    def _hitting(self, rows: Rows, hits: BoolArray, covered: bool) -> Iterator[tuple[slice, Bits]]:
        """Batches of the models, each with [model, word] the rows that `tally` counts."""
        packed = pack(hits)
        for part, bits in self._batches(rows, self.held):
            met = np.bitwise_or.reduce(bits[:, :-1] & packed, axis=1)
            yield part, met & bits[:, -1] if covered else met

    def sum_over(self, rows: Rows, values: Array) -> Array:
        sums = np.empty(len(self), values.dtype)
        for part, bits in self._batches(rows, self.held):
            sums[part] = np.einsum("mcr,cr->m", unpack(bits, len(rows))[:, :-1], values)
        return sums

    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        votes = np.zeros((len(self.classes), len(rows)), np.int64)
        for _, bits in self._batches(rows, self.held if positions is None else self.held[positions]):
            votes += unpack(bits, len(rows))[:, :-1].sum(axis=0)
        return votes

    def scores(self, rows: Rows) -> Iterator[FloatArray | None]:
        return self._scores(rows, self.held)

    def values(self, rows: Rows, index: int) -> FloatArray:
        (scores,) = self._scores(rows, np.array([index]))
        assert scores is not None
        return scores[:, 0]

    def _scores(self, rows: Rows, indices: IntArray) -> Iterator[FloatArray | None]:
        kept = {index: rows.cache.peek((self.pool.key, "scores", index)) for index in indices.tolist()}
        scored = {index for index in kept if self.pool.models[index].has_scores}
        wanted = [self.pool.models[index] for index in kept if index in scored and kept[index] is None]
        table = self._table(rows) if wanted else rows.table
        fresh = for_each(work.scores, wanted, f"Scoring the {rows.what}", table)
        for index, scores in kept.items():
            if scores is None and index in scored:
                scores = rows.cache.put((self.pool.key, "scores", index), next(fresh))
            yield scores

    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        dtype = np.int64 if rows.weight is None and rows.target is None else np.float64

        def compute(indices: IntArray) -> Array:
            rise = np.zeros(len(indices), dtype)
            moved = self.pool.reads[indices][:, [feature in features for feature in self.features]].any(
                axis=1
            )
            exact = self.pool.loads[indices] <= 1
            if (moved & exact).any():
                # Each batch gets its own `Rows`, so its cached bitsets are freed when the batch ends.
                families = self.pool.tree_families(indices[moved & exact], self.threshold)
                rise[moved & exact] = np.concatenate(
                    [each.switch_rise(replace(rows), features) for each in families]
                )
            if (moved & ~exact).any() and len(rows) > 1:
                rise[moved & ~exact] = self._permuted(rows, features, indices[moved & ~exact])
            return rise

        return self._kept(rows, frozenset(features), self.held, (), dtype, compute)[self.held]

    def _permuted(self, rows: Rows, features: Collection[str], indices: IntArray) -> Array:
        """An unbiased estimate of `switch_rise`, from the same permutations for every model."""
        n, table = len(rows), self._table(rows)
        repeats = min(n - 1, max(LEAST_PERMUTATIONS, SWITCHED_ROWS // n))
        # Distinct turns of one shuffled circle never pair a row with itself, nor with a donor twice.
        order = np.random.default_rng(self.pool.seed).permutation(n)
        donors = np.concatenate([np.roll(order, turn) for turn in range(1, repeats + 1)])
        receivers = np.tile(order, repeats)
        mixed = table.iloc[receivers].reset_index(drop=True)
        for name in self._columns(features):
            mixed[name] = table[name].iloc[donors].reset_index(drop=True)
        counts = np.ones(len(donors))
        if rows.weight is not None:
            taking, giving = rows.swap_weights()
            counts = taking[receivers] * giving[donors]
        target = None if rows.target is None else rows.target[receivers]
        pairs, what = Rows(mixed, rows.y[receivers], weight=counts, target=target), " and ".join(features)
        after = np.array(list(for_each(work.errors, self.estimators(indices), f"Switching {what}", pairs)))
        by_row, models = (
            np.bincount(receivers, counts, n),
            EstimatorFamily(self.pool, indices, self.threshold),
        )
        if rows.target is None:
            before = by_row.sum() - models.sum_over(rows, rows.is_class(len(self.classes)) * by_row)
        else:
            values = (scores[:, 0] for scores in models.scores(rows) if scores is not None)
            before = np.array([by_row @ (rows.target - each) ** 2 for each in values])
        rise = (after - before) * (n - 1) / repeats
        return (
            np.floor(rise + 0.5) if rows.weight is None and rows.target is None else rows.without_noise(rise)
        )

    def _columns(self, features: Collection[str]) -> Sequence[str]:
        return [name for name, feature in self.pool.feature_of.items() if feature in features]

    def _table(self, rows: Rows) -> pd.DataFrame:
        """The columns that models are given, with hidden features emptied."""
        for model in {model.feed: model for model in reversed(self.pool.models)}.values():
            model.feed.check(rows.table, rows.what, model.label)
        table = rows.table[list(self.pool.feature_of)].copy(deep=False)
        for name in self._columns(rows.hidden):
            table[name] = table[name].mask(np.ones(len(table), bool))
        return table

    def _stored(self, rows: Rows, indices: IntArray) -> Bits:
        """[index, class, word] the rows given each class, with the rows covered as a last class."""

        def compute(wanted: IntArray) -> Bits:
            if self.threshold:
                # From the kept scores, so that moving the threshold calls no model again.
                bits = EstimatorFamily(self.pool)._stored(rows, wanted)[wanted]
                for own, scores in zip(bits, self._scores(rows, wanted), strict=True):
                    assert scores is not None
                    own[:-1] = pack(self.threshold.classify(scores) == np.arange(2)[:, None])
                return bits
            table, models = self._table(rows), [self.pool.models[index] for index in wanted]
            gaps, what = work.gaps_of(table, self.pool.missing), f"Predicting the {rows.what}"
            return np.array(list(for_each(work.outcomes, models, what, table, gaps)))

        shape = len(self.classes) + 1, -(-len(rows) // 64)
        return self._kept(rows, "outcomes", indices, shape, np.uint64, compute)

    def _batches(self, rows: Rows, indices: IntArray) -> Iterator[tuple[slice, Bits]]:
        stored = self._stored(rows, indices)
        for part in chunks(len(indices), max(1, (1 << 16) // max(1, stored[0].size))):
            yield part, stored[indices[part]]

    def _kept(
        self,
        rows: Rows,
        name: object,
        indices: IntArray,
        shape: tuple[int, ...],
        dtype: type,
        compute: Callable[[IntArray], Array],
    ) -> Array:
        """An answer for each of the source's models, worked out once and only for those asked about."""

        def empty() -> tuple[Array, BoolArray]:
            return np.zeros((self.total, *shape), dtype), np.zeros(self.total, bool)

        answers, known = rows.derived((self.pool.key, name, self.threshold), empty)
        wanted = indices[~known[indices]]
        if len(wanted):
            answers[wanted] = compute(wanted)
            known[wanted] = True
        return answers


def _weigh(bits: Bits, rows: Rows) -> Array:
    """The weight of the rows in each bitset."""
    return popcount(bits) if rows.weight is None else unpack(bits, len(rows)) @ rows.weight
