"""The Missing data tab: each pattern of missing features, and what if some were unavailable."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from var_widget.analysis import missing
from var_widget.analysis.reliance import read_features
from var_widget.analysis.spread import spread, spread_of
from var_widget.arrays import BoolArray, IntArray
from var_widget.core.subset import ModelSubset
from var_widget.widget.panel import Context, Panel, Params, page_of
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import family_of, for_scope

PAGE = 8

Features = tuple[str, ...]


def compute(context: Context, params: Params) -> dict[str, Any]:
    family, about = family_of(context), choosing.about(context)
    focus, without = _features(context, params["focus"]), _features(context, params["without"])
    whole = context.dataset.whole
    found, blocks = context.cache.get(
        whole.data, lambda: (missing.patterns(family, whole.rows), missing.blocks(family, whole.rows))
    )
    listed = missing.related(found, blocks, focus) if focus else found
    page, paging = page_of(listed if blocks and about["count"] else [], params["page"], PAGE)
    kind = missing.AT_LEAST if params["at_least"] else missing.EXACTLY
    patterns = [for_scope(context, (kind, each), partial(_pattern, context, kind, each)) for each in page]
    what_if = None
    if without and about["count"]:
        what_if = for_scope(context, without, partial(_what_if, context, without))
    rows = patterns + (what_if["fates"] if what_if else [])
    return {
        "about": about,
        "paging": paging,
        "blocks": blocks,
        "atLeast": kind == missing.AT_LEAST,
        "patterns": patterns,
        "names": family.features,
        "whatIf": what_if,
        "modelNames": choosing.model_names(
            context.table, (row["scores"]["best"] for row in rows if row["scores"])
        ),
        "card": choosing.card(context, params["model"]),
    }


def _features(context: Context, given: Sequence[str]) -> Features:
    """In the set's own order, so that a subset has one name."""
    wanted = read_features(given, family_of(context)) if given else ()
    return tuple(name for name in family_of(context).features if name in wanted)


def _pattern(context: Context, kind: str, pattern: missing.Pattern) -> dict[str, Any]:
    some, whole = choosing.scope(context), context.dataset.whole
    scorer = missing.scorer_for(some.family, whole, kind, pattern.features)
    row: dict[str, Any] = {
        "features": pattern.features,
        "subset": pattern.subset(kind),
        "exactly": pattern.rows,
        "atLeast": len(missing.scorer_for(some.family, whole, missing.AT_LEAST, pattern.features)),
        "scores": None,
    }
    if scorer.total:
        coverage, acc = (
            spread(some.pick(count(some.family)), scorer.total) for count in (scorer.covered, scorer.right)
        )
        row["scores"] = {"coverage": coverage, "acc": acc, "best": str(some.index_at(acc.best))}
    return row


def _fates(
    context: Context, some: ModelSubset, features: Features
) -> tuple[IntArray, IntArray, dict[str, BoolArray]]:
    """Without the features: the rows that each model covers, those that it gets right, and its fate."""
    whole = context.dataset.whole
    hidden = missing.scorer_for(some.family, whole, missing.WITHOUT, features)
    before, after = (some.pick(scorer.covered(some.family)) for scorer in (whole, hidden))
    works = after > 0
    fates = {"unaffected": works & (after == before), "partly": works & (after < before), "broken": ~works}
    return after, some.pick(hidden.right(some.family, covered=True)), fates


def _what_if(context: Context, features: Features) -> dict[str, Any]:
    some = choosing.scope(context)
    covered, right, fates = _fates(context, some, features)
    rows = []
    for fate, mask in fates.items():
        places, scores = np.flatnonzero(mask), None
        if len(places) and fate != "broken":
            best = some.index_at(int(places[right[places].argmax()]))
            acc = spread_of(right[places] / covered[places])
            scores = {
                "coverage": spread(covered[places], context.dataset.rows.total),
                "acc": acc,
                "best": str(best),
            }
        rows.append({"fate": fate, "models": len(places), "scores": scores})
    return {"subset": missing.subset_name(missing.WITHOUT, features), "fates": rows}


def select_fate(context: Context, args: Params) -> None:
    *_, fates = _fates(context, choosing.scope(context), _features(context, context.params["without"]))
    context.select(context.scope[fates[args["fate"]]])


PANEL = Panel(
    "missing",
    "Missing data",
    compute,
    available=choosing.has_rows,
    defaults={"data": None, "at_least": False, "focus": [], "page": 0, "without": [], "model": None},
    actions=choosing.ACTIONS | {"select_fate": select_fate},
    follows=(),
)
