"""Propose the sets of tests from which scorecards are made: a beam search by squared error.

All that it needs of the rows is one Gram matrix, so its own cost does not grow with them.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray, chunks

NEIGHBOURS = 0.85  # the correlation from which two tests of one feature count as the same idea
DEPENDENT = 1e-9  # a test with less variance than this left over adds nothing to a set
WITHOUT_EACH = 12  # sets kept for each feature of the best set that do not use it


@dataclass(frozen=True)
class Moments:
    """Weighted covariances of the tests and the target."""

    tests: FloatArray  # [test, test]
    with_target: FloatArray
    target: float
    ridge: float = 0.0  # the penalty on a squared coefficient, which the diagonal of `tests` includes

    @classmethod
    def of(
        cls,
        passes: BoolArray,
        weight: FloatArray,
        targets: FloatArray,
        variance: float,
        tick: Callable[[], None],
    ) -> "Moments":
        """From [test, kind] the tests that each kind of row passes, its weight and its sum of targets."""
        share, deviation = weight / weight.sum(), targets / weight.sum()
        deviation = deviation - share * deviation.sum()
        products, with_target = np.zeros((len(passes),) * 2), np.zeros(len(passes))
        for kinds in chunks(len(share), 1 << 12):
            block = passes[:, kinds].astype(float)
            with_target += block @ deviation[kinds]
            block *= np.sqrt(share[kinds])
            products += block @ block.T
            tick()
        mean = np.diag(products)  # since a test is its own square
        return cls(products - np.outer(mean, mean), with_target, variance)

    def with_ridge(self, ridge: float) -> "Moments":
        tests = self.tests + (ridge - self.ridge) * np.eye(len(self.tests))
        return replace(self, tests=tests, ridge=ridge)

    def twins(self) -> BoolArray:
        """[test, test]: whether two tests part the rows alike."""
        plain = self.with_ridge(0).tests
        own = np.diag(plain)
        return plain**2 >= np.outer(own, own) * (1 - DEPENDENT)


def propose(
    moments: Moments, feature: IntArray, signs: IntArray, most: int, width: int, slack: float
) -> Iterator[IntArray]:
    """For each size from 1 to `most`, about `width` sets as [set, line], which differ in their features.

    Their squared errors exceed the least for their size by at most a share `slack` of the variance. In each
    set's least-squares fit, a test whose sign is 1 or -1 has a coefficient of that sign.
    """
    gram, n_tests = moments.tests, len(feature)
    # Sums of random keys tell sets apart, whatever their order.
    keys = np.random.default_rng(0).integers(2**56, size=(2, n_tests + feature.max() + 1))
    idea_key, feature_key = keys[0, _ideas(moments, feature)], keys[1, feature]
    sets, error = np.zeros((1, 0), np.intp), np.array([moments.target])
    basis = np.zeros((1, 0, n_tests))  # each set's Cholesky rows, against every test
    # Each test's variance, and its covariance with the target, once the set is regressed out.
    variance, covariance = np.diag(gram)[None], moments.with_target[None]
    used, used_key = np.zeros((1, feature.max() + 1), bool), np.zeros(1, np.int64)
    twins = moments.twins()  # a ridge would reward sharing one coefficient between two of them
    for _ in range(most):
        is_new = (variance > DEPENDENT) & ~twins[sets].any(axis=1)
        parent, test = np.nonzero(is_new & (covariance * signs >= 0))
        errors = (error[parent] - covariance[parent, test] ** 2 / variance[parent, test]).clip(min=0)
        if signs.any():
            sound = _keeps_signs(moments, sets, signs, covariance / variance.clip(DEPENDENT))
            errors[~sound[parent, test]] = np.inf
        order = np.argsort(errors)[: np.isfinite(errors).sum()]
        if not len(order):
            return
        ideas = idea_key[sets].sum(axis=1)[parent[order]] + idea_key[test[order]]
        order = order[np.sort(np.unique(ideas, return_index=True)[1])]
        parent, test, errors = parent[order], test[order], errors[order]

        features = used_key[parent] + feature_key[test] * ~used[parent, feature[test]]
        n_good = np.count_nonzero(errors <= errors[0] + slack * moments.target)
        varied = _varied(features[:n_good], width)
        lacking = [
            np.flatnonzero(~used[parent, each] & (feature[test] != each))[:WITHOUT_EACH]
            for each in {*np.flatnonzero(used[parent[0]]), feature[test[0]]}
        ]
        # The runners-up stay in the beam too, since a weak start can have a strong end.
        kept = np.unique(np.concatenate([varied, np.arange(min(len(test), width // 4)), *lacking]))
        parent, test, error, used_key = parent[kept], test[kept], errors[kept], features[kept]

        length = np.sqrt(variance[parent, test])[:, None]
        row = (gram[test] - np.einsum("ws,wsp->wp", basis[parent, :, test], basis[parent])) / length
        variance = variance[parent] - row**2
        covariance = covariance[parent] - row * covariance[parent, test][:, None] / length
        basis = np.concatenate([basis[parent], row[:, None]], axis=1)
        sets, used = np.column_stack([sets[parent], test]), used[parent]
        used[np.arange(len(test)), feature[test]] = True
        yield sets[np.isin(kept, np.concatenate([varied, *lacking])) & (kept < n_good)]


def _ideas(moments: Moments, feature: IntArray) -> IntArray:
    """For each test, the strongest test of its feature that nearly the same rows pass."""
    spread = np.sqrt(np.diag(moments.tests).clip(DEPENDENT))
    alike = (np.abs(moments.tests) >= NEIGHBOURS * np.outer(spread, spread)) & (feature == feature[:, None])
    idea = np.full(len(feature), -1)
    for test in np.argsort(-np.abs(moments.with_target) / spread):
        if idea[test] < 0:
            idea[alike[test] & (idea < 0)] = idea[test] = test
    return idea


def _keeps_signs(moments: Moments, sets: IntArray, signs: IntArray, added: FloatArray) -> BoolArray:
    """[set, test]: whether a set's own coefficients keep their signs when the test joins it.

    `added` is the coefficient that the test then has.
    """
    inverse = np.linalg.inv(moments.tests[sets[:, :, None], sets[:, None]])
    after = inverse @ (moments.with_target[sets][..., None] - moments.tests[sets] * added[:, None])
    return np.all(after * signs[sets][..., None] >= 0, axis=1)


def _varied(features: IntArray, width: int) -> IntArray:
    """Choose among sets that come best first, each with the key of its features.

    After the very best, every choice of features gets one set before any gets a second.
    """
    order = np.argsort(features, kind="stable")
    turn = np.empty(len(order), np.intp)
    turn[order] = np.arange(len(order)) - np.searchsorted(features[order], features[order])
    turn[: width // 16] = 0
    return np.argsort(turn, kind="stable")[:width]
