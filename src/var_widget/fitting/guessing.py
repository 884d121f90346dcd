"""The default tests: those of a greedy tree, of features that matter in pairs, of boosted stumps, and then
the best test of each feature that still has none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, ratio
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.fitting.candidates import Candidates
from var_widget.fitting.features import Feature
from var_widget.fitting.sides import as_two_classes, purity
from var_widget.fitting.thresholds import sample_rows

MOST_STRONG = 48  # tests, before each remaining feature gets its own
ROUNDS, RATE = 400, 0.1  # of boosting
FEWEST_ROWS = 20  # on each side of a test, where the table is large enough to ask for it
MOST_PAIRS = 4


def default_cuts(
    features: Sequence[Feature],
    train: Rows,
    missing: str,
    directions: Mapping[str, int],
    seed: int,
    tick: Callable[[], None],
) -> list[Cut]:
    """The most useful first. `directions` says how the last class's score must go with some features."""
    if not features:
        return []
    rows = sample_rows(train, seed)
    weight, y = train.weights()[rows], train.standard_outcome()[rows]
    shares = y[:, None] == np.unique(train.y) if train.target is None else as_two_classes(y)
    targets = shares * (weight / weight.mean())[:, None]
    tests = Candidates(features, rows, targets, missing)
    sample = _Sample(tests, targets)
    tick()
    cuts = list(_greedy_tree(features, rows, y, weight, sample.fewest_rows, seed))
    chosen = list(_in_pairs(sample))
    # Passing `x <= t` means a lower value, and passing a yes/no test a higher one.
    signs = np.array([directions.get(f.name, 0) * (-1 if f.kind == "number" else 1) for f in features])
    for test in _boosted(sample, signs[tests.feature] * ~tests.tests_presence, tick):
        if len(chosen) < MOST_STRONG and not any(sample.are_neighbours(test, other) for other in chosen):
            chosen.append(test)
    cuts += map(tests.cut, chosen)
    tested = {cut.column for cut in cuts}
    cuts += [
        tests.cut(test) for test in _best_of_each(sample) if features[tests.feature[test]].name not in tested
    ]
    return list(dict.fromkeys(cuts))


