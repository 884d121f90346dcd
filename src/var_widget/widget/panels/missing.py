"""The Missing data tab: each pattern of missing features, and what if some were unavailable."""

from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from var_widget import estimates
from var_widget.analysis import catalog, missing, what_if
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.reliance import read_features
from var_widget.analysis.spread import Spread, spread, spread_of_defined
from var_widget.arrays import Array, BoolArray
from var_widget.core.subset import ModelSubset
from var_widget.data.tables import as_text
from var_widget.names import one_of
from var_widget.patterns import best_on, performance_column
from var_widget.widget.panel import Context, Panel, page_of
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import family_of, for_scope
from var_widget.widget.panels.missing_messages import (
    Best,
    Changes,
    Choices,
    Data,
    FateArgs,
    FateRow,
    FateScores,
    Flip,
    PatternRow,
    Score,
    Scores,
    Unread,
    WhatIf,
)

PAGE = 8
MOST_RANKED_UNASKED = 500  # models; among more, expected values would hold the tab up for a second or two

Features = tuple[str, ...]


def compute(context: Context, params: Choices) -> Data:
    family, about, rows = family_of(context), choosing.about(context), context.dataset.rows
    focus, without = _features(context, params["focus"]), _features(context, params["without"])
    found, blocks, (unread, complete) = context.cache.get(
        about["data"],
        lambda: (
            missing.patterns(family, rows),
            missing.blocks(family, rows),
            missing.unread_gaps(family, rows, context.table.missing_codes),
        ),
    )
    listed = missing.related(found, blocks, focus) if focus else found
    page, paging = page_of(listed if blocks and about["count"] else [], params["page"], PAGE)
    kind = missing.AT_LEAST if params["at_least"] else missing.EXACTLY
    patterns = [
        for_scope(context, (kind, each, params["find_best"]), partial(_pattern, context, kind, each))
        for each in page
    ]
    supposed = _what_if(context, without)[0] if without and about["count"] else None
    scores = (
        [each["scores"] for each in patterns],
        [each["scores"] for each in supposed["fates"]] if supposed else [],
    )
    return {
        "about": about,
        "paging": paging,
        "blocks": blocks,
        "atLeast": kind == missing.AT_LEAST,
        "patterns": patterns,
        "names": family.features,
        "unread": Unread(columns=unread, completeRows=complete),
        "leastRows": estimates.HANDFUL,
        "expected": estimates.find(context.table, _column(context.dataset.whole)) is not None,
        "whatIf": supposed,
        "modelNames": choosing.model_names(
            context.table, (each["best"]["index"] for some in scores for each in some if each)
        ),
        "card": choosing.card(context, params["model"]),
    }


def with_best_models(context: Context, _: int) -> Data:
    """For a shared page, whose reader cannot ask for them."""
    context.params["find_best"] = True
    return compute(context, cast(Choices, context.params))


def _features(context: Context, given: Sequence[str]) -> Features:
    """In the set's own order, so that a subset has one name."""
    wanted = read_features(given, family_of(context)) if given else ()
    return tuple(name for name in family_of(context).features if name in wanted)


def _coverage(scorer: Scorer, covered: Array) -> Score:
    return Score(spread=spread(covered, scorer.total), column=catalog.Score("coverage", scorer).info.name)


def _column(scorer: Scorer) -> str:
    return performance_column(scorer).info.name


def _spread(scorer: Scorer, performance: Array) -> Spread | None:
    return spread(performance, scorer.total) if scorer.rows.target is None else spread_of_defined(performance)


def _residual(some: ModelSubset, scorer: Scorer) -> Score:
    column = catalog.Score("mean_residual", scorer)
    return Score(spread=spread_of_defined(some.pick(column.compute(some.family))), column=column.info.name)


