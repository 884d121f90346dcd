"""A comparison as the browser reads it."""

import json
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.compare import Comparison
from var_widget.analysis.compare.comparison import BINS
from var_widget.analysis.compare.rules import differing_nodes
from var_widget.analysis.compare.timeline import time_columns
from var_widget.analysis.metrics import Confusion
from var_widget.analysis.payoff import Payoff
from var_widget.arrays import BoolArray
from var_widget.data.tables import as_text, plain
from var_widget.names import counted
from var_widget.scorecards.describe import scorecard_data
from var_widget.trees.describe import tree_data
from var_widget.trees.graph import LEAF
from var_widget.widget.panels.compare_messages import (
    AnyView,
    Calls,
    Drawing,
    LabelSide,
    LabelView,
    PairedGap,
    Payoffs,
    Periods,
    QuantitySide,
    QuantityView,
    Side,
    Timeline,
    View,
    ViewChoices,
)
from var_widget.widget.panels.suggestions import for_rows

DEFAULTS = ViewChoices(klass=None, bins=BINS, payoff=Payoffs(tp=1, fp=-1, fn=0, tn=0), time=None)
THRESHOLDS = np.arange(101) / 100
CELLS = 250  # along an axis: about one for every other pixel
MOST_RULES = 50
MOST_PERIODS = 400


def chosen_class(comparison: Comparison, params: ViewChoices) -> Any:
    klass, classes = params["klass"], comparison.pair.classes
    if klass is None:
        return comparison.label
    if not isinstance(klass, int) or not 0 <= klass < len(classes):
        raise ValueError(f"There is no class number {klass!r}.")
    return plain(classes[klass])


def calls(comparison: Comparison, owner: str) -> Calls:
    """The Python that gives this comparison from the set named `owner`, as it is and with times."""
    scorer, subset = comparison.pair.scorer, comparison.pair.subset
    keywords = f", data={json.dumps(scorer.data)}" * (scorer.data != "test")
    if scorer.mask is not None:
        keywords += ", subset=mask" if subset is None else f", subset={subset!r}"
    start = f"{owner}.compare({comparison.a!r}, {comparison.b!r}{keywords}"
    # The set has an attribute only for its training and its test rows.
    times = (
        for_rows("times", scorer.rows, scorer.data, owner) if scorer.data in ("train", "test") else "times"
    )
    return {
        "plain": f"{start})",
        "timed": f"{start}, time={times})",
    }


def view(comparison: Comparison, params: ViewChoices) -> View:
    pair, label, gap = comparison.pair, chosen_class(comparison, params), comparison.gap
    lift, blend = comparison.lift(params["bins"], label=label), comparison.blend()
    sides = {
        key: Side(index=side.key, name=side.name, lift=_columns(lift.xs(key)), **_drawing(comparison, key))
        for key, side in pair.sides.items()
    }
    common: AnyView = {
        "rows": len(pair.y),
        "notes": comparison.notes,
        "about": pair.description,
        "training": pair.scorer.data == "train",
        "metrics": _records(comparison.metrics.reset_index()),
        "gap": PairedGap(only_a=gap.only_a, only_b=gap.only_b, verdict=comparison.verdict),
        "verdicts": _records(comparison.differences.drop(columns=["a", "b"]).reset_index()),
        "dual": _columns(comparison.dual_lift(params["bins"], label=label)),
        "time": _time(comparison, params["time"], label),
        "blend": _columns(blend.set_axis(["fit"], axis=1).reset_index()),
    }
    if pair.is_quantity:
        residuals = comparison.residuals(params["bins"])
        a, b = (QuantitySide(**sides[key], residuals=_columns(residuals.xs(key))) for key in "ab")
        return QuantityView(**common, task="regression", models=(a, b), rules=_rules(comparison))
    return LabelView(
        **common,
        task="classification",
        models=_with_decisions(comparison, sides, label, params["payoff"]),
        rules=_rules(comparison),
        classes=[as_text(each) for each in pair.classes],
        klass=pair.classes.tolist().index(label),
    )


def _with_decisions(
    comparison: Comparison, sides: dict[str, Side], label: Any, payoff: Payoffs
) -> tuple[LabelSide, LabelSide]:
    roc, profit = comparison.roc(label=label), comparison.profit(payoff, label=label)
    best, statistics = (
        comparison.best_threshold(payoff, label=label),
        comparison.at_threshold(THRESHOLDS, label=label),
    )

    def side(key: str) -> LabelSide:
        curve = pd.concat([roc.xs(key), profit.xs(key)["profit"]], axis=1)
        return {
            **sides[key],
            "curve": _columns(curve[_visible(curve)]),
            "auc": comparison.auc(label=label)[key],
            "thresholds": _columns(_with_profit(statistics.xs(key), Payoff.read(payoff))),
            "best": _columns(best.xs(key)),
        }

    return side("a"), side("b")