@dataclass(frozen=True)
class _Sample:
    """The rows that guessing reads, and what each test makes of them."""

    tests: Candidates
    targets: FloatArray  # [row, class]: each row's weight, under its class; the mean weight is 1

    @cached_property
    def weight(self) -> FloatArray:
        return self.targets.sum(axis=1)

    @cached_property
    def residuals(self) -> FloatArray:
        return self.targets - self.weight[:, None] * self.targets.mean(axis=0)

    @cached_property
    def share(self) -> FloatArray:
        """Of the weight, that which passes each test."""
        return self.tests.sums(self.weight) / len(self.weight)

    @cached_property
    def smaller_side(self) -> FloatArray:
        """In rows."""
        passing = self.tests.sums(np.ones(len(self.weight)))
        return np.minimum(passing, len(self.weight) - passing)

    @cached_property
    def spread(self) -> FloatArray:
        """Each test's sum of squares about its mean."""
        return len(self.weight) * self.share * (1 - self.share) * (self.smaller_side > 0)

    @property
    def fewest_rows(self) -> int:
        return max(1, min(FEWEST_ROWS, len(self.weight) // 40))

    def of_feature(self, which: int) -> IntArray:
        return np.flatnonzero((self.tests.feature == which) & (self.smaller_side > 0))

    def are_neighbours(self, test: int, other: int) -> bool:
        """Whether two tests of one feature part the rows so nearly alike that they are no real choice."""
        if self.tests.feature[test] != self.tests.feature[other]:
            return False
        differing = np.count_nonzero(self.tests.passes(test) != self.tests.passes(other))
        return bool(differing < min(0.04 * len(self.weight), self.smaller_side[[test, other]].min() / 3))


def _greedy_tree(
    features: Sequence[Feature], rows: IntArray, y: Array, weight: Array, fewest_rows: int, seed: int
) -> Iterator[Cut]:
    """The splits of a CART of three levels, so that the set can hold a tree that is as good."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    encoded = [(feature, *each) for feature in features for each in enumerate(feature.encoded(rows))]
    X = np.array([values for *_, values in encoded], np.float32).T
    kind = DecisionTreeRegressor if y.dtype.kind == "f" else DecisionTreeClassifier
    learner = kind(max_depth=3, min_samples_leaf=fewest_rows, random_state=seed)
    nodes = learner.fit(X, y, weight / weight.mean()).tree_
    for at, threshold in zip(nodes.feature, nodes.threshold, strict=True):
        if at >= 0:
            yield encoded[at][0].cut_at(encoded[at][1], threshold)


def _boosted(sample: _Sample, signs: IntArray, tick: Callable[[], None]) -> list[int]:
    """The tests of boosted stumps under squared error, by how much they gained.

    A stump changes every test's sum of residuals by a multiple of one vector, so the rows are read only
    once for each distinct stump.
    """
    tests, usable = sample.tests, sample.smaller_side >= sample.fewest_rows
    scale = np.where(usable, 1 / np.maximum(sample.spread, 1e-9), 0.0)
    sums, gained = tests.sums(sample.residuals), np.zeros(len(tests))

    @cache
    def overlap(test: int) -> FloatArray:
        tick()
        return tests.sums(sample.weight * (tests.passes(test) - sample.share[test]))

    for _ in range(ROUNDS):
        gain = np.einsum("tc,tc->t", sums, sums) * scale * (signs * sums[:, -1] >= 0)
        best = int(gain.argmax())
        if gain[best] < 1e-9:
            break
        gained[best] += gain[best]
        sums -= np.outer(overlap(best), RATE * scale[best] * sums[best])
    return np.argsort(-gained, kind="stable")[: np.count_nonzero(gained)].tolist()


def _best_of_each(sample: _Sample) -> list[int]:
    """Each feature's best test alone, strongest first. One with few rows on a side is a last resort."""
    sums = sample.tests.sums(sample.residuals)
    gain = ratio((sums**2).sum(axis=1), sample.spread, undefined=0.0)
    order = np.lexsort((-gain, sample.smaller_side < sample.fewest_rows))
    order = order[sample.smaller_side[order] > 0]
    return order[np.sort(np.unique(sample.tests.feature[order], return_index=True)[1])].tolist()


def _in_pairs(sample: _Sample) -> Iterator[int]:
    """The tests of features that matter together, even if neither does alone.

    Pairs are screened with the most even test of each feature, and those that stand out are searched in full.
    """
    tests, order = sample.tests, np.argsort(-sample.smaller_side, kind="stable")
    even = order[np.unique(tests.feature[order], return_index=True)[1]]
    if len(even) < 2:
        return
    centred = np.array([tests.passes(test) - sample.share[test] for test in even], np.float32)
    signal: Array = np.zeros((len(even), len(even)))
    for residual in sample.residuals.T[np.argsort(-sample.targets.sum(axis=0))[:3]].astype(np.float32):
        squares = (centred * residual) ** 2 @ (centred**2).T
        signal = np.maximum(signal, ((centred * residual) @ centred.T) ** 2 / np.maximum(squares, 1e-9))
    signal = np.triu(signal, 1).ravel()
    by_chance = 4 * np.log(len(even)) + 6  # the greatest of this many squared z-scores seldom reaches it
    for pair in np.argsort(-signal, kind="stable")[:MOST_PAIRS]:
        if signal[pair] > by_chance:
            yield from _best_pair(sample, *tests.feature[even[list(divmod(pair, len(even)))]])


def _best_pair(sample: _Sample, first: int, second: int) -> tuple[int, int]:
    """A test of each feature, such that their four leaves have the least squared error."""
    tests = sample.tests

    def sides(which: int) -> tuple[IntArray, BoolArray]:
        """The feature's tests, and [side, test, bin] which bins take each side."""
        own = sample.of_feature(which)
        passed = tests.passed_by(own[:, None], np.arange(*tests.first_bin[which : which + 2]))
        return own, np.array([passed, ~passed])

    (own, down), (other, across) = sides(first), sides(second)
    table = np.zeros((sample.targets.shape[1], down.shape[2], across.shape[2]))
    row, column = (tests.bins[:, which] - tests.first_bin[which] for which in (first, second))
    np.add.at(table.transpose(1, 2, 0), (row, column), sample.targets)
    fit = sum(purity(np.moveaxis(a @ table @ b.T, 0, -1)) for a in down * 1.0 for b in across * 1.0)
    at, other_at = divmod(int(np.argmax(fit)), len(other))
    return int(own[at]), int(other[other_at])
