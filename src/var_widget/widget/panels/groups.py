"""The Groups tab: each group's rates and the gaps between groups, over the models or for one of them."""

import pandas as pd

from var_widget import estimates
from var_widget.analysis.datasets import Dataset
from var_widget.analysis.groups import Terms
from var_widget.analysis.metrics import Scorer
from var_widget.fairness import terms
from var_widget.fairness.alternatives import TOLERANCE
from var_widget.widget.panel import Context, Panel
from var_widget.widget.panels import choosing
from var_widget.widget.panels.groups_messages import BestArgs, Choices, ColumnArgs, Data, TermsArgs
from var_widget.widget.panels.groups_view import comparing, main_score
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
    shown = None if name is None or not about["count"] else comparing(context, params, known[name])
    alternative = shown["found"]["model"] if shown and shown["found"] else None
    return {
        "about": about,
        "groupings": list(known),
        "grouping": name,
        "offered": [each for each in few if each not in known][:MOST_OFFERED],
        "comparing": shown,
        "modelNames": choosing.model_names(table, [alternative]),
        "code": f'{SET}.add_groups("sex", {values})',
        "card": choosing.card(context, params["model"]),
    }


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


def set_terms(context: Context, args: TermsArgs) -> None:
    """They belong to the set, so its columns and the plot follow."""
    given = Terms.read(args["minSize"], args["referenceGroup"])
    terms.set_terms(context.table, args["grouping"], context.dataset, given)


def show_best(context: Context, args: BestArgs) -> None:
    """Expected values take a while for millions of models, so they wait for this click."""
    column = args["column"] or estimates.main_score(context.table) or main_score(context).info.name
    index = estimates.recommend(context.table, column, context.table.indices(context.scope))
    context.open("groups", model=str(index), reference=None)


def trade_off(context: Context, args: ColumnArgs) -> None:
    """A gap against accuracy, or R², on the same rows, with the Pareto front."""
    context.set(x=args["column"], y=main_score(context).info.name, show_pareto=True)


PANEL = Panel(
    "groups",
    "Groups",
    compute,
    available=choosing.has_rows,
    defaults=Choices(
        data=None,
        grouping=None,
        label=None,
        model=None,
        reference=None,
        searching=False,
        gap=None,
        tolerance=TOLERANCE,
    ),
    actions=choosing.ACTIONS
    | {"add": add, "set_terms": set_terms, "show_best": show_best, "trade_off": trade_off},
    follows=(),
)
