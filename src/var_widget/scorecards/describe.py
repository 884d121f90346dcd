"""A scorecard in words: its lines for drawing, its rules, and each row's reasons."""

from dataclasses import replace
from typing import TypedDict

import numpy as np
import pandas as pd

from var_widget.arrays import IntArray
from var_widget.data.rows import Rows
from var_widget.names import listing
from var_widget.scorecards.card import Card
from var_widget.trees.describe import codes_note, conditions, cut_text, printable

MOST_STEPS = 5  # totals whose risk is spelt out


class LineData(TypedDict):
    test: str  # such as "age ≤ 22.5", with numbers cut to six digits
    exact: str  # the same with every digit
    points: float  # whole, unless they are amounts of a quantity


class StepData(TypedDict):
    total: int
    risk: str  # such as "22%"


class ScorecardData(TypedDict):
    """What js/scorecard/ScorecardTable.tsx draws."""

    lines: list[LineData]
    steps: list[StepData]  # none for a quantity
    outcome: str  # whose risk it gives, such as "default = 1"
    rule: list[str]  # when it predicts what: the words before a label, that label, and the words after it
    missing: str  # what missing values do, as a sentence


def scorecard_data(card: Card, target: str | None = None, minus: str = "−") -> ScorecardData:
    """`target` names what the card predicts, where that is known."""
    lines = [
        LineData(
            test=cut_text(cut, card.complete, rounded=True),
            exact=cut_text(cut, card.complete),
            points=points,
        )
        for cut, points in zip(card.schema.cuts, card.shown(card.line_points).tolist(), strict=True)
    ]
    if card.is_quantity:
        start = _amount(card.intercept).replace("-", minus)
        rule = ["Predicts ", start, " plus the amount of each condition that a row meets."]
        return {"lines": lines, "steps": [], "outcome": "", "rule": rule, "missing": _missing_note(card)}
    possible = card.possible_totals()
    totals = _round_totals(possible)
    risks = map(_percent, card.risks_at(totals))
    label = printable(card.classes_[card.positive])
    return {
        "lines": lines,
        "steps": [StepData(total=int(total), risk=risk) for total, risk in zip(totals, risks, strict=True)],
        "outcome": f"{printable(target)} = {label}" if target else f"the label {label}",
        "rule": _rule(card, possible, minus),
        "missing": _missing_note(card),
    }


def rules(card: Card) -> str:
    # If any line says "or missing", all that take a missing value do, so no note need list the rest.
    has_gaps = any(cut.missing_passes and cut.column not in card.complete for cut in card.schema.cuts)
    data = scorecard_data(replace(card, complete=frozenset()) if has_gaps else card, minus="-")
    if card.is_quantity:
        amounts = [_amount(line["points"], "+") for line in data["lines"]]
        lines = [
            f"{amount.rjust(max(map(len, amounts)))} IF {line['exact']}"
            for amount, line in zip(amounts, data["lines"], strict=True)
        ]
        return "\n".join([*lines, "".join(data["rule"]), data["missing"]])
    lines = [f"{line['points']:+3d} IF {line['exact']}" for line in data["lines"]]
    steps = ", ".join(f"{step['risk']} at {step['total']}" for step in data["steps"])
    risk = f"The probability of {data['outcome']} by total: {steps}."
    return "\n".join([*lines, risk, "".join(data["rule"]), data["missing"]])


def points_table(card: Card) -> pd.DataFrame:
    cuts = card.schema.cuts
    texts = [cut_text(cut, card.complete) for cut in cuts]
    return pd.DataFrame(
        {"feature": [cut.feature for cut in cuts], "condition": texts, "points": card.shown(card.line_points)}
    )


def reasons(card: Card, rows: Rows, direction: int) -> pd.DataFrame:
    """The lines that move each row's total up, or with a `direction` of -1 down, from where it could be.

    For a quantity they are the lines that the row meets, and their amounts keep their signs.
    """
    points = direction * card.line_points
    order = np.argsort(-np.abs(points), kind="stable")
    passes, lacks = np.array(list(card.schema.outcomes(rows)))[order].transpose(1, 2, 0)  # each [row, line]
    named = (points > 0) | card.is_quantity  # whether a line is a reason when it is met, or when it is not
    costly = passes == named[order]
    row, place = np.nonzero(costly)
    line, cuts = order[place], card.schema.cuts
    texts = []  # for each line, what holds of a row that has a value, and of one that has none
    for cut, met in zip(cuts, named, strict=True):
        texts.append([*conditions([(cut, met)], {cut.column}), f"{printable(cut.column)} is missing"])
    return pd.DataFrame(
        {
            "feature": np.array([cut.feature for cut in cuts], object)[line],
            "condition": np.array(texts, object)[line, 1 * lacks[row, place]],
            "points": (card.shown(points) if card.is_quantity else np.abs(points))[line],
        },
        index=pd.MultiIndex.from_arrays(
            [rows.table.index.to_flat_index()[row], costly.cumsum(axis=1)[row, place]], names=["row", "rank"]
        ),
    )


def _round_totals(possible: IntArray) -> IntArray:
    """A few totals that span those that a row can have."""
    if len(possible) <= MOST_STEPS:
        return possible
    low, high = possible[0], possible[-1]
    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    step = next(each for each in steps if high // each + -low // each < MOST_STEPS)
    inner = np.arange(-(-low // step) * step, high + 1, step)
    return inner if len(inner) > 3 else np.unique([low, *inner, high])


def _amount(value: float, sign: str = "") -> str:
    """With every digit."""
    return f"{value + 0.0:{sign},}".removesuffix(".0")


def _percent(risk: float) -> str:
    """Never 0% or 100%, since no total is certain."""
    if not 0.001 <= risk <= 0.999:
        return "under 0.1%" if risk < 0.5 else "over 99.9%"
    return f"{risk:.0%}" if 0.095 <= risk <= 0.99 else f"{risk:.1%}"


def _rule(card: Card, possible: IntArray, minus: str) -> list[str]:
    yes, no = (printable(card.classes_[each]) for each in (card.positive, 1 - card.positive))
    if possible[0] < card.cutoff <= possible[-1]:
        cutoff = f"{card.cutoff:,}".replace("-", minus)
        return ["Predicts ", yes, f" if the total is {cutoff} or more, and otherwise {no}."]
    return ["Predicts ", yes if card.cutoff <= possible[0] else no, " at every total."]


def _missing_note(card: Card) -> str:
    codes = codes_note(card)
    # A column that had no gap goes without "or missing", but a new row can still have one.
    quiet = [cut for cut in card.schema.cuts if cut.missing_passes and cut.column in card.complete]
    others = listing([cut_text(cut, card.complete, rounded=True) for cut in quiet], len(quiet), str)
    said = len(quiet) < sum(cut.missing_passes for cut in card.schema.cuts)
    met = ", and ".join(["the conditions that say so"] * said + [others] * bool(quiet))
    return (
        f"A missing value{f' ({codes})' if codes else ''} meets {f'only {met}' if met else 'no condition'}."
    )