def _columns(table: Any) -> Any:
    return dict(table.items())


def _records(table: pd.DataFrame) -> Any:
    return table.to_dict("records")


def _with_profit(counts: Any, payoff: Payoff) -> pd.DataFrame:
    tp, fp, fn, tn = (counts[name].to_numpy() for name in ("tp", "fp", "fn", "tn"))
    return counts.assign(profit=payoff.total(Confusion(tp, fp, tp[0] + fn[0], fp[0] + tn[0])))


def _visible(curve: pd.DataFrame) -> BoolArray:
    """The points on either side of each move to another cell of the picture, and the most profitable."""
    cells = np.floor(np.nan_to_num(curve[["threshold", "fpr", "tpr"]].to_numpy(), posinf=2) * CELLS)
    moves = (cells[1:] != cells[:-1]).any(axis=1)
    keep = np.append(True, moves) | np.append(moves, True)
    keep[curve["profit"].argmax()] = True
    return keep


def _drawing(comparison: Comparison, key: str) -> Drawing:
    pair = comparison.pair
    view, other = (pair.a.view, pair.b.view) if key == "a" else (pair.b.view, pair.a.view)
    if card := view.scorecard:
        marked_lines = card.lines_unlike(other.scorecard) if other.scorecard else []
        kind = f"Scorecard of {counted(len(card.line_points), 'condition')}"
        return {"tree": None, "scorecard": scorecard_data(card), "marked": marked_lines, "kind": kind}
    if (model := view.tree) is None:
        return {"tree": None, "scorecard": None, "marked": [], "kind": view.kind}
    # Nearly every leaf of a quantity differs a little, so outlining those would say nothing.
    drawn, leaves = tree_data(model), model.route(pair.rows)[pair.disagree & (not pair.is_quantity)]
    marked = differing_nodes(model, other.tree or model, leaves)
    # A folded subtree is marked for what it hides.
    for node in np.flatnonzero(model.cut != LEAF)[::-1]:
        if model.yes[node] not in drawn["nodes"]:
            marked[node] |= marked[model.yes[node]] | marked[model.no[node]]
    kind = f"Tree of {counted(model.n_leaves, 'leaf', 'leaves')}"
    outlined = [node for node in drawn["nodes"] if marked[node]]
    return {"tree": drawn, "scorecard": None, "marked": outlined, "kind": kind}


def _rules(comparison: Comparison) -> Any:
    found = comparison.found_rules
    table = found.table.head(MOST_RULES).reset_index()
    table = table.assign(
        **{
            name: ["none" if pd.isna(each) else as_text(each) for each in table[name]]
            for name in ("a_says", "b_says")
            if not comparison.pair.is_quantity
        }
    )
    return {
        "shown": _records(
            table.assign(leaves=None if found.leaves is None else found.leaves[:MOST_RULES].tolist())
        ),
        "count": len(found.table),
        "disagree": int(comparison.pair.disagree.sum()),
        "share": comparison.pair.rows.share(comparison.pair.disagree),
        "exact": found.leaves is not None,
    }


def _time(comparison: Comparison, column: str | None, label: Any) -> Timeline:
    rows, given = comparison.pair.scorer.rows, comparison.times is not None
    dates, others = rows.derived(time_columns, lambda: time_columns(rows.table))
    if column not in dates + others:
        column = None if given else next(iter(dates), None)
    shown = Timeline(columns=dates + others, column=column, given=given, series=None, error=None)
    if column is None and not given:
        return shown
    try:
        table = comparison.over_time(column, label=label)
    except ValueError as error:
        return shown | {"error": str(error)}
    dated = table[table.index.notna()]
    if len(dated) > MOST_PERIODS:
        return shown | {"error": f"{len(dated):,} periods are too many to draw. Choose another column."}
    undated = table["rows"].sum() - dated["rows"].sum()
    dated = dated.set_axis([*dated.columns[:-2], "a_fit", "b_fit"], axis=1)
    series: Periods = _columns(dated) | _axis(dated.index) | {"undated": undated}
    return shown | {"series": series}


def _axis(index: Any) -> dict[str, Any]:
    """Each period's place and name. Places keep the gaps between periods."""
    if isinstance(index, pd.PeriodIndex):
        return {"x": index.astype("int64"), "names": [str(each).split("/")[0] for each in index]}
    if isinstance(index, pd.IntervalIndex):
        ends = [dict.fromkeys(f"{end:.10g}" for end in (each.left, each.right)) for each in index]
        return {"x": index.mid, "names": [" – ".join(each) for each in ends]}
    return {"x": index.codes, "names": [as_text(each) for each in index]}
