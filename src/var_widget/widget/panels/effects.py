"""The Effects tab: partial dependence and ICE of the models in scope, one feature or two at a time."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

import numpy as np

from var_widget.analysis.effects.ruler import touching
from var_widget.analysis.effects.study import Kind, Study
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import Target
from var_widget.core.effects.lines import sample, similarity, trend
from var_widget.data.rows import choose_class
from var_widget.data.tables import as_text, one_or_many
from var_widget.names import one_of
from var_widget.widget.panel import Context, NeedsArgument, Panel, Params, page_of
from var_widget.widget.panels import choosing
from var_widget.widget.panels import effects_plots as plots
from var_widget.widget.panels.choosing import model_names
from var_widget.widget.panels.common_messages import NoArgs
from var_widget.widget.panels.effects_memory import Memory, study_of
from var_widget.widget.panels.effects_messages import (
    Ask,
    Body,
    Box,
    Choices,
    ClusterArgs,
    Data,
    Drawing,
    Empty,
    Feature,
    Features,
    Meeting,
    Pair,
    Pairs,
    RequireArgs,
    Requirement,
    Sort,
)
from var_widget.widget.panels.suggestions import opened_with

# The first of each is the default.
CHOICES = {
    name: get_args(hint) for name, hint in get_type_hints(Choices).items() if get_origin(hint) is Literal
}
DEFAULTS = {name: known[0] for name, known in CHOICES.items()}
OTHER_DEFAULTS: Params = {"data": None, "label": None, "search": "", "page": 0, "detail": [], "pairs": []}

PER_PAGE = 12
MOST_LINES = 150
MOST_NUMBERED = 6  # models without names whose lines are told apart
MOST_POINTS = 80_000  # on the lines of one page, or in its heatmaps
LIKELY_PAIRS, LIKELY_SLOW_PAIRS = 24, 4


class Effects:
    """One reading of the tab's params."""

    def __init__(self, context: Context) -> None:
        if context.table.train is None:
            raise NeedsArgument(
                "Effects are averages over the training rows, which this set does not have.",
                opened_with(context.table, "train"),
            )
        self.context, self.params = context, cast(Choices, context.params)
        self.dataset = choosing.training_by_default(context, self.params["data"])
        self.memory = Memory.of(context, self.dataset.rows)
        for name, known in CHOICES.items():
            one_of(f"value for {name}", context.params[name], known)
        self.family = context.table.require_family("Effects")
        self.kind: Kind = self.params["lines"]
        label = choose_class(self.family.classes, context.table.positive, self.params["label"])
        self.target = Target.on(self.dataset.rows, label, self.params["response"] == "proba")
        detail = self.params["detail"] or []
        self.detail = [one_of("feature", str(each), self.family.features) for each in one_or_many(detail)]
        if len(self.detail) > 2 or len(set(self.detail)) < len(self.detail):
            raise ValueError(f"The detail is of one feature or two different ones, not {detail!r}.")
        self.one_way = len(self.detail) == 1 if self.detail else self.params["view"] == "one-way"
        self.labels = [] if self.family.is_quantity else self.family.classes.tolist()
        self.classes = [as_text(each) for each in self.labels]
        self.marked = self.memory.marked(self.kind)
        # A brush on model lines selects some of them, and the others stay in view.
        brush = self.memory.models if self.one_way and self.kind == "models" else None
        self.scope = brush.among if brush else context.scope
        self.selected = len(brush.before if brush else context.selected) > 0

    @cached_property
    def study(self) -> Study:
        return study_of(self.context, self.dataset.rows, self.target, self.scope)

    def line_names(self, most: int) -> list[str] | None:
        """The name of each model whose line is drawn, if the models have names or are few."""
        table = self.context.table
        if self.kind != "models" or (table.names is None and len(self.scope) > MOST_NUMBERED):
            return None
        indices = table.indices(self.scope[sample(len(self.scope), most)]).tolist()
        names = model_names(table, indices)
        return [names.get(str(index), f"Model {index}") for index in indices]

    def wanted(self) -> list[list[Axis]]:
        """The next lines that the view needs. Likely pairs are known only after the single features."""
        study = self.study
        if len(self.detail) == 2:
            both = [study.axis(feature) for feature in self.detail]
            return [both, both[:1], both[1:]]
        singles = [[study.axis(feature)] for feature in study.features]
        if self.one_way or study.answers.pending(singles):
            return singles
        return [[study.axis(feature) for feature in pair] for pair in self.likely()]

    def likely(self) -> list[tuple[str, str]]:
        quick = self.study.answers.schema is not None
        return self.study.likely_pairs()[: LIKELY_PAIRS if quick else LIKELY_SLOW_PAIRS]

    def data(self) -> Data:
        params, rows, any_model = self.params, self.dataset.rows, len(self.context.scope) > 0
        answered = len(self.study.answers.rows) if any_model else len(rows)
        about = choosing.about(self.context, self.dataset)
        about["count"], about["which"] = len(self.scope), "selected" if self.selected else "shown"
        about["rows"] = answered
        return Data(
            about=about,
            leftOut=len(rows) - answered,
            features=list(self.family.features),
            classes=self.classes,
            labels=self.labels,
            label=self.target.label,
            width=self.target.units.size,
            drawn=Drawing(
                lines=self.kind, style=params["style"], response=params["response"], color=params["color"]
            ),
            body=self.body() if any_model else Empty(kind="empty"),
        )

    def body(self) -> Body:
        if pending := self.study.answers.pending(self.wanted()):
            return Ask(kind="ask", predictions=pending)
        if self.one_way:
            return self.feature() if self.detail else self.features()
        return self.pair() if self.detail else self.pairs()

    def sorts(self) -> dict[Sort, Callable[[str], float]]:
        """The orders that make sense now, greatest first."""
        study, kind, marked = self.study, self.kind, self.marked
        found: dict[Sort, Callable[[str], float]] = {
            "importance": lambda name: study.summary(kind, name).importance,
            "disagreement": lambda name: study.summary("models", name).disagreement,
            "clusters": lambda name: study.clusters(kind, name).difference,
        }
        if marked:
            found["similarity"] = lambda name: similarity(
                marked.summary(study, kind, name), study.summary(kind, name), study.axis(name)
            )
            if kind == "rows":
                found["histogram"] = lambda name: study.ruler(name).difference(marked.members)
        return found

    def named(self, *features: str) -> bool:
        return any(str(self.params["search"]).strip().casefold() in each.casefold() for each in features)

    def passes(self, feature: str) -> bool:
        axis = self.study.axis(feature)
        return (
            self.named(feature)
            and self.params["type"] in ("any", "ordered" if axis.n_ordered else "nominal")
            and self.params["shape"]
            in ("any", trend(self.study.summary(self.kind, feature).standard.mean, axis))
        )

    def features(self) -> Features:
        study, kind, style, sorts = self.study, self.kind, self.params["style"], self.sorts()
        sort = self.params["sort"] if self.params["sort"] in sorts else "importance"
        scores = {name: sorts[sort](name) for name in study.features if self.passes(name)}
        names, paging = page_of(sorted(scores, key=lambda name: -scores[name]), self.params["page"], PER_PAGE)
        most = min(MOST_LINES, MOST_POINTS // max(1, sum(len(study.axis(name)) for name in names)))
        summaries = [study.summary(kind, name) for name in scores]
        bands = [each.standard if style == "standard" else each.centred for each in summaries]
        units = plots.units_of(study, style != "standard")
        # Histograms differ by a share, and everything else by a height.
        size = 1 if sort == "histogram" else units.size
        return {
            **paging,
            "kind": "features",
            "sort": sort,
            "sorts": list(sorts),
            "extent": (
                units.value(min((b.low.min() for b in bands), default=0.0)),
                units.value(max((b.high.max() for b in bands), default=1.0)),
            ),
            "plots": [
                plots.plot(study, kind, name, style, most, self.marked, size * scores[name]) for name in names
            ],
            "names": self.line_names(most),
            "highlighted": len(self.marked.members) if self.marked else 0,
        }

    def feature(self) -> Feature:
        study, kind, (name,) = self.study, self.kind, self.detail
        return {
            "kind": "feature",
            "plot": plots.plot(study, kind, name, self.params["style"], MOST_LINES, self.marked, None),
            "names": self.line_names(MOST_LINES),
            "clusterOfDrawn": study.clusters(kind, name).of_line[sample(study.count(kind), MOST_LINES)],
            "byLabel": plots.label_counts(study, name, self.classes, self.target.label),
            "actual": plots.actual_means(study, name),
            "clusters": plots.clusters(study, kind, name, MOST_LINES),
            "highlighted": len(self.marked.members) if self.marked else 0,
        }

    def pairs(self) -> Pairs:
        study, color = self.study, self.params["color"]
        asked = [
            (a, b)
            for a, b in self.params["pairs"]
            if not study.answers.pending([[study.axis(a), study.axis(b)]])
        ]
        known = {frozenset(pair): pair for pair in [*self.likely(), *asked]}.values()
        found = {pair: study.pair(*pair) for pair in known if self.named(*pair)}
        by_h = self.params["pair_sort"] == "h"
        order = sorted(found, key=lambda pair: -(found[pair].h if by_h else found[pair].deviation))
        largest = max((each.prediction.size for each in found.values()), default=1)
        shown, paging = page_of(order, self.params["page"], min(PER_PAGE, max(1, MOST_POINTS // largest)))
        values = [getattr(each, color) for each in found.values()]
        low, high = min(map(np.min, values), default=0.0), max(map(np.max, values), default=0.0)
        units = plots.units_of(study, color == "interaction")
        return {
            **paging,
            "kind": "pairs",
            "extent": (units.value(low), units.value(high)),
            "heatmaps": [plots.heatmap(study, pair, color) for pair in shown],
        }

    def pair(self) -> Pair:
        study, (first, second) = self.study, self.detail
        return {
            "kind": "pair",
            "heatmap": plots.heatmap(study, (first, second), self.params["color"]),
            "margins": [plots.plot(study, "models", name, "standard", 0, None, None) for name in self.detail],
        }

    def highlight(self, members: Any) -> None:
        self.memory.highlight(self.context, self.kind, np.flatnonzero(members))

    def require_ready(self) -> None:
        if not self.one_way or not len(self.context.scope) or self.study.answers.pending(self.wanted()):
            raise ValueError("The lines changed before Python saw that. Try it again.")


def compute(context: Context, _: Choices) -> Data:
    return Effects(context).data()


def predict(context: Context, _: NoArgs) -> Iterator[float]:
    """Make the predictions that the view waits for."""
    tab = Effects(context)
    answers, wanted = tab.study.answers, tab.wanted()
    total = max(1, answers.pending(wanted))
    for made in accumulate(count for axes in wanted for count in answers.predict(axes)):
        yield min(made / total, 1)


def brush(context: Context, box: Box) -> int:
    """Highlight every line, drawn or not, that passes through a box. Gives their number."""
    tab, feature = Effects(context), box["feature"]
    tab.require_ready()
    (x0, x1), (y0, y1) = (sorted(map(float, side)) for side in (box["x"], box["y"]))
    lines, centred = tab.study.lines(tab.kind, feature), tab.params["style"] != "standard"
    height = plots.units_of(tab.study, centred).height
    touched = touching(lines, tab.study.ruler(feature), (x0, x1), (height(y0), height(y1)), centred)
    tab.highlight(touched)
    return int(touched.sum())


def pick_cluster(context: Context, which: ClusterArgs) -> None:
    tab = Effects(context)
    tab.require_ready()
    tab.highlight(tab.study.clusters(tab.kind, which["feature"]).of_line == int(which["cluster"]))


def require(context: Context, what: RequireArgs) -> Requirement:
    """Add a monotonicity column for a feature, and filter on it unless that would hide every model."""
    tab, table = Effects(context), context.table
    label = None if tab.family.is_quantity else tab.family.classes[tab.target.label]
    column = context.rs.add_monotonicity(what["feature"], what["direction"], on=what["on"], label=label)
    meets = table.numbers(column) == 1
    shown, selected = (
        Meeting(meet=meets[each].sum(), of=len(each)) for each in (context.shown, context.selected)
    )
    if shown["meet"]:
        context.set(filters={**context.view.filters, column: (1, 1)})
    return {"column": column, "shown": shown, "selected": selected}


PANEL = Panel(
    name="effects",
    title="Effects",
    compute=compute,
    available=lambda table: table.family is not None and bool(table.family.features),
    defaults=DEFAULTS | OTHER_DEFAULTS,
    actions={
        "predict": predict,
        "brush": brush,
        "require": require,
        "cluster": pick_cluster,
        "clear": lambda context, _: Effects(context).highlight([]),
    },
    follows=(),
    row_params=("lines",),
)
