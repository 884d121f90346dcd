"""Find thousands of good scorecards that differ in their features. The search is not exhaustive."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, distinct_columns
from var_widget.data.quantity import Unit
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.families.scorecards import ScorecardFamily
from var_widget.fitting.scorecard_amounts import shrinking, with_amounts
from var_widget.fitting.scorecard_beam import Moments, propose
from var_widget.fitting.scorecard_cells import cells_in_batches
from var_widget.fitting.scorecard_points import LOG_LOSS, Link, calibrate, whole_points
from var_widget.scorecards.cards import Cards
from var_widget.trees.bitsets import row_bits, unpack

FEWEST_TESTS, USUAL_TESTS, MOST_TESTS = 3, 12, 30
WANTED = 7_000  # cards of all sizes together
MOST_OF_A_SIZE = 1_000
# By how much a card's loss may exceed that of the best card of its size, as a share of a constant's loss.
LEAST_SLACK = 0.02

NOT_EXHAUSTIVE = (
    "The search for scorecards is not exhaustive. Those shown are a varied choice among the best found "
    "of each size, and others may be as good."
)


def find_scorecards(
    schema: Schema,
    train: Rows,
    classes: Array,
    positive: int,
    max_tests: int = USUAL_TESTS,
    signs: Sequence[int] | IntArray | None = None,
    progress: Callable[[str], None] = lambda text: None,
    search_weight: FloatArray | None = None,
) -> ScorecardFamily | None:
    """Scorecards over the schema's cuts for the risk of class `positive`, least training loss first.

    `signs` has 1 for each cut whose points may not be negative, -1 for one whose points may not be
    positive, and otherwise 0. `progress` is called often, and can stop the search by raising.
    `search_weight` replaces the rows' weights in choosing conditions and points, but not in the risks.
    For a quantity, `positive` is 0. Gives None if no cut helps to predict.
    """
    if not 1 <= max_tests <= MOST_TESTS:
        raise ValueError(f"max_tests must be from 1 to {MOST_TESTS}, not {max_tests!r}.")
    if not schema.cuts:
        return None
    passing = row_bits(schema, train).meeting[1::2]
    kind, example = distinct_columns(unpack(each, len(train)) for each in passing)
    passes = np.array([unpack(each, len(train))[example] for each in passing])
    weights = [train.weights()] if search_weight is None else [search_weight, train.weights()]
    # The penalties are in rows, so the weights must not depend on their unit.
    weights = [each * (np.count_nonzero(each) / each.sum()) for each in weights]
    link = LOG_LOSS if train.target is None else Unit.of(train.target, train.weights())
    target = (train.y == positive).astype(float) if train.target is None else train.standard_outcome()
    sums: Array = np.array([np.bincount(kind, each * value) for each in weights for value in (1, target)])
    if not all(np.ptp(target[each > 0]) for each in weights):
        return None
    required = np.zeros(len(passes), np.intp) if signs is None else np.asarray(signs)
    # The matrices are small, and more threads only wait for each other.
    with threadpool_limits(1):
        spread = float(np.cov(target, aweights=weights[0], ddof=0))
        cards = search(link, passes, sums, spread, schema.feature_of_cut, required, max_tests, progress)
    return None if cards is None else ScorecardFamily(cards, schema, classes, positive)


def search(
    link: Link | Unit,
    passes: BoolArray,
    sums: FloatArray,
    variance: float,
    feature: IntArray,
    signs: IntArray,
    max_tests: int,
    progress: Callable[[str], None],
) -> Cards | None:
    """Cards for any loss, from [test, kind] which tests each kind of row passes.

    `sums` is each kind's weight and weighted sum of targets. A second such pair, if there is one, is used
    to calibrate. `variance` is the target's. In place of a link, a quantity has the unit of its targets.
    """
    tick = partial(progress, "Scorecards: comparing the tests")
    moments = Moments.of(passes, sums[0], sums[1], variance, tick)
    if isinstance(link, Unit):
        moments = shrinking(moments, sums[0].sum())
    width = min(MOST_OF_A_SIZE, WANTED // max(1, max_tests - FEWEST_TESTS + 1))
    slack = slack_for(sums[0].sum())
    proposed, fewest = propose(moments, feature, signs, max_tests, width, slack), min(FEWEST_TESTS, max_tests)
    if isinstance(link, Unit):
        if not (every := list(proposed)):
            return None
        passing = np.array([sums[0] @ each for each in passes]) / sums[0].sum()
        return _chosen(*with_amounts(moments, passing, every, signs, link), slack * variance, fewest)
    found: list[tuple[Array, ...]] = []
    for sets in proposed:
        size = sets.shape[1]
        for tests, design, cells in cells_in_batches(passes, np.sort(sets, axis=1), sums):
            progress(f"Scorecards: trying {size} of up to {max_tests} conditions")
            points = whole_points(link, design, cells[:2], signs[tests])
            intercept, slope, loss = calibrate(link, design, cells[:2], points)
            if len(cells) > 2:
                intercept, slope, _ = calibrate(link, design, cells[2:], points)
            padding = ((0, 0), (0, max_tests - size))
            found.append((np.pad(tests, padding), np.pad(points, padding), intercept, slope, loss))
    if not found:
        return None
    *columns, losses = map(np.concatenate, zip(*found, strict=True))
    margin = slack * link.constant(sums[1].sum() / sums[0].sum(), variance)
    return _chosen(Cards(*columns), losses, margin, fewest)


def slack_for(n_rows: float) -> float:
    """Fewer rows tell fewer cards apart."""
    return max(LEAST_SLACK, n_rows**-0.5)


def _chosen(cards: Cards, loss: FloatArray, margin: float, fewest: int) -> Cards | None:
    """Each good card once, best first."""
    order = np.argsort(loss, kind="stable")
    order = order[(cards.slope[order] > 0) & (cards.sizes[order] > 0)]
    # A test that got no points is no part of its card, which may then repeat a smaller one.
    lines = np.sort(np.where(cards.points != 0, cards.tests, -1)[order], axis=1)
    order = order[np.sort(np.unique(lines, axis=0, return_index=True)[1])]
    cards, loss = cards.take(order), loss[order]
    best = np.full(cards.points.shape[1] + 1, np.inf)
    np.minimum.at(best, cards.sizes, loss)
    good = loss <= np.minimum.accumulate(best)[cards.sizes] + margin
    # Where one or two conditions say all that there is to say, they are the answer.
    good &= (cards.sizes >= fewest) | (loss <= best[fewest:].min(initial=np.inf))
    return cards.take(good) if good.any() else None
