"""The dataclasses that a file may hold, by the names that they have in it.

These names and the classes' fields are the file's format. A class may move, and may gain a field that has a
default. Any other change needs a new format version, and a step that converts the older files.
"""

from var_widget.analysis import (
    catalog,
    columns,
    datasets,
    gaps,
    groups,
    metrics,
    payoff,
    profiles,
    reliance,
    votes,
)
from var_widget.analysis.effects.reports import Monotonicity
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.scores import Threshold
from var_widget.data.tables import MissingCodes
from var_widget.families.mixed import Run
from var_widget.fitting.report import Report
from var_widget.scorecards.cards import Cards
from var_widget.sources.recipe import SearchRecipe, TreeRecipe
from var_widget.trees.forest import Forest, Layer, Leaves

RECORDS: dict[str, type] = {
    "cut": Cut,
    "schema": Schema,
    "missing codes": MissingCodes,
    "rows": Rows,
    "threshold": Threshold,
    "forest": Forest,
    "layer": Layer,
    "leaves": Leaves,
    "cards": Cards,
    "run": Run,
    "report": Report,
    "search recipe": SearchRecipe,
    "tree recipe": TreeRecipe,
    "dataset": datasets.Dataset,
    "holdout": datasets.Holdout,
    "scorer": metrics.Scorer,
    "subset": metrics.Subset,
    "group": gaps.Group,
    "terms": groups.Terms,
    "column info": columns.ColumnInfo,
    "given column": columns.Given,
    "score column": catalog.Score,
    "trait column": catalog.Trait,
    "uses column": catalog.Uses,
    "reliance column": reliance.Reliance,
    "gap column": groups.Gap,
    "payoff": payoff.Payoff,
    "payoff column": payoff.TotalPayoff,
    "monotonicity column": Monotonicity,
    "prediction column": profiles.Prediction,
    "disagreement column": votes.Disagreement,
    "equivalents column": votes.Equivalents,
    "simplest column": votes.Simplest,
}
