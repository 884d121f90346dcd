"""The Importance tab: model class reliance, and the distribution within it."""

from typing import Any, NamedTuple

import numpy as np

from var_widget.analysis import mcr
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

BINS = 40
LOSS = {"train": "train_loss", "test": "test_loss_all"}
NEUTRAL = {"ratio": 1.0, "difference": 0.0}
BOUNDS = ("lowest", "model", "absolute")  # what the bound's box counts from: that loss, a model's, or zero

Features = tuple[str, ...]


class Measured(NamedTuple):
    interval: mcr.Interval
    counts: IntArray


class Figure(NamedTuple):
    """What the guides on the plot were drawn for."""

    features: Features
    params: Params
    bound: float | None


class Question:
    """The tab's params, checked."""

    def __init__(self, context: Context, params: Params | None = None) -> None:
        self.context, self.family = context, family_of(context)
        self.params = params = params or context.params
        self.data: str = params["data"] or ("test" if context.table.train is None else "train")
        self.rows: Rows = context.table.rows_of(self.data)
        self.kind, self.loss = read_kind(params["kind"]), LOSS[self.data]
        self.sets = list(dict.fromkeys(map(self.features, [*params["sets"], *self.family.features])))

    def features(self, given: Any) -> Features:
        return tuple(sorted(read_features(given, self.family), key=self.family.features.index))

    def column(self, features: Features) -> Reliance:
        return Reliance.of(self.family, self.context.table.dataset(self.data).whole, features, self.kind)

    def defined(self, given: Any) -> str:
        column, table = self.column(self.features(given)), self.context.table
        if column.info.name not in table.columns:
            table.define([column])
        return column.info.name

    def error_range(self) -> tuple[int, int]:
        """The fewest and most rows that a held model gets wrong."""
        if self.data not in self.context.memory:
            errors = Scorer(self.rows, None).wrong(self.family)
            self.context.memory[self.data] = int(errors.min()), int(errors.max())
        return self.context.memory[self.data]

    def reference_errors(self) -> int:
        if (reference := self.params["reference"]) is None:
            return self.error_range()[0]
        predicted = self.family.predictions(self.rows, choosing.read_index(self.context, reference))
        return int((predicted != self.rows.y).sum())

    @property
    def bound(self) -> float | None:
        """The bound is the widget's own filter on the loss, so the plot and every tab keep to it."""
        return self.context.outcome.view.range_of(self.loss)[1]


def compute(context: Context, params: Params) -> dict[str, Any]:
    asked, table = Question(context), context.table
    one_of("kind of bound", params["bound"], BOUNDS)
    n, count = len(asked.rows), context.scene.shown_count
    whole = count == len(table) and asked.bound is None and mcr.covers_source(asked.family, None)
    waiting = not asked.family.exact and asked.data not in params["estimated"]
    features = [] if waiting or not count else _rows(asked, whole and len(table) < table.total)
    ends = [row["all"][end] for row in features if row["all"] for end in ("lowerModel", "upperModel")]
    return {
        "data": asked.data,
        "splits": list(table.splits),
        "rows": n,
        "neutral": NEUTRAL[asked.kind],
        "exact": asked.family.exact,
        "waiting": waiting,
        "shown": count,
        "selected": len(context.selected),
        "covers": table.total if whole else count,
        "held": table.summary if len(table) < table.total else None,
        "whole": whole,
        "flawless": _flawless(asked),
        "errors": asked.error_range(),
        "referenceErrors": asked.reference_errors(),
        "bound": asked.bound,
        "names": asked.family.features,
        "otherBound": _other_bound(asked),
        "features": features,
        "modelNames": choosing.model_names(table, [*ends, params["reference"]]),
        "card": choosing.card(context, params["model"]),
    }


def _other_bound(asked: Question) -> dict[str, Any] | None:
    """A bound on the loss over the other rows, which goes on hiding models."""
    for data, loss in LOSS.items():
        bound = asked.context.view.range_of(loss)[1]
        if data != asked.data and bound is not None:
            return {"data": data, "bound": bound}
    return None


