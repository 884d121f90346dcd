"""The Compare tab: two models side by side."""

from typing import cast

import numpy as np

from var_widget import estimates
from var_widget.analysis.compare import Comparison
from var_widget.analysis.metrics import row_noun
from var_widget.analysis.votes import differences
from var_widget.arrays import Positions
from var_widget.core.subset import ModelSubset
from var_widget.model_table import ModelTable
from var_widget.names import one_of
from var_widget.references import References
from var_widget.widget.panel import Context, NeedsArgument, Panel
from var_widget.widget.panels.compare_messages import Choices, Data, Key, NewColumn, WhichSide
from var_widget.widget.panels.compare_view import DEFAULTS, calls, chosen_class, view
from var_widget.widget.panels.models_details import export
from var_widget.widget.panels.suggestions import SET, opened_with


def compute(context: Context, params: Choices) -> Data:
    table = context.table
    if not table.splits:
        raise NeedsArgument("Comparing models needs rows.", opened_with(table, "test"))
    comparison = _comparison(context, params)
    pair, names = comparison.pair, list(dict.fromkeys([table.split, *table.splits]))
    choices: list[tuple[str, str | None]] = [(data, None) for data in names]
    choices += [(data, subset) for data in names for subset in table.dataset(data).subsets]
    return {
        "view": view(comparison, params),
        "calls": calls(comparison, SET),
        "selected": len(context.selected),
        "shown": context.scene.shown_count,
        "tooFewRows": table.dataset().whole.effective_rows < estimates.HANDFUL,
        "choices": [
            {"data": data, "subset": subset, "label": _rows_label(data, subset)} for data, subset in choices
        ],
        "chosen": choices.index((pair.scorer.data, pair.subset)),
        "references": References(table).names,
        "canApply": table.takes_threshold and chosen_class(comparison, params) == table.positive_label,
    }


def _rows_label(data: str, subset: str | None) -> str:
    noun = row_noun(data)
    return f"{noun[0].upper()}{noun[1:]}s" + (f": {subset}" if subset else "")


def apply_threshold(context: Context, args: WhichSide) -> None:
    """Give the whole set the most profitable threshold of model "a" or "b"."""
    params = cast(Choices, context.params)
    comparison = _comparison(context, params)
    best = comparison.best_threshold(params["payoff"], label=context.table.positive_label)
    threshold = float(best["threshold"][one_of("side", args.get("side"), best.index)])
    if threshold > 1:
        raise ValueError("This model earns most by flagging no row, which takes no threshold.")
    context.set(threshold=threshold)
    # Otherwise the tab would move on to the pair that is most accurate at the new threshold.
    context.open("compare", a=comparison.a, b=comparison.b)


def add_payoff(context: Context, args: NewColumn) -> str:
    params, name = cast(Choices, context.params), str(args.get("name", "")).strip()
    label = chosen_class(_comparison(context, params), params)
    context.rs.add_payoff(params["payoff"], name, data=params["data"], subset=params["subset"], label=label)
    context.set(color=name)
    return name


def _comparison(context: Context, params: Choices) -> Comparison:
    """Kept while only the bins, the class, the payoff or the time change."""
    table, a, b = context.table, params["a"], params["b"]
    if a is None:
        a = _best(context, unlike=b)
    if b is None:
        b = _best(context, unlike=a)
    # What the names stand for is kept too, since rows and references can be replaced under their names.
    sides = [References(table).entrant(each).key for each in (a, b)]
    rows = table.dataset(params["data"]).part(params["subset"])
    key = sides, rows, table.threshold, table.registry.references
    kept = context.memory.get("kept")
    if kept is None or kept[0] != key:
        made = context.rs.compare(a, b, data=params["data"], subset=params["subset"])
        kept = context.memory["kept"] = (key, made)
    return kept[1]


def _best(context: Context, unlike: Key | None) -> int:
    """The best model in scope; beside another, the best that predicts otherwise."""
    table = context.table
    other = None if unlike is None or isinstance(unlike, str) else table.check_index(unlike)
    for positions in (context.scope, context.shown):
        if len(positions) > 1 or (len(positions) == 1 and table.indices(positions)[0] != other):
            return _best_of(table, positions, other)
    return _best_of(table, np.arange(len(table)), other)


def _best_of(table: ModelTable, positions: Positions, other: int | None) -> int:
    some, rows = ModelSubset.of(table.require_family("Compare"), positions), table.rows
    if other is not None:
        differing = positions[some.pick(differences(some.family, rows, other)) > 0]
        others = differing if len(differing) else positions[table.indices(positions) != other]
        return _best_of(table, others, None) if len(others) else other
    main = estimates.main_score(table)
    if main is not None and (best := estimates.best(table, main, positions)) is not None:
        return best
    # With no test rows, or only a handful, there is nothing to expect of new ones.
    return some.index_at(int(some.pick(table.dataset().whole.wrong(some.family)).argmin()))


PANEL = Panel(
    "compare",
    "Compare",
    compute,
    available=lambda table: table.family is not None,
    defaults={"a": None, "b": None, "data": None, "subset": None, **DEFAULTS},
    actions={"add_payoff": add_payoff, "apply_threshold": apply_threshold, "export": export},
    follows=(),
)
