"""The Importance tab: model class reliance, and the distribution within it."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple, get_args

import numpy as np

from var_widget.analysis import mcr
from var_widget.analysis.reliance import from_rise
from var_widget.analysis.verdicts import Support, Verdict, count_using
from var_widget.arrays import IntArray
from var_widget.core.batches import paced
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows
from var_widget.names import one_of
from var_widget.widget.messages import Guide
from var_widget.widget.panel import Context, Panel, Params
from var_widget.widget.panels import choosing
from var_widget.widget.panels import importance_findings as findings
from var_widget.widget.panels.choosing import for_scope, for_shown
from var_widget.widget.panels.importance_messages import (
    BoundFrom,
    Choices,
    Data,
    Feature,
    FeaturesArgs,
    Interval,
    NarrowArgs,
    OtherBound,
    PlotFeatures,
    ReferArgs,
)
from var_widget.widget.panels.importance_question import BINS, Features, Question, loss_column

NEUTRAL = {"ratio": 1.0, "difference": 0.0}


class Measured(NamedTuple):
    interval: mcr.Interval
    counts: IntArray
    support: Support


class Figure(NamedTuple):
    """What the guides on the plot were drawn for."""

    features: Features
    params: Params
    bound: float | None
    threshold: float | None


def compute(context: Context, params: Choices) -> Data:
    asked, table = Question(context), context.table
    one_of("kind of bound", params["bound"], get_args(BoundFrom))
    count, judge = context.scene.shown_count, findings.Judge.of(asked)
    whole = count == len(table) and asked.bound is None and mcr.covers_source(asked.family, None)
    waiting = not asked.family.exact and asked.data not in params["estimated"]
    features = [] if waiting or not count else _rows(asked, judge, whole and len(table) < table.total)
    intervals = [row["all"] for row in features if row["all"]]
    ends = [index for each in intervals for index in (each["lowerModel"], each["upperModel"])]
    opened = next((row for row in features if row["features"] == params["open"] and row["column"]), None)
    return {
        "about": choosing.about(context, asked.dataset) | {"count": count, "which": "shown"},
        "total": asked.rows.total,
        "neutral": NEUTRAL[asked.kind],
        "exact": asked.family.exact,
        "waiting": waiting,
        "selected": len(context.selected),
        "covers": table.total if whole else count,
        "whole": whole,
        "flawless": _flawless(asked),
        "errors": asked.error_range(),
        "referenceErrors": asked.reference_errors(),
        "bound": asked.bound,
        "names": list(asked.family.features),
        "otherBound": _other_bound(asked),
        "features": features,
        "wholeErrors": asked.errors_are_whole,
        "judgedOn": judge.data,
        "judgedAt": judge.threshold.value if judge.threshold else None,
        "groups": list(map(list, findings.groups(asked))) if features else [],
        "details": opened and findings.details(asked, tuple(opened["features"])),
        "resampling": findings.resampling(asked),
        "modelNames": choosing.model_names(table, [*ends, params["reference"]]),
        "card": choosing.card(context, params["model"]),
    }


def _other_bound(asked: Question) -> OtherBound | None:
    """A bound on the loss over the other rows, which goes on hiding models."""
    for data, dataset in asked.context.table.registry.datasets.items():
        bound = asked.context.view.range_of(loss_column(dataset.whole))[1]
        if data != asked.data and bound is not None:
            return {"data": data, "bound": bound}
    return None


def _rows(asked: Question, judge: findings.Judge, beyond_held: bool) -> list[Feature]:
    """Sets of features first, then single ones from the most relied on, then what no model could use."""
    context, key = asked.context, (asked.data, asked.kind, tuple(asked.sets), beyond_held)

    def of_source(by: Hashable, family: Family, rows: Rows, kind: str) -> list[mcr.Interval]:
        return context.cache.get(
            (by, kind, tuple(asked.sets)), lambda: list(mcr.intervals(family, rows, asked.sets, kind, None))
        )

    source = of_source((asked.data, None), asked.family, asked.rows, asked.kind) if beyond_held else None
    some = choosing.shown(context)
    every = for_shown(context, key, lambda: _measure(asked, some, source))
    ends = source or [each.interval for each in every]
    supports = for_shown(context, (key, "judged"), lambda: judge.supports(asked, [m.support for m in every]))
    using = for_shown(context, (key, "using"), lambda: {each: count_using(some, each) for each in asked.sets})
    linear = for_shown(context, (key, "linear"), lambda: findings.linear_ranges(asked))
    if beyond_held:
        judged = of_source(
            (judge.data, judge.threshold), judge.models(asked.family), judge.rows, "difference"
        )
        supports = list(map(Support.within, supports, judged))
    rows = [
        Feature(
            features=list(features),
            column=asked.column(features).info.name,
            verdict=findings.verdict(asked, judge, features, support, each.support, using[features]),
            using=using[features],
            leaning=each.support.leaning,
            all=_sent(interval, each.counts),
            selection=None,
            selectionLeans=False,
            linear=linear.get(features),
        )
        for features, interval, each, support in zip(asked.sets, ends, every, supports, strict=True)
    ]
    if len(context.selected):
        chosen = for_scope(context, (key, repr(ends)), lambda: _measure(asked, choosing.scope(context), ends))
        for row, each in zip(rows, chosen, strict=True):
            row["selection"], row["selectionLeans"] = _sent(each.interval, each.counts), each.support.all_lean
    order = sorted(
        range(len(rows)),
        key=lambda i: (len(asked.sets[i]) == 1, get_args(Verdict).index(rows[i]["verdict"]), _rank(ends[i])),
    )
    return [rows[i] for i in order] + list(map(_unavailable, asked.unavailable))


def _unavailable(name: str) -> Feature:
    return Feature(
        features=[name],
        column=None,
        verdict="unavailable",
        using=0,
        leaning=0,
        all=None,
        selection=None,
        selectionLeans=False,
        linear=None,
    )


def _rank(interval: mcr.Interval) -> float:
    """The highest interval comes first, and an undefined one last."""
    return np.inf if interval.lower_model is None else -interval.lower - interval.upper


def _measure(asked: Question, some: ModelSubset, over: list[mcr.Interval] | None) -> list[Measured]:
    """For each set of features, these models' interval, and their histogram over that or a wider one."""
    found, errors = [], some.pick(asked.whole.wrong(some.family))
    for i, rise in enumerate(map(some.pick, some.family.switch_rises(asked.rows, asked.sets))):
        values = from_rise(rise, errors, asked.rows, asked.kind)
        interval = mcr.interval_of(values, some)
        counts = mcr.histogram(values, interval if over is None else over[i], BINS)
        found.append(Measured(interval, counts, Support.of(some, rise)))
    return found


