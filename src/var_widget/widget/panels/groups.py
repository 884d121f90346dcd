"""The Groups tab: each group's rows, the spread of its rates over the models, and the gaps."""

import pandas as pd

from var_widget.analysis.catalog import Score
from var_widget.analysis.datasets import Dataset
from var_widget.analysis.groups import Gap, Survey, survey
from var_widget.analysis.metrics import Scorer
from var_widget.widget.panel import Context, Panel
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import for_scope
from var_widget.widget.panels.groups_messages import Choices, ColumnArgs, Data, Rate
from var_widget.widget.panels.suggestions import SET, data_argument, for_rows

MOST_VALUES = 12  # in a column that is offered as a grouping
MOST_OFFERED = 40
SUBSETS = ""  # stands in for a grouping's name, for the subsets of `add_subset`


def compute(context: Context, params: Choices) -> Data:
    table, dataset, about = context.table, context.dataset, choosing.about(context)
    rows, known = dataset.rows, _groupings(dataset)
    name = params["grouping"] if params["grouping"] in known else next(iter(known), None)
    few = context.cache.get(("few", dataset.name), lambda: _few_valued(rows.table))
    values = for_rows("values", rows, dataset.name) + data_argument(table, dataset)
    data: Data = {
        "about": about,
        "groupings": list(known),
        "grouping": name,
        "offered": [each for each in few if each not in known][:MOST_OFFERED],
        "positive": None
        if table.positive is None
        else str(choosing.family_of(context).classes[table.positive]),
        "groups": [],
        "gaps": [],
        "modelNames": {},
        "code": f'{SET}.add_groups("sex", {values})',
        "card": choosing.card(context, params["model"]),
    }
    if name is None or not about["count"]:
        return data
    some, scorers = choosing.scope(context), known[name]
    found: Survey = for_scope(context, scorers, lambda: survey(scorers, some))
    data["groups"] = [
        {
            "label": subset.removeprefix(f"{name}=") if name else subset,
            "rows": len(scorer),
            "baseRate": None
            if table.positive is None
            else rows.weight_of(scorer.included & (rows.y == table.positive)) / scorer.total,
            "rates": {
                rate: Rate(spread=spread, column=Score(rate, scorer).info.name)
                for rate, spread in rates.items()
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
                "column": Gap(gap, scorers, prefixed=dataset.name != table.split).info.name,
                "spread": spread,
                "best": str(some.index_at(spread.best)),
            }
            for gap, spread in found.gaps.items()
        ]
    return data | {"modelNames": choosing.model_names(table, (gap["best"] for gap in data["gaps"]))}


def _groupings(dataset: Dataset) -> dict[str, tuple[Scorer, ...]]:
    found = sorted(dataset.groupings.items(), key=lambda each: each[0] is None)
    return {name or SUBSETS: groups for name, groups in found}


def _few_valued(X: pd.DataFrame) -> list[str]:
    # The head rules out most columns cheaply. Text comes first, as the likeliest to name groups.
    few = [name for name in X if X[name].head(200).astype(str).nunique() <= MOST_VALUES]
    few = [name for name in few if 2 <= X[name].astype(str).nunique(dropna=False) <= MOST_VALUES]
    return [str(name) for name in sorted(few, key=lambda name: X[name].dtype.kind in "iuf")]


def add(context: Context, args: ColumnArgs) -> None:
    """The column groups every dataset that has it, unless the main rows lack it."""
    column = args["column"]
    context.rs.add_groups(column, data=None if column in context.table.rows.table else context.dataset.name)
    context.open("groups", grouping=column)


def trade_off(context: Context, args: ColumnArgs) -> None:
    """A gap against accuracy on the same rows, with the Pareto front."""
    context.set(x=args["column"], y=Score("acc", context.dataset.whole).info.name, show_pareto=True)


PANEL = Panel(
    "groups",
    "Groups",
    compute,
    available=choosing.has_rows,
    defaults=Choices(data=None, grouping=None, model=None),
    actions=choosing.ACTIONS | {"add": add, "trade_off": trade_off},
    follows=(),
)