def _rows(asked: Question, beyond_held: bool) -> list[dict[str, Any]]:
    """Sets of features first, then single ones from the most relied on."""
    context, key = asked.context, (asked.data, asked.kind, tuple(asked.sets), beyond_held)
    source, kept = None, context.memory.setdefault("source", {})
    if beyond_held:
        if key not in kept:
            kept[key] = list(mcr.intervals(asked.family, asked.rows, asked.sets, asked.kind, None))
        source = kept[key]
    every = for_shown(context, key, lambda: _measure(asked, choosing.shown(context), source))
    ends = source or [each.interval for each in every]
    rows = [
        {"features": features, "column": asked.column(features).info.name, "selection": None}
        | {"all": _sent(interval, each.counts, asked.kind)}
        for features, interval, each in zip(asked.sets, ends, every, strict=True)
    ]
    if len(context.selected):
        chosen = for_scope(context, (key, repr(ends)), lambda: _measure(asked, choosing.scope(context), ends))
        for row, each in zip(rows, chosen, strict=True):
            row["selection"] = _sent(*each, asked.kind)
    order = np.lexsort([[-end.lower - end.upper for end in ends], [len(each) == 1 for each in asked.sets]])
    return [rows[i] for i in order]


def _measure(asked: Question, some: ModelSubset, over: list[mcr.Interval] | None) -> list[Measured]:
    """For each set of features, these models' interval, and their histogram over that or a wider one."""
    found = []
    for i, values in enumerate(mcr.reliances(some, asked.rows, asked.sets, asked.kind)):
        interval = mcr.interval_of(values, some)
        found.append(Measured(interval, mcr.histogram(values, interval if over is None else over[i], BINS)))
    return found


def _sent(interval: mcr.Interval, counts: IntArray, kind: str) -> dict[str, Any] | None:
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


def narrow(context: Context, args: Params) -> None:
    """Show only the models that get at most `errors` rows wrong; with None, lift the bound.

    The rows are the tab's, unless `data` names others.
    """
    asked = Question(context, context.params | {"data": args.get("data", context.params["data"])})
    errors = args["errors"]
    bound = None if errors is None else int(errors) / len(asked.rows)
    low = context.view.range_of(asked.loss)[0]
    low = None if bound is not None and low is not None and low > bound else low
    context.set(
        filters=choosing.with_filter(context, asked.loss, None if low is bound is None else (low, bound))
    )


def follow_bound(context: Context, **changes: Any) -> None:
    """Move the figure's guides with the filter on the loss, wherever that was set, and with the reference."""
    if (drawn := context.memory.get("figure")) is None:
        return
    asked = Question(context, drawn.params | changes)
    on_show = (context.view.x, context.view.y) == (asked.column(drawn.features).info.name, asked.loss)
    kept = any(_is_ours(context, each) for each in context.outcome.trait("guides"))
    if (on_show or kept) and (changes or asked.bound != drawn.bound):
        _guide(asked, drawn.features)


def refer(context: Context, args: Params) -> None:
    """Measure ε from another model, or with None from the lowest loss. The bound moves with it."""
    asked = Question(context)
    before = asked.reference_errors()
    context.params["reference"] = args["index"]
    moved = asked.reference_errors() - before
    errors = None if asked.bound is None else max(int(asked.bound * len(asked.rows) + 1e-6), before) + moved
    narrow(context, {"errors": errors})
    follow_bound(context, reference=args["index"])
    context.open("importance", reference=args["index"])


def figure(context: Context, args: Params) -> None:
    """Loss against reliance, with the ε band and the interval."""
    asked = Question(context)
    context.set(x=asked.defined(args["features"]), y=asked.loss)
    _guide(asked, asked.features(args["features"]))


def _is_ours(context: Context, guide: Guide) -> bool:
    """Whether this tab drew that very guide. One that the user wrote or edited is the user's."""
    return frozenset(guide.items()) in context.memory.get("guides", ())


def _guide(asked: Question, features: Features) -> None:
    context, n, bound = asked.context, len(asked.rows), asked.bound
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
    context.memory["figure"] = Figure(features, asked.params, bound)


def plot(context: Context, args: Params) -> None:
    """Put the importance of some features on any of x, y and color."""
    asked = Question(context)
    choosing.plot(context, {channel: asked.defined(features) for channel, features in args.items()})


PANEL = Panel(
    "importance",
    "Importance",
    compute,
    available=choosing.has_rows,
    defaults={"data": None, "kind": "ratio", "sets": [], "reference": None, "estimated": [], "model": None}
    | {"bound": BOUNDS[0]},
    actions=choosing.ACTIONS | {"plot": plot, "narrow": narrow, "refer": refer, "figure": figure},
    follows=(),
    on_filters=follow_bound,
)
