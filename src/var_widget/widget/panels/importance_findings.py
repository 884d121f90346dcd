"""The Importance tab's verdicts, and what it works out on demand: one feature's details, and resamples."""

import time
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from var_widget.analysis import mcr, verdicts
from var_widget.analysis.alike import OTHERS, columns_of, correlated_groups
from var_widget.analysis.confidence import LEAST_SHARED, outer_bounds
from var_widget.analysis.linear_mcr import linear_mcr
from var_widget.analysis.verdicts import Support, Verdict
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.data.scores import Threshold
from var_widget.fitting.again import Searcher
from var_widget.fitting.resampling import QUANTILES, Distribution, Resampler
from var_widget.widget.panel import Context, Params
from var_widget.widget.panels import choosing
from var_widget.widget.panels.importance_messages import Cost, Details, FeaturesArgs, Resampled, Resampling
from var_widget.widget.panels.importance_question import BINS, Features, Question

RESAMPLES = 50
STEP_SECONDS = 0.5  # of resampling, before the browser hears of it and may stop
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Judge:
    """What verdicts go by: rows that no model was fitted to, if there are any, and labels that vary."""

    data: str
    rows: Rows
    threshold: Threshold | None  # in place of the set's own

    @classmethod
    def of(cls, asked: Question) -> "Judge":
        table = asked.context.table
        data = "test" if asked.data == "train" and table.test is not None else asked.data
        threshold = asked.context.cache.get("telling threshold", partial(_threshold, asked))
        return cls(data, table.rows_of(data), threshold)

    @cached_property
    def has_too_few(self) -> bool:
        return verdicts.are_too_few(self.rows)

    def models(self, family: Family) -> Family:
        return family.with_threshold(self.threshold) if self.threshold else family

    def supports(self, asked: Question, shown: list[Support]) -> list[Support]:
        """How the models shown stand to each set of features here, given how they do on the tab's rows."""
        # The small models of one search rank alike on any rows, so only a claim on them all is checked.
        rank_alike = asked.context.table.recipe is not None and self.threshold is None
        found, some = dict(zip(asked.sets, shown, strict=True)), choosing.shown(asked.context)
        again = [features for features, each in found.items() if each.all_lean or not rank_alike]
        if again and (self.data != asked.data or self.threshold):
            rises = self.models(some.family).switch_rises(self.rows, again)
            found |= {
                each: Support.of(some, some.pick(rise)) for each, rise in zip(again, rises, strict=True)
            }
        return list(found.values())


def _threshold(asked: Question) -> Threshold | None:
    table, recipe = asked.context.table, asked.context.table.recipe
    by_errors = recipe and recipe.trees and recipe.trees.loss == "error" and not recipe.max_tests
    if table.positive is None or by_errors:
        return None
    return verdicts.telling_threshold(asked.family, table.train or asked.rows, table.positive)


def verdict(
    asked: Question, judge: Judge, features: Features, judged: Support, shown: Support, using: int
) -> Verdict:
    """From how the models stand to the features before the judge, and on the rows that the tab shows."""
    context, searcher = asked.context, asked.context.table.searcher

    def score(index: int) -> float:
        return context.cache.get(
            ("score", judge.data, features, index),
            lambda: verdicts.standard_score(judge.models(asked.family), judge.rows, features, index),
        )

    def search() -> Verdict:
        if searcher is None:
            return "needed"
        if not _can_search(searcher, features):
            return "all"
        can_drop = context.cache.get(("can drop", features), partial(searcher.can_drop, features))
        return "replaceable" if can_drop else "needed"

    return verdicts.verdict(
        judged,
        using,
        score,
        search,
        held_out=judge.data != "train",
        too_few=judge.has_too_few,
        nominated=shown.strongest[:1] if judge.data != asked.data else (),
    )


def _can_search(searcher: Searcher, features: Features) -> bool:
    return searcher.is_quick or frozenset(features) in searcher.costs


def cost(asked: Question, features: Features) -> Cost | None:
    """What it costs to drop them, if that is quick to find or has been asked for."""
    searcher = asked.context.table.searcher
    if searcher is None or not _can_search(searcher, features):
        return None
    found = searcher.cost(features)
    return Cost(cost=found.rise, slack=found.slack, withinBound=found.is_within_bound, model=found.kind)


