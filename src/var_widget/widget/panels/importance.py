"""The Importance tab: model class reliance, and the distribution within it."""

from typing import Any, NamedTuple, get_args

import numpy as np

from var_widget.analysis import mcr
from var_widget.analysis.catalog import Score
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.reliance import Reliance, read_features, read_kind
from var_widget.arrays import IntArray
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows
from var_widget.names import one_of
from var_widget.widget.messages import Guide
from var_widget.widget.panel import Context, Panel, Params
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import family_of, for_scope, for_shown
from var_widget.widget.panels.importance_messages import (
    BoundFrom,
    Choices,
    Data,
    Feature,
    FigureArgs,
    Interval,
    NarrowArgs,
    OtherBound,
    PlotFeatures,
    ReferArgs,
)

BINS = 40
NEUTRAL = {"ratio": 1.0, "difference": 0.0}

Features = tuple[str, ...]


class Measured(NamedTuple):
    interval: mcr.Interval
    counts: IntArray


class Figure(NamedTuple):
    """What the guides on the plot were drawn for."""

    features: Features
    params: Params
    bound: float | None
    threshold: float | None


class Question:
    """The tab's params, checked."""

    def __init__(self, context: Context, params: Params | None = None) -> None:
        self.context, self.family = context, family_of(context)
        self.params = params = params or context.params
        self.dataset = choosing.training_by_default(context, params["data"])
        self.data, self.whole = self.dataset.name, self.dataset.whole
        self.rows: Rows = self.whole.rows
        self.kind, self.loss = read_kind(params["kind"]), _loss_column(self.whole)
        self.sets = list(dict.fromkeys(map(self.features, [*params["sets"], *self.family.features])))

    def features(self, given: Any) -> Features:
        return tuple(sorted(read_features(given, self.family), key=self.family.features.index))

    def column(self, features: Features) -> Reliance:
        return Reliance.of(self.family, self.whole, features, self.kind)

    def defined(self, given: Any) -> str:
        column, table = self.column(self.features(given)), self.context.table
        if column.info.name not in table.columns:
            table.define([column])
        return column.info.name

    def error_range(self) -> tuple[float, float]:
        """The least and greatest weight of the rows that a held model gets wrong."""

        def ends() -> tuple[float, float]:
            errors = self.whole.wrong(self.family)
            return errors.min().item(), errors.max().item()

        return self.context.cache.get(("errors", self.data), ends)

    def reference_errors(self) -> float:
        if (reference := self.params["reference"]) is None:
            return self.error_range()[0]
        predicted = self.family.predictions(self.rows, choosing.read_index(self.context, reference))
        return self.rows.weight_of(predicted != self.rows.y)

    @property
    def bound(self) -> float | None:
        """The bound is the widget's own filter on the loss, so the plot and every tab keep to it."""
        return self.context.outcome.view.range_of(self.loss)[1]


def _loss_column(whole: Scorer) -> str:
    return Score("loss", whole).info.name


def compute(context: Context, params: Choices) -> Data:
    asked, table = Question(context), context.table
    one_of("kind of bound", params["bound"], get_args(BoundFrom))
    count = context.scene.shown_count
    whole = count == len(table) and asked.bound is None and mcr.covers_source(asked.family, None)
    waiting = not asked.family.exact and asked.data not in params["estimated"]
    features = [] if waiting or not count else _rows(asked, whole and len(table) < table.total)
    intervals = [row["all"] for row in features if row["all"]]
    ends = [index for each in intervals for index in (each["lowerModel"], each["upperModel"])]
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
        "modelNames": choosing.model_names(table, [*ends, params["reference"]]),
        "card": choosing.card(context, params["model"]),
    }


def _other_bound(asked: Question) -> OtherBound | None:
    """A bound on the loss over the other rows, which goes on hiding models."""
    for data, dataset in asked.context.table.registry.datasets.items():
        bound = asked.context.view.range_of(_loss_column(dataset.whole))[1]
        if data != asked.data and bound is not None:
            return {"data": data, "bound": bound}
    return None


def _rows(asked: Question, beyond_held: bool) -> list[Feature]:
    """Sets of features first, then single ones from the most relied on."""
    context, key = asked.context, (asked.data, asked.kind, tuple(asked.sets), beyond_held)
    source = None
    if beyond_held:
        source = context.cache.get(
            key, lambda: list(mcr.intervals(asked.family, asked.rows, asked.sets, asked.kind, None))
        )
    every = for_shown(context, key, lambda: _measure(asked, choosing.shown(context), source))
    ends = source or [each.interval for each in every]
    rows = [
        Feature(
            features=list(features),
            column=asked.column(features).info.name,
            all=_sent(interval, each.counts, asked.kind),
            selection=None,
        )
        for features, interval, each in zip(asked.sets, ends, every, strict=True)
    ]
    if len(context.selected):
        chosen = for_scope(context, (key, repr(ends)), lambda: _measure(asked, choosing.scope(context), ends))
        for row, each in zip(rows, chosen, strict=True):
            row["selection"] = _sent(*each, asked.kind)
    order = sorted(range(len(rows)), key=lambda i: (len(asked.sets[i]) == 1, _rank(ends[i])))
    return [rows[i] for i in order]


def _rank(interval: mcr.Interval) -> float:
    """The highest interval comes first, and an undefined one last."""
    return np.inf if interval.lower_model is None else -interval.lower - interval.upper


def _measure(asked: Question, some: ModelSubset, over: list[mcr.Interval] | None) -> list[Measured]:
    """For each set of features, these models' interval, and their histogram over that or a wider one."""
    found = []
    for i, values in enumerate(mcr.reliances(some, asked.rows, asked.sets, asked.kind)):
        interval = mcr.interval_of(values, some)
        found.append(Measured(interval, mcr.histogram(values, interval if over is None else over[i], BINS)))
    return found


def _sent(interval: mcr.Interval, counts: IntArray, kind: str) -> Interval | None:
    if interval.lower_model is None:
        return None
    lower, upper, neutral = interval.lower, interval.upper, NEUTRAL[kind]
    return {
        "lower": lower,
        "upper": upper,
        "lowerModel": str(interval.lower_model),
        "upperModel": str(interval.upper_model),
        "verdict": "needed" if lower > neutral else "optional" if upper > neutral else "unused",
        "counts": counts,
    }


def _flawless(asked: Question) -> int:
    """How many of the models shown get no row wrong, and so have no ratio."""
    if asked.kind != "ratio" or asked.error_range()[0]:
        return 0
    return int(np.count_nonzero(asked.context.table.numbers(asked.loss)[asked.context.shown] == 0))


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
        errors = max(int(allowed + 1e-6) if asked.rows.weight is None else allowed, before) + moved
    narrow(context, {"errors": errors})
    follow_bound(context, reference=args["index"])
    context.open("importance", reference=args["index"])


def figure(context: Context, args: FigureArgs) -> None:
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
        data=None, kind="ratio", sets=[], bound="lowest", reference=None, estimated=[], model=None
    ),
    actions=choosing.ACTIONS | {"plot": plot, "narrow": narrow, "refer": refer, "figure": figure},
    follows=(),
    on_filters=follow_bound,
)