def _best(context: Context, scorer: Scorer, found: Array, among: BoolArray | slice = slice(None)) -> Best:
    """Of some models in scope, whose performance is `found`. A handful of rows names none."""
    table = context.table
    if scorer.effective_rows < estimates.HANDFUL or np.isnan(found).all():
        return Best(index=None, pending=False)
    is_slow = len(table) > MOST_RANKED_UNASKED and estimates.find(table, _column(scorer)) is not None
    if is_slow and not context.params["find_best"]:
        return Best(index=None, pending=True)
    index = best_on(table, scorer, None if len(found) == len(table) else context.scope[among])
    return Best(index=None if index is None else str(index), pending=False)


def _pattern(context: Context, kind: str, pattern: missing.Pattern) -> PatternRow:
    some, whole = choosing.scope(context), context.dataset.whole
    scorer, scores = missing.scorer_for(some.family, whole, kind, pattern.features), None
    if scorer.total:
        found = what_if.performance(some, scorer)
        scores = Scores(
            coverage=_coverage(scorer, some.pick(scorer.covered(some.family))),
            performance=Score(spread=_spread(scorer, found), column=_column(scorer)),
            residual=_residual(some, scorer) if some.family.is_quantity else None,
            refusing=int(np.count_nonzero(np.isnan(found))),
            best=_best(context, scorer, found),
        )
    return PatternRow(
        features=pattern.features,
        subset=pattern.subset(kind),
        exactly=pattern.rows,
        atLeast=len(missing.scorer_for(some.family, whole, missing.AT_LEAST, pattern.features)),
        scores=scores,
    )


def _what_if(context: Context, features: Features) -> tuple[WhatIf, list[BoolArray]]:
    """What the tab shows, and a mask of the models in scope for each of its fates."""

    def work_out() -> tuple[WhatIf, list[BoolArray]]:
        outcome = what_if.without(choosing.scope(context), context.dataset.whole, features)
        fates = outcome.fates
        sent = WhatIf(
            column=_column(outcome.scorer),
            fates=[_fate(context, outcome, fate, mask) for fate, mask in fates.items()],
            changes=_changes(context, outcome, fates["changed"]),
        )
        return sent, list(fates.values())

    return for_scope(context, (features, context.params["find_best"]), work_out)


def _fate(context: Context, outcome: what_if.Outcome, fate: what_if.Fate, mask: BoolArray) -> FateRow:
    scores, scorer = None, outcome.scorer
    if mask.any() and fate != "refusing":
        after = outcome.after[mask]
        scores = FateScores(
            before=_spread(scorer, outcome.before[mask]),
            after=_spread(scorer, after),
            best=_best(context, scorer, after, mask),
        )
    return FateRow(fate=fate, models=int(np.count_nonzero(mask)), scores=scores)


def _changes(context: Context, outcome: what_if.Outcome, mask: BoolArray) -> Changes | None:
    if not mask.any():
        return None
    flips, total = [each[mask] for each in outcome.flips], outcome.scorer.total
    return Changes(
        models=int(np.count_nonzero(mask)),
        flipped=spread(np.sum(flips, axis=0, dtype=flips[0].dtype), total) if flips else None,
        shift=None if outcome.shift is None else spread_of_defined(outcome.shift[mask]),
        flips=[
            Flip(label=as_text(family_of(context).classes[label]), spread=spread(each, total))
            for label, each in enumerate(flips)
        ],
        coverage=_coverage(outcome.scorer, outcome.covered[mask]),
    )


def select_fate(context: Context, args: FateArgs) -> None:
    sent, masks = _what_if(context, _features(context, context.params["without"]))
    by_fate: dict[str, BoolArray] = {
        row["fate"]: mask for row, mask in zip(sent["fates"], masks, strict=True)
    }
    context.select(context.scope[by_fate[one_of("fate", args["fate"], by_fate)]])


PANEL = Panel(
    "missing",
    "Missing data",
    compute,
    available=choosing.has_rows,
    defaults=Choices(data=None, at_least=False, focus=[], page=0, without=[], find_best=False, model=None),
    actions=choosing.ACTIONS | {"select_fate": select_fate},
    follows=(),
    shared=with_best_models,
)