def search_again(context: Context, args: FeaturesArgs) -> None:
    context.table.require_searcher("This").cost(Question(context).features(args["features"]))


def groups(asked: Question) -> list[Features]:
    """Columns that move together, whether or not a model can use them."""
    find = partial(correlated_groups, asked.family, asked.rows, asked.names)
    found = asked.context.cache.get(("correlated", asked.data), find)
    return [tuple(sorted(each, key=asked.names.index)) for each in found]


def details(asked: Question, features: Features) -> Details:
    context, some, rows = asked.context, choosing.shown(asked.context), asked.rows

    def ranges() -> tuple[tuple[float, float], tuple[float, float] | None]:
        beyond = mcr.interval_of(next(mcr.reliances(some, rows, [features], asked.kind, OTHERS)), some)
        if np.count_nonzero(rows.weights()) < 2 * LEAST_SHARED:
            return beyond[:2], None
        return beyond[:2], outer_bounds(some, rows, features, None, asked.kind, (1 - CONFIDENCE) / 2)

    beyond, bounds = choosing.for_shown(context, ("details", asked.data, asked.kind, features), ranges)
    return Details(features=list(features), beyond=beyond, bounds=bounds, cost=cost(asked, features))


def linear_ranges(asked: Question) -> dict[Features, tuple[float, float]]:
    """For a quantity: the ranges over all linear models, with the ε of the models shown. Gaps are filled."""
    context, family, rows = asked.context, asked.family, asked.rows
    if rows.target is None:
        return {}
    errors = choosing.shown(context).pick(asked.whole.wrong(choosing.shown(context).family))
    names = columns_of(family, rows, family.features)
    X = pd.DataFrame(
        {name: _filled(rows.table[name].mask(family.missing_codes.mask(rows.table[name]))) for name in names}
    )
    sets = [columns_of(family, rows, features) for features in asked.sets]
    epsilon = float(np.ptp(errors)) / rows.total
    try:
        ends = linear_mcr(
            X, rows.target, epsilon=epsilon, kind=asked.kind, features=sets, sample_weight=rows.weight
        )
    except ValueError:  # no linear model can take these columns, or one has no loss and so no ratio
        return {}
    return dict(zip(asked.sets, zip(ends["lower"], ends["upper"], strict=True), strict=True))


def _filled(column: pd.Series) -> pd.Series:
    if not pd.api.types.is_numeric_dtype(column):
        return column.astype(object).fillna("")
    return column.astype(float).fillna(column.median() if column.notna().any() else 0)


def _resamples(asked: Question) -> list[list[Distribution]]:
    """Those so far. Another threshold, or another set of features, starts anew."""
    key, memory = (asked.context.table.threshold, asked.sets), asked.context.memory
    if memory.get("resamples", [None])[0] != key:
        memory["resamples"] = key, []
    return memory["resamples"][1]


def resample(context: Context, _: Params) -> bool:
    """Work for a moment, and say whether there is more to do."""
    asked, searcher = Question(context), context.table.require_searcher("This")
    done, until = _resamples(asked), time.monotonic() + STEP_SECONDS
    resampler = Resampler.of(searcher, asked.family.threshold, asked.sets, 0)
    while len(done) < RESAMPLES and time.monotonic() < until:
        done.append(resampler.resample(len(done)))
    return len(done) < RESAMPLES


def resampling(asked: Question) -> Resampling | None:
    if (searcher := asked.context.table.searcher) is None:
        return None
    done = _resamples(asked)
    found = Resampling(
        done=len(done),
        total=RESAMPLES,
        models="trees" if searcher.recipe.trees else "scorecards",
        features=[],
    )
    if done and asked.params["resampled"]:
        pooled = map(Distribution.pooled, zip(*done, strict=True))
        found["features"] = list(map(_resampled, asked.sets, pooled))
    return found


def _resampled(features: Features, each: Distribution) -> Resampled:
    low, high = each.quantiles(np.array([0.005, 0.995])).tolist()
    shares, _ = np.histogram(each.values, BINS, (low, high if high > low else low + 1), weights=each.shares)
    return Resampled(
        features=list(features),
        quantiles=each.quantiles(np.array(list(QUANTILES.values()))),
        sharePositive=each.share_positive,
        low=low,
        high=high,
        counts=np.rint(shares * 10_000).astype(np.int64),
    )