def _sent(interval: mcr.Interval, counts: IntArray) -> Interval | None:
    if interval.lower_model is None:
        return None
    return {
        "lower": interval.lower,
        "upper": interval.upper,
        "lowerModel": str(interval.lower_model),
        "upperModel": str(interval.upper_model),
        "counts": counts,
    }


def _flawless(asked: Question) -> int:
    """How many of the models shown get no row wrong, and so have no ratio."""
    if asked.kind != "ratio" or asked.error_range()[0]:
        return 0
    return int(np.count_nonzero(asked.context.table.numbers(asked.loss)[asked.context.shown] == 0))


def estimate(context: Context, _: Params) -> Iterator[float]:
    """Have the models predict the switched rows. They keep their answers, which the tab then shows."""
    asked = Question(context)
    family, judge = choosing.shown(context).family, findings.Judge.of(asked)
    for done, features in enumerate(asked.sets):
        for part in paced(len(family)):
            batch = family.take(np.arange(part.start, part.stop))
            batch.switch_rise(asked.rows, features)
            judge.models(batch).switch_rise(judge.rows, features)
            yield (done + part.stop / len(family)) / len(asked.sets)
    context.open("importance", estimated=[*context.params["estimated"], asked.data])


def narrow(context: Context, args: NarrowArgs) -> None:
    """Show only the models whose wrong rows weigh at most `errors`; with None, lift the bound.

    The rows are the tab's, unless `data` names others.
    """
    asked = Question(context, context.params | {"data": args.get("data", context.params["data"])})
    errors = args["errors"]
    bound = None if errors is None else float(errors) / asked.rows.total
    low = context.view.range_of(asked.loss)[0]
    low = None if bound is not None and low is not None and low > bound else low
    context.set(
        filters=choosing.with_filter(context, asked.loss, None if low is bound is None else (low, bound))
    )


