"""The Groups tab: each group's rows, the spread of its rates over the models, and the gaps."""

from typing import Any

from var_widget.analysis.groups import Survey, survey
from var_widget.analysis.metrics import Scorer
from var_widget.model_table import ModelTable
from var_widget.widget.panel import Context, Panel, Params
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import for_scope
from var_widget.widget.panels.suggestions import SET, for_rows

MOST_VALUES = 12  # in a column that is offered as a grouping
MOST_OFFERED = 40
SUBSETS = ""  # stands in for a grouping's name, for the subsets of `add_subset`


def compute(context: Context, params: Params) -> dict[str, Any]:
    table, about, known = context.table, choosing.about(context), _groupings(context.table)
    name = params["grouping"] if params["grouping"] in known else next(iter(known), None)
    data: dict[str, Any] = {
        "about": about,
        "groupings": list(known),
        "grouping": name,
        "offered": [each for each in _few_valued(context) if each not in known][:MOST_OFFERED],
        "positive": None
        if table.positive is None
        else str(choosing.family_of(context).classes[table.positive]),
        "groups": [],
        "gaps": [],
        "modelNames": {},
        "code": f'{SET}.add_groups("sex", {for_rows("values", table.rows, table.split)})',
        "card": choosing.card(context, params["model"]),
    }
    if name is None or not about["count"]:
        return data
    some, scorers = choosing.scope(context), known[name]
    found: Survey = for_scope(context, scorers, lambda: survey(scorers, some))
    columns = set(table.columns)
    data["groups"] = [
        {
            "label": subset.removeprefix(f"{name}=") if name else subset,
            "rows": len(scorer),
            "baseRate": None
            if table.positive is None
            else table.rows.weight_of(scorer.included & (table.rows.y == table.positive)) / scorer.total,
            "rates": {
                rate: {"spread": spread, "column": column if column in columns else None}
                for rate, spread in rates.items()
                for column in [f"{table.split}_{rate}[{subset}]"]
            },
        }
        for subset, scorer, rates in zip(
            (each.subset.name for each in scorers if each.subset), scorers, found.rates, strict=True
        )
    ]
    if name != SUBSETS:
        data["gaps"] = [
            {
                "name": gap,
                "column": f"{name}_{gap}",
                "spread": spread,
                "best": str(some.index_at(spread.best)),
            }
            for gap, spread in found.gaps.items()
        ]
    return data | {"modelNames": choosing.model_names(table, (gap["best"] for gap in data["gaps"]))}


def _groupings(table: ModelTable) -> dict[str, tuple[Scorer, ...]]:
    found = sorted(table.dataset().groupings.items(), key=lambda each: each[0] is None)
    return {name or SUBSETS: groups for name, groups in found}


def _few_valued(context: Context) -> list[str]:
    if "few" not in context.memory:
        X = context.table.rows.table
        # The head rules out most columns cheaply. Text comes first, as the likeliest to name groups.
        few = [name for name in X if X[name].head(200).astype(str).nunique() <= MOST_VALUES]
        few = [name for name in few if 2 <= X[name].astype(str).nunique(dropna=False) <= MOST_VALUES]
        context.memory["few"] = sorted(few, key=lambda name: X[name].dtype.kind in "iuf")
    return context.memory["few"]


def add(context: Context, args: Params) -> None:
    context.rs.add_groups(args["column"])
    context.open("groups", grouping=args["column"])


def trade_off(context: Context, args: Params) -> None:
    """A gap against accuracy, with the Pareto front."""
    accuracy = "train_acc" if context.table.test is None else "test_acc_all"
    context.set(x=args["column"], y=accuracy, show_pareto=True)


PANEL = Panel(
    "groups",
    "Groups",
    compute,
    available=choosing.has_rows,
    defaults={"grouping": None, "model": None},
    actions=choosing.ACTIONS | {"add": add, "trade_off": trade_off},
    follows=(),
)
