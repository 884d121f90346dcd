"""The chosen model in full, and the author's note on it."""

import numpy as np

from var_widget.core.family import ModelView
from var_widget.names import counted
from var_widget.report.choice import FEWEST_ROWS, NO_VALUE, Choice
from var_widget.report.markup import Html, Section, bullets, element, grid, heading, paragraph
from var_widget.scorecards.describe import scorecard_data
from var_widget.scorecards.scorecard import Scorecard
from var_widget.titles import outcome
from var_widget.trees.describe import rules

TOTALS_A_LINE = 12


def kind_of(view: ModelView) -> str:
    """Such as "tree of 8 leaves"."""
    if view.tree:
        return f"tree of {counted(view.tree.n_leaves, 'leaf', 'leaves')}"
    if view.scorecard:
        return f"scorecard of {counted(len(view.scorecard.points), 'condition')}"
    return view.kind


def headline(choice: Choice) -> str:
    table = choice.table
    kind = "" if table.family is None else f": a {kind_of(table.describe(choice.index))}"
    return f"The choice is {choice.name(choice.index)}, out of {table.summary}{kind}."


def chosen_model(choice: Choice) -> Section:
    table, name = choice.table, choice.name(choice.index)
    if table.family is None:
        row = table.metrics(models=choice.index).astype(object).iloc[0]
        values = [[str(key), NO_VALUE if it is None or it != it else _short(it)] for key, it in row.items()]
        blocks = [paragraph(f"{name} is known only by its metrics."), grid(["Metric", "Value"], values)]
    else:
        # In this wording every condition says what a missing value does, even where the rows had none.
        view = table.family.describe(choice.index)
        blocks = [paragraph(f"{name} is a {kind_of(view)}.", _decision(choice)), *_in_full(view)]
    note = choice.notes.get(choice.index)
    blocks += [
        heading("The author's note"),
        element("blockquote", note) if note else paragraph("The author wrote no note on this model."),
    ]
    return Section(blocks, cautions=[] if table.family is None else _thin_parts(choice))


def _thin_parts(choice: Choice) -> list[str]:
    """A caution about leaves, or a scorecard's conditions, that were fitted to very few rows."""
    view, train = choice.table.describe(choice.index), choice.table.train
    if view.tree:
        sizes = view.tree.counts.sum(axis=1) if train is None else np.bincount(view.tree.route(train))
        part = "leaf that holds", "leaves that hold"
    elif view.scorecard and train is not None:
        met = np.array([passes.sum() for passes, _ in view.scorecard.schema.outcomes(train)])
        sizes, part = (
            np.minimum(met, len(train) - met),
            ("condition that sets apart", "conditions that set apart"),
        )
    else:
        return []
    if not len(thin := sizes[(sizes > 0) & (sizes < FEWEST_ROWS)]):
        return []
    return [
        f"The model has {counted(len(thin), *part)} fewer than {FEWEST_ROWS} training rows (as few as "
        f"{np.ceil(thin.min()):.0f}). Its predictions there are unreliable, and its numbers in this report "
        "can reveal those rows' outcomes."
    ]


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)


def _decision(choice: Choice) -> str:
    if (threshold := choice.table.threshold) is None:
        return ""
    what = outcome(choice.table)
    return f"It predicts {what} where it puts the probability at {100 * threshold:.4g}% or more."


def _in_full(view: ModelView) -> list[Html]:
    if view.tree:
        return [
            paragraph("Each case meets exactly one of its rules. The brackets describe the training rows."),
            bullets(rules(view.tree, rounded=view.tree.is_quantity).splitlines()),
        ]
    if view.scorecard:
        return _scorecard(view.scorecard)
    facts = [[str(name), str(value)] for name, value in view.facts.items()]
    return [
        paragraph("It has no short list of rules, so only its settings can be shown."),
        *([grid(["Setting", "Value"], facts, 2)] if facts else []),
    ]


def _scorecard(card: Scorecard) -> list[Html]:
    data = scorecard_data(card, minus="-")
    lines = [[line["exact"], f"{line['points']:+,.10g}"] for line in data["lines"]]
    blocks = [
        grid(["Condition", "Amount if met" if card.is_quantity else "Points if met"], lines),
        paragraph("".join(data["rule"]), data["missing"]),
    ]
    if card.is_quantity:
        return blocks
    steps = [(str(total), f"{risk:.1%}") for total, risk in card.risks["risk"].items()]
    steps += [("", "")] * (-len(steps) % TOTALS_A_LINE)
    blocks.append(paragraph(f"Each total of points stands for this probability of {data['outcome']}."))
    for start in range(0, len(steps), TOTALS_A_LINE):
        totals, risks = zip(*steps[start : start + TOTALS_A_LINE], strict=True)
        blocks.append(grid(["Total", *totals], [["Risk", *risks]], kind="scale"))
    return blocks


def sql(choice: Choice) -> Section:
    model = None if choice.table.family is None else choice.table.describe(choice.index).readable
    if model is None:
        return Section.saying("Only a tree or a scorecard can be written as SQL.")
    lead = paragraph(
        "This expression gives the model's prediction for each row of a table, with its exact numbers.",
        "Most of its length goes to checking the input and handling missing values.",
    )
    return Section([lead, element("pre", model.to_sql(), "sql")])
