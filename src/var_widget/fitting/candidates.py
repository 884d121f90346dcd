"""Every test that guessing weighs. Values are put in bins, so one pass over the rows sums for all tests."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, offsets
from var_widget.data.cuts import Cut
from var_widget.fitting.features import Feature
from var_widget.fitting.sides import fits_better_at_yes

MOST_BINS = 255


class Candidates:
    """A test is passed by a run of its feature's bins, and perhaps by the last bin, of missing values."""

    def __init__(
        self, features: Sequence[Feature], rows: IntArray, targets: FloatArray, missing: str
    ) -> None:
        """`targets` is [row, class]: each row's weight, under its class."""
        self.features = features
        self.bins = np.empty((len(rows), len(features)), np.int32)
        runs, sizes = [], []
        for which, feature in enumerate(features):
            bins, n_bins, own = _binned(feature, rows)
            self.bins[:, which] = bins
            runs.append(own)
            sizes.append(n_bins)
        self.first_bin = offsets(np.array(sizes))
        self.bins += self.first_bin[:-1].astype(np.int32)
        self.feature = np.repeat(np.arange(len(features)), [each.shape[1] for each in runs])
        start, stop, self._rank = np.concatenate(runs, axis=1)
        self.start, self.stop = start + self.first_bin[self.feature], stop + self.first_bin[self.feature]
        self.missing_bin = self.first_bin[self.feature + 1] - 1
        entries = np.ones(self.bins.size), self.bins.ravel(), np.arange(len(rows) + 1) * len(features)
        self._rows_of_bin = sparse.csc_array(entries, shape=(self.first_bin[-1], len(rows)))

        is_number = np.array([feature.kind == "number" for feature in features])[self.feature]
        self.tests_presence = is_number & (self.stop == self.missing_bin)
        self.missing_passes = ~self.tests_presence & (missing == "pass")
        if missing == "learn":
            yes, absent = self._present_and_missing(targets)
            better = fits_better_at_yes(yes, targets.sum(axis=0) - yes - absent, absent)
            self.missing_passes = ~self.tests_presence & better

    def __len__(self) -> int:
        return len(self.feature)

    def _present_and_missing(self, values: Array) -> tuple[FloatArray, FloatArray]:
        by_bin = self._rows_of_bin @ values
        running = np.concatenate([by_bin[:1] * 0, by_bin.cumsum(axis=0)])
        return running[self.stop] - running[self.start], by_bin[self.missing_bin]

    def sums(self, values: Array) -> FloatArray:
        """[test, ...]: the sum of [row, ...] the values over the rows that pass."""
        present, absent = self._present_and_missing(values)
        return present + (absent.T * self.missing_passes).T

    def passed_by(self, test: int | IntArray, bins: IntArray) -> BoolArray:
        """Whether values in these bins of the test's feature pass it."""
        in_run = (self.start[test] <= bins) & (bins < self.stop[test])
        return in_run | (self.missing_passes[test] & (bins == self.missing_bin[test]))

    def passes(self, test: int) -> BoolArray:
        return self.passed_by(test, self.bins[:, self.feature[test]])

    def cut(self, test: int) -> Cut:
        which = self.feature[test]
        return self.features[which].cut_at(self.start[test] - self.first_bin[which], self._rank[test])


def _binned(feature: Feature, rows: IntArray) -> tuple[IntArray, int, IntArray]:
    """Each row's bin, the number of bins, and for each test its first bin, its end and its value's rank."""
    if feature.kind == "number":
        ranks = np.searchsorted(feature.distinct, feature.values[rows])  # missing values come after all
        last = len(feature.distinct) - 1
        seen = np.sort(ranks[ranks <= last])
        if len(np.unique(seen)) > MOST_BINS:
            seen = seen[np.arange(1, MOST_BINS) * len(seen) // MOST_BINS]
        tops = np.union1d(seen, [last])
        runs = np.array([0 * tops, np.arange(len(tops)) + 1, tops])
        return np.searchsorted(tops, ranks), len(tops) + 1, runs
    columns = feature.encoded(rows)
    bins = np.where(feature.lacks[rows], len(columns) + 1, len(columns))
    for category, holds in enumerate(columns):
        bins[holds] = category
    each = np.arange(len(columns))
    return bins, len(columns) + 2, np.array([each, each + 1, 0 * each])
