"""Where the models came from: the data, the target and the split; the search and its settings."""

import numpy as np

from var_widget.data.rows import Rows
from var_widget.data.tables import as_text
from var_widget.fitting.report import is_routine
from var_widget.names import counted, listing
from var_widget.report.choice import FEWEST_ROWS, NO_VALUE, Choice, number, span
from var_widget.report.markup import Section, aside, grid, heading, paragraph
from var_widget.sources.recipe import TreeRecipe
from var_widget.titles import outcome

MOST_NAMED = 40
USES = {
    "train": ("Training", "To fit the models"),
    "test": ("Test", "To compare the models and choose one"),
}
SETTINGS = {
    "task": "Kind of target",
    "models": "Kinds of model",
    "threshold": "Decision threshold at the search",
    "max_tests": "Size of a scorecard",
    "loss": "Measure of a tree's error",
    "depth_budget": "Depth of a tree, plus one",
    "regularization": "Price of a leaf",
    "min_leaf_rows": "Fewest rows in a leaf",
    "engine": "Search program",
    "rashomon_bound": "Highest objective",
    "rashomon_bound_adder": "Margin over the best tree",
    "rashomon_bound_multiplier": "Relative margin over the best tree",
    "missing": "Missing values",
    "class_weight": "Weights of the labels",
    "monotone": "Required directions",
    "seed": "Random seed",
}


def subject(choice: Choice) -> str:
    if choice.table.family is None:
        return f"a choice among {choice.table.summary}"
    return f"predicting {outcome(choice.table)}"


def data(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    table, family = choice.table, choice.family
    target = f"The target, “{table.target}”," if table.target else "The target"
    if family.is_quantity:
        about, columns = f"{target} is a quantity.", ["Mean of the target"]
    else:
        about = f"{target} has the labels {listing(family.classes.tolist(), MOST_NAMED, as_text)}."
        columns = [] if table.positive is None else [f"Share with {outcome(choice.table)}"]

    def summed_up(rows: Rows) -> list[str]:
        values = rows.y == table.positive if rows.target is None else rows.target
        mean = number("mae" if family.is_quantity else "acc", np.average(values, weights=rows.weight))
        return [mean if len(rows) >= FEWEST_ROWS else NO_VALUE] * len(columns)

    lines = [
        [*USES.get(name, (name, "Added later, to score the models")), f"{len(rows):,}", *summed_up(rows)]
        for name, rows in table.splits.items()
    ]
    if (held := table.registry.holdout) is not None:
        lines.append(["Holdout", "Sealed, to check the choice", f"{len(held.rows):,}"])
        lines[-1] += ["not read"] * len(columns)
    weighted = any(rows.weight is not None for rows in table.splits.values())
    unread = [name for name in map(str, table.rows.table) if name not in family.feature_of(table.rows)]
    if table.report is not None:
        unread = [str(name) for name, tests in table.report.features["tests"].items() if not tests]
    return Section(
        [
            paragraph(
                about,
                _split(choice),
                "The rows have weights, and every share and score here is weighted." * weighted,
                "This report lists no rows of the data, but where a part of the model rests on very few",
                "rows, its numbers can reveal them.",
            ),
            grid(["Rows", "Use", "Count", *columns], lines, 2),
            paragraph(
                f"The models could draw on {counted(len(family.features), 'feature')}:",
                f"{listing(family.features, MOST_NAMED, str)}.",
                f"No model reads {listing(unread, MOST_NAMED, str)}." if unread else "",
            ),
        ]
    )


def _split(choice: Choice) -> str:
    report = choice.table.report
    if choice.table.test is None:
        return "No rows were kept apart for testing."
    if report is None or (report.call and "test" in report.call):
        return "The author supplied the split into training and test rows."
    return "" if report.call is None else "The rows were split at random."


def search(choice: Choice) -> Section:
    table = choice.table
    held = f"The author kept the {table.summary} models." if len(table) < table.total else ""
    if table.report is None:
        blocks = [
            paragraph(
                f"The author supplied {counted(table.total, 'model')}, found by a search of their own.",
                held,
                "Its settings, and what it counted as equally good, are not known to this report.",
                _spread(choice),
            )
        ]
        return Section(blocks, cautions=list(table.notes))
    recipe = table.recipe
    settings = [
        [f"{SETTINGS[name]} ({name})" if name in SETTINGS else name, _setting(value), why]
        for name, value, why in table.report.settings.itertuples()
    ]
    return Section(
        [
            paragraph(
                "Many different models usually fit the same data about equally well.",
                f"The search found {counted(table.total, 'such model')}, so that one could be chosen on",
                "other grounds too. Each is built from tests: yes-or-no conditions on one feature.",
                held,
            ),
            paragraph(table.report.summary),
            heading("What “equally good” meant"),
            paragraph(
                _bound(recipe.trees) if recipe and recipe.trees else "",
                "The scorecards are among the best fits to the training rows for their number of conditions."
                * bool(recipe and recipe.max_tests),
                *filter(is_routine, table.notes),
                _spread(choice),
            ),
            heading("Settings"),
            grid(["Setting", "Value", "Why"], settings, 3),
            aside("“Given” is the author's own setting, and “Chosen” is the program's, from the data."),
        ],
        cautions=[note for note in table.notes if not is_routine(note)],
    )


def _setting(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _bound(trees: TreeRecipe) -> str:
    error = "error rate" if trees.loss == "error" else "squared error, as a share of the target's variance,"
    limit = {
        "rashomon_bound": f"at most {trees.bound_value:g}",
        "rashomon_bound_adder": f"within {trees.bound_value:g} of the best tree's",
        "rashomon_bound_multiplier": f"within {100 * trees.bound_value:g}% of the best tree's",
    }[trees.bound_name]
    return (
        f"A tree's objective is its {error} on the training rows, plus {trees.regularization:g} for each "
        f"leaf. A tree counted as equally good if its objective was {limit}."
    )


def _spread(choice: Choice) -> str:
    if choice.main is None:
        return ""
    values = choice.table.numbers(choice.main)
    ends = span(choice.metric(choice.main), np.nanmin(values), np.nanmax(values))
    return f"On the test rows, the models' {choice.noun(choice.main)} runs from {ends}."