def follow_bound(context: Context, **changes: Any) -> None:
    """Move the figure's guides with the filter on the loss, the reference and the threshold."""
    if (drawn := context.memory.get("figure")) is None:
        return
    asked = Question(context, drawn.params | changes)
    on_show = (context.view.x, context.view.y) == (asked.column(drawn.features).info.name, asked.loss)
    kept = any(_is_ours(context, each) for each in context.outcome.trait("guides"))
    if (on_show or kept) and (
        changes or (asked.bound, context.table.threshold) != (drawn.bound, drawn.threshold)
    ):
        _guide(asked, drawn.features)


def refer(context: Context, args: ReferArgs) -> None:
    """Measure ε from another model, or with None from the lowest loss. The bound moves with it."""
    asked = Question(context)
    before = asked.reference_errors()
    context.params["reference"] = args["index"]
    moved = asked.reference_errors() - before
    errors = None
    if asked.bound is not None:
        allowed = asked.bound * asked.rows.total
        errors = max(int(allowed + 1e-6) if asked.errors_are_whole else allowed, before) + moved
    narrow(context, {"errors": errors})
    follow_bound(context, reference=args["index"])
    context.open("importance", reference=args["index"])


def figure(context: Context, args: FeaturesArgs) -> None:
    """Loss against reliance, with the ε band and the interval."""
    asked = Question(context)
    context.set(x=asked.defined(args["features"]), y=asked.loss)
    _guide(asked, asked.features(args["features"]))


def _is_ours(context: Context, guide: Guide) -> bool:
    """Whether this tab drew that very guide. One that the user wrote or edited is the user's."""
    return frozenset(guide.items()) in context.memory.get("guides", ())


def _guide(asked: Question, features: Features) -> None:
    context, n, bound = asked.context, asked.rows.total, asked.bound
    (least, most), base = asked.error_range(), asked.reference_errors() / n
    guides: list[Guide] = []
    if bound is None or bound >= least / n:
        top = most / n if bound is None else bound
        ends = context.rs.mcr(data=asked.data, kind=asked.kind, max_loss=bound, features=[features])
        label = f"ε band, ε = {top - base:.3g}" if top >= base else f"ε band, loss ≤ {top:.4g}"
        guides.append(
            {"column": asked.loss, "low": base if top >= base else least / n, "high": top, "label": label}
        )
        lower, upper = ends[["lower", "upper"]].iloc[0].tolist()
        if not np.isnan(lower):
            caveat = f" ({ends.columns.name})" if ends.columns.name else ""
            label = f"MCR {lower:.4g} to {upper:.4g}{caveat}"
            guides.append(
                {"column": asked.column(features).info.name, "low": lower, "high": upper, "label": label}
            )
    theirs = [each for each in context.outcome.trait("guides") if not _is_ours(context, each)]
    context.set(guides=theirs + guides)
    context.memory.setdefault("guides", set()).update(frozenset(each.items()) for each in guides)
    context.memory["figure"] = Figure(features, asked.params, bound, context.table.threshold)


def plot(context: Context, args: PlotFeatures) -> None:
    """Put the importance of some features on any of x, y and color."""
    asked = Question(context)
    choosing.plot(context, {channel: asked.defined(features) for channel, features in args.items()})


PANEL = Panel(
    "importance",
    "Importance",
    compute,
    available=choosing.has_rows,
    defaults=Choices(
        data=None,
        kind="ratio",
        sets=[],
        bound="lowest",
        reference=None,
        estimated=[],
        model=None,
        open=[],
        resampled=False,
    ),
    actions={
        **choosing.ACTIONS,
        "plot": plot,
        "estimate": estimate,
        "narrow": narrow,
        "refer": refer,
        "figure": figure,
        "search_again": findings.search_again,
        "resample": findings.resample,
    },
    follows=(),
    on_filters=follow_bound,
)
