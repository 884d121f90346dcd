"""The parts of the Structure tab's icicle that are large enough to see, and their words."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray, offsets
from var_widget.names import counted, listing
from var_widget.trees.describe import cut_text, printable, value_text
from var_widget.trees.paths import NO_FEATURE, Fork, Paths
from var_widget.widget.panels.structure_messages import Part

COLUMNS = 4
THINNEST = 1 / 240  # of the icicle's height; thinner neighbours are drawn as one
LARGEST_LUMP = 1 / 8  # so that zooming in on a lump always opens it


def parts(fork: Fork, first: int, last: int) -> list[Part]:
    """The icicle of these items of a fork. Each side of a test holds all its models, in half its height."""
    return list(_parts(fork, (fork.items >= first) & (fork.items <= last), 0.0, 1.0, COLUMNS))


def _parts(fork: Fork, among: BoolArray | slice, top: float, height: float, columns: int) -> Iterator[Part]:
    paths, items, before = fork.paths, fork.items[among], offsets(fork.counts[among])
    edges = top + height * before / max(before[-1], 1)
    for start, stop in pairwise(_runs(edges, paths.feature_of[items])):
        held, size = items[start:stop], float(edges[stop] - edges[start])
        first, last, at = int(held[0]), int(held[-1]), float(edges[start])
        kind: Literal["test", "leaf", "lump"] = (
            "lump" if first < last else "test" if first < len(paths.tests) else "leaf"
        )
        opened = kind == "test" and columns > 1 and size >= 3 * THINNEST
        feature, shade = _colour(paths, first, last)
        more = first < len(paths.tests) and not opened
        models = int(before[stop] - before[start])
        yield Part(
            fork.path,
            first,
            last,
            kind,
            *words(paths, held, fork.leaves),
            feature,
            shade,
            models,
            at,
            size,
            more,
        )
        if opened:
            for turn, side_top in ((2 * first + 1, at), (2 * first, at + size / 2)):
                yield from _parts(fork.then(turn), slice(None), side_top, size / 2, columns - 1)


def _runs(edges: FloatArray, features: IntArray) -> list[int]:
    """Where each part starts. Thin neighbours join within a feature, and then, if still thin, across."""
    starts = np.arange(len(edges))
    for by_feature in (True, False):
        thin, band = np.diff(edges[starts]) < THINNEST, edges[starts[:-1]] // LARGEST_LUMP
        joins = thin[1:] & thin[:-1] & (np.diff(band) == 0)
        if by_feature:
            joins &= np.diff(features) == 0
        starts = np.delete(starts, np.flatnonzero(joins) + 1)
    return [int(each) for each in starts]


def _colour(paths: Paths, first: int, last: int) -> tuple[int, float]:
    feature = int(paths.feature_of[first])
    if feature == NO_FEATURE or feature != paths.feature_of[last]:
        return NO_FEATURE, 0.5
    start, stop = np.searchsorted(paths.feature_of[: len(paths.tests)], [feature, feature + 1]).tolist()
    return feature, ((first + last) / 2 - start) / (stop - start - 1) if stop - start > 1 else 0.5


def words(paths: Paths, items: IntArray, leaves: IntArray) -> tuple[str, str]:
    """A label for one item or a lump of them, and a longer text. `leaves` are those of their fork."""
    if len(items) == 1:
        if (label := items[0] - len(paths.tests)) >= 0:
            return (prediction(paths, label, leaves),) * 2
        cut = paths.tests[items[0]]
        # A label has little room, so only the longer text says where missing values go.
        return cut_text(cut, [cut.column], rounded=True), cut_text(cut)
    of_tests = paths.feature_of[items[items < len(paths.tests)]]
    names = [paths.features[each] for each in np.unique(of_tests)]
    if len(names) == 1 and len(of_tests) == len(items):
        ends = words(paths, items[:1], leaves)[0], words(paths, items[-1:], leaves)[0]
        return f"{names[0]}: {len(items):,} tests", f"{len(items):,} tests, from {ends[0]} to {ends[1]}"
    n_tests, n_leaves = len(of_tests), len(items) - len(of_tests)
    held = [f"{counted(n_tests, 'test')} of {listing(names, 4, str)}"] if n_tests else []
    held += [counted(n_leaves, "prediction")] if n_leaves else []
    return f"{len(items):,} others", "; ".join(held)


def prediction(paths: Paths, label: int, leaves: IntArray) -> str:
    """A label, or for a quantity the least and the greatest value of these leaves."""
    if (values := paths.trees.values) is None:
        return f"predict {printable(paths.trees.classes[label])}"
    ends = (value_text(float(end(values[leaves])), float(np.ptp(values))) for end in (np.min, np.max))
    return f"predict {' to '.join(dict.fromkeys(ends))}"
