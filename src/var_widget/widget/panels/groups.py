"""The Groups tab: each group's rows, the spread of its rates over the models, and the gaps."""

from typing import Any

import numpy as np

from var_widget.analysis.groups import Survey, survey
from var_widget.rashomon import RashomonSet
from var_widget.widget.panel import Context, Panel, Params
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import for_scope
from var_widget.widget.panels.suggestions import SET, for_rows

MOST_VALUES = 12  # in a column that is offered as a grouping
MOST_OFFERED = 40
SUBSETS = ""  # stands in for a grouping's name, for the subsets of `add_subset`


def compute(context: Context, params: Params) -> dict[str, Any]:
    rs, about, known = context.rs, choosing.about(context), _groupings(context.rs)
    name = params["grouping"] if params["grouping"] in known else next(iter(known), None)
    data: dict[str, Any] = {
        "about": about,
        "groupings": list(known),
        "grouping": name,
        "offered": [each for each in _few_valued(context) if each not in known][:MOST_OFFERED],
        "positive": None if rs.positive is None else str(choosing.family_of(context).classes[rs.positive]),
        "groups": [],
        "gaps": [],
        "modelNames": {},
        "code": f'{SET}.add_groups("sex", {for_rows("values", rs.rows, rs.split)})',
        "card": choosing.card(context, params["model"]),
    }
    if name is None or not about["count"]:
        return data
    some, scorers = choosing.scope(context), [rs.scorer(rs.subsets[subset]) for subset in known[name]]
    # Adding a grouping again replaces its masks, which the scorers in the cache keep from being reused.
    key = tuple(id(scorer.mask) for scorer in scorers)
    found: Survey = for_scope(context, key, lambda: (survey(scorers, some), scorers))[0]
    columns = set(rs.columns)
    data["groups"] = [
        {
            "label": subset.removeprefix(f"{name}=") if name else subset,
            "rows": len(scorer),
            "baseRate": None
            if rs.positive is None
            else np.mean(rs.rows.y[rs.subsets[subset]] == rs.positive),
            "rates": {
                rate: {"spread": spread, "column": column if column in columns else None}
                for rate, spread in rates.items()
                for column in [f"{rs.split}_{rate}[{subset}]"]
            },
        }
        for subset, scorer, rates in zip(known[name], scorers, found.rates, strict=True)
    ]
    if name != SUBSETS:
        data["gaps"] = [
            {"name": gap, "column": f"{name}_{gap}", "spread": spread, "best": str(some.rank(spread.best))}
            for gap, spread in found.gaps.items()
        ]
    return data | {"modelNames": choosing.model_names(rs, (gap["best"] for gap in data["gaps"]))}


def _groupings(rs: RashomonSet) -> dict[str, list[str]]:
    own = [name for name in rs.subsets if rs.info(f"{rs.split}_acc[{name}]").group == "Subsets"]
    return rs.groups | ({SUBSETS: own} if own else {})


def _few_valued(context: Context) -> list[str]:
    if "few" not in context.memory:
        table = context.rs.rows.table
        # The head rules out most columns cheaply. Text comes first, as the likeliest to name groups.
        few = [name for name in table if table[name].head(200).astype(str).nunique() <= MOST_VALUES]
        few = [name for name in few if 2 <= table[name].astype(str).nunique(dropna=False) <= MOST_VALUES]
        context.memory["few"] = sorted(few, key=lambda name: table[name].dtype.kind in "iuf")
    return context.memory["few"]


def add(context: Context, args: Params) -> None:
    context.rs.add_groups(args["column"])
    context.open("groups", grouping=args["column"])


def trade_off(context: Context, args: Params) -> None:
    """A gap against accuracy, with the Pareto front."""
    accuracy = "train_acc" if context.rs.test is None else "test_acc_all"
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
