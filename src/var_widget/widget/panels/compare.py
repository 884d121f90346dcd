"""The Compare tab: two models side by side."""

from typing import Any

import numpy as np

from var_widget.analysis.compare import Comparison
from var_widget.analysis.votes import differences
from var_widget.arrays import Positions
from var_widget.rashomon import RashomonSet
from var_widget.widget.panel import Context, NeedsArgument, Panel, Params
from var_widget.widget.panels.compare_view import DEFAULTS, calls, chosen_class, view
from var_widget.widget.panels.models_details import export
from var_widget.widget.panels.suggestions import SET, opened_with

SPLITS = {"test": "Test rows", "train": "Training rows"}


def compute(context: Context, params: Params) -> dict[str, Any]:
    rs = context.rs
    if not rs.splits:
        raise NeedsArgument("Comparing models needs rows.", opened_with(rs, "test"))
    comparison = _comparison(context, params)
    part = comparison.pair.part
    choices: list[tuple[str, str | None]] = [(data, None) for data in SPLITS if data in rs.splits]
    choices += [(rs.split, name) for name in rs.subsets]
    return {
        "view": view(comparison, params),
        "calls": calls(comparison, SET),
        "selected": len(context.selected),
        "shown": context.scene.shown_count,
        "choices": [
            {"data": data, "subset": subset, "label": SPLITS[data] + (f": {subset}" if subset else "")}
            for data, subset in choices
        ],
        "chosen": choices.index((part.data, part.subset)),
    }


def add_payoff(context: Context, args: Params) -> str:
    params, name = context.params, str(args.get("name", "")).strip()
    label = chosen_class(_comparison(context, params), params)
    context.rs.add_payoff(params["payoff"], name, data=params["data"], subset=params["subset"], label=label)
    context.set(color=name)
    return name


def _comparison(context: Context, params: Params) -> Comparison:
    """Kept while only the bins, the class, the payoff or the time change."""
    rs, a, b = context.rs, params["a"], params["b"]
    if a is None:
        a = _best(context, unlike=b)
    if b is None:
        b = _best(context, unlike=a)
    # The mask itself is kept too, since a subset can be replaced under its name.
    key, mask = (rs.rank(a), rs.rank(b), params["data"], params["subset"]), rs.subsets.get(params["subset"])
    kept = context.memory.get("kept")
    if kept is None or kept[0] != key or kept[1] is not mask:
        made = rs.compare(a, b, data=params["data"], subset=params["subset"])
        kept = context.memory["kept"] = (key, mask, made)
    return kept[2]


def _best(context: Context, unlike: int | None) -> int:
    """The most accurate model in scope; beside another, the most accurate that predicts otherwise."""
    rs = context.rs
    other = None if unlike is None else rs.rank(unlike)
    for positions in (context.scope, context.shown):
        if len(positions) > 1 or (len(positions) == 1 and rs.indices(positions)[0] != other):
            return _best_of(rs, positions, other)
    return _best_of(rs, np.arange(len(rs)), other)


def _best_of(rs: RashomonSet, positions: Positions, other: int | None) -> int:
    family = rs.require_family("Compare")
    if len(positions) * 16 < len(rs):  # then it is quicker to score only these
        family = family.take(positions)
    among = slice(None) if len(positions) == len(family) else positions
    merit = rs.scorer().right(family)[among].astype(np.int32) + 1
    if other is not None:
        np.add(merit, len(rs.rows) + 1, out=merit, where=differences(family, rs.rows, other)[among] > 0)
        merit[rs.indices(positions) == other] = 0
    return int(rs.indices(positions[[merit.argmax()]])[0])


PANEL = Panel(
    "compare",
    "Compare",
    compute,
    available=lambda rs: rs.family is not None,
    defaults={"a": None, "b": None, "data": None, "subset": None, **DEFAULTS},
    actions={"add_payoff": add_payoff, "export": export},
    follows=(),
)
