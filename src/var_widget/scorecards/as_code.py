"""A scorecard as one SQL expression, or as Python functions that import nothing."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from var_widget.names import one_of
from var_widget.scorecards.card import Card
from var_widget.trees import python_conditions, sql_conditions
from var_widget.trees.checks import checks, literal
from var_widget.trees.sql_dialects import dialect_named

OUTPUTS = ("label", "points", "risk")

_PYTHON = '''\
def points(row):
    """The total of one row, given as a mapping from column names to raw values or their text."""
{readers}
    total = 0
{lines}
    return total


def risk(row):
    """The probability of the label that `predict` gives to high totals."""
    log_odds = {intercept!r} + {slope!r} * points(row)
    return 1 / (1 + {e!r} ** min(-log_odds, 700))


def predict(row):
    """The label of one row."""
    return {yes!r} if points(row) >= {cutoff} else {no!r}
'''

_PYTHON_FOR_A_QUANTITY = '''\
def predict(row):
    """The value for one row, given as a mapping from column names to raw values or their text."""
{readers}
    total = 0.0
{lines}
    return {intercept!r} + total
'''


def to_sql(card: Card, columns: Iterable[Any] | None, dialect_name: str | None, output: str) -> str:
    one_of("output", output, OUTPUTS)
    dialect, found = dialect_named(dialect_name), checks(card.schema, columns)
    tests = [sql_conditions.condition(check, dialect) for check in found]
    base, nothing, *earned = map(str, [0, 0, *card.line_points])
    if card.is_quantity:
        base, nothing, *earned = dialect.values([card.intercept, 0.0, *card.shown(card.line_points).tolist()])
    total = [
        f"  {'+' if line else ' '} CASE WHEN {test} THEN {points} ELSE {nothing} END"
        for line, (test, points) in enumerate(zip(tests, earned, strict=True))
    ]
    if output == "label" and card.is_quantity:
        branches = [f"WHEN 1 = 1 THEN {base} + (", *total, ")"]
    elif output == "label":
        labels = dialect.values([literal(label) for label in card.classes_])
        yes, no = labels[card.positive], labels[1 - card.positive]
        branches = ["WHEN (", *total, f") >= {card.cutoff} THEN {yes}", f"ELSE {no}"]
    elif output == "points":
        branches = ["WHEN 1 = 1 THEN (", *total, ")"]
    else:
        # A table of risks, since not every database has EXP.
        totals = card.as_cards().ladder[0]
        risks = dialect.values(card.risks_at(totals).tolist())
        table = [f"  WHEN {each} THEN {risk}" for each, risk in zip(totals, risks, strict=True)]
        branches = ["WHEN 1 = 1 THEN CASE (", *total, ")", *table, "END"]
    return sql_conditions.guarded_case(branches, found, dialect)


def to_python(card: Card, columns: Iterable[Any] | None) -> str:
    found = checks(card.schema, columns)
    lines = (
        f"    if {python_conditions.condition(check)}:\n        total += {points}"
        for check, points in zip(found, card.shown(card.line_points).tolist(), strict=True)
    )
    if card.is_quantity:
        return _PYTHON_FOR_A_QUANTITY.format(
            readers=python_conditions.readers(found), lines="\n".join(lines), intercept=card.intercept
        )
    return _PYTHON.format(
        readers=python_conditions.readers(found),
        lines="\n".join(lines),
        intercept=card.intercept,
        slope=card.slope,
        e=np.e,
        cutoff=card.cutoff,
        yes=literal(card.classes_[card.positive]),
        no=literal(card.classes_[1 - card.positive]),
    )
