"""The chosen model in full, and the author's note on it."""

from itertools import groupby

import numpy as np

from var_widget.core.family import ModelView
from var_widget.data.tables import as_text
from var_widget.names import counted
from var_widget.report.choice import NO_VALUE, Choice
from var_widget.report.markup import Html, Section, bullets, element, grid, heading, paragraph
from var_widget.report.origin import outcome
from var_widget.scorecards.describe import scorecard_data
from var_widget.scorecards.scorecard import Scorecard


def kind_of(view: ModelView) -> str:
    """Such as "tree of 8 leaves"."""
    if view.tree:
        return f"tree of {counted(view.tree.n_leaves, 'leaf', 'leaves')}"
    if view.scorecard:
        return f"scorecard of {counted(len(view.scorecard.points), 'condition')}"
    return view.kind


def chosen_model(choice: Choice) -> Section:
    table, name = choice.table, choice.name(choice.index)
    if table.family is None:
        row = table.metrics(models=choice.index).astype(object).iloc[0]
        values = [[str(key), NO_VALUE if it is None or it != it else _short(it)] for key, it in row.items()]
        blocks = [paragraph(f"{name} is known only by its metrics."), grid(["Metric", "Value"], values)]
        found = f"The choice is {name}, out of {table.summary}. It is known only by its metrics."
    else:
        view = table.describe(choice.index)
        found = f"The choice is {name}, out of {table.summary}: a {kind_of(view)}."
        blocks = [paragraph(f"{name} is a {kind_of(view)}.", _decision(choice)), *_in_full(view)]
    note = choice.notes.get(choice.index)
    blocks += [
        heading("The author's note"),
        element("blockquote", note) if note else paragraph("The author wrote no note on this model."),
    ]
    return Section(blocks, [found])


def _short(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)


def _decision(choice: Choice) -> str:
    if (threshold := choice.table.threshold) is None:
        return ""
    return f"It predicts {outcome(choice)} where it puts the probability at {100 * threshold:.4g}% or more."


def _in_full(view: ModelView) -> list[Html]:
    if view.tree:
        return [
            paragraph("Each case meets exactly one of its rules. The brackets describe the training rows."),
            bullets(view.tree.rules().splitlines()),
        ]
    if view.scorecard:
        return _scorecard(view.scorecard)
    facts = [[str(name), str(value)] for name, value in view.facts.items()]
    return [
        paragraph("It has no short list of rules, so only its settings can be shown."),
        *([grid(["Setting", "Value"], facts, 2)] if facts else []),
    ]


def _scorecard(card: Scorecard) -> list[Html]:
    data = scorecard_data(card)
    lines = [[line["exact"], f"{line['points']:+,.10g}"] for line in data["lines"]]
    blocks = [
        grid(["Condition", "Amount if met" if card.is_quantity else "Points if met"], lines),
        paragraph("".join(data["rule"]), data["missing"]),
    ]
    if card.is_quantity:
        return blocks
    steps = []
    for risk, run in groupby(card.risks["risk"].items(), lambda each: _percent(each[1])):
        first, *others = (as_text(total) for total, _ in run)
        steps.append(f"{first} to {others[-1]}" if others else first)
        steps[-1] = f"{steps[-1]}: {risk}".replace(" ", "\N{NBSP}")
    return [*blocks, paragraph(f"The probability of {data['label']}, by total:", ";  ".join(steps) + ".")]


def _percent(risk: float) -> str:
    return "under 1%" if risk < 0.01 else "over 99%" if risk > 0.99 else f"{risk:.0%}"


def sql(choice: Choice) -> Section:
    model = None if choice.table.family is None else choice.table.describe(choice.index).readable
    if model is None:
        return Section.saying("Only a tree or a scorecard can be written as SQL.")
    lead = paragraph("This expression gives the model's prediction for each row of a table.")
    return Section([lead, element("pre", model.to_sql(), "sql")])
