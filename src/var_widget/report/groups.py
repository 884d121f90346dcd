"""The chosen model's results in each group, and the search for a less discriminatory alternative."""

from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.gaps import MEASURES, main_gap
from var_widget.data.tables import as_text
from var_widget.report.choice import FEWEST_ROWS, NO_VALUE, Choice, capital, number, span
from var_widget.report.markup import Html, Section, aside, grid, heading, paragraph

RATES = {
    "acc": "Accuracy",
    "positive_rate": "Share predicted",
    "recall": "Recall",
    "fpr": "False positive rate",
    "mean_residual": "Mean of actual less predicted",
    "mae": "Mean size of an error",
}
GAPS = {
    "parity_gap": "Parity gap: in the share predicted",
    "impact_ratio": "Impact ratio: lowest share predicted ÷ highest",
    "odds_gap": "Odds gap: in recall or false positive rate, whichever is wider",
    "residual_gap": "Residual gap: in the mean of actual less predicted",
    "mae_gap": "MAE gap: in the mean size of an error",
}
MAIN_GAPS = {
    "odds_gap": "the widest gap in its error rates on the rows seen",
    "residual_gap": "the widest gap in its mean error on the rows seen",
}
ANSWERS = {
    "yes": "A less discriminatory alternative was found",
    "none": "No less discriminatory alternative was found",
    "cannot tell": "The rows cannot tell whether there is a less discriminatory alternative",
}


def by_group(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    groupings = [name for name in choice.table.dataset().groupings if name is not None]
    if not groupings:
        sentence = "No groups were named, so nothing here says whether the model treats groups alike."
        return Section([paragraph(sentence)], [sentence])
    section = Section([])
    for grouping in groupings:
        section.blocks += [heading(f"By {grouping}, on the {choice.rows_name}"), *_rates(choice, grouping)]
        _add_gaps(section, choice, grouping)
    return section


def _has_many_labels(choice: Choice) -> bool:
    return choice.table.positive is None and not choice.family.is_quantity


def _rates(choice: Choice, grouping: str) -> list[Html]:
    found, lines = choice.rs.group_rates(choice.index, grouping).reset_index(), []
    if _has_many_labels(choice):  # each label has three rates, which no page is wide enough for
        found = found[found["rate"] == "acc"]
    head = ["Group", "Rows"]
    for group, rates in found.groupby("group", sort=False):
        cells = [
            f"{number(rate, value)} ({span(rate, low, high).replace('%', '')})" + "*" * (not counted)
            if rows >= FEWEST_ROWS
            else "too few rows*"
            if not counted
            else "too few rows"
            for rate, rows, value, low, high, counted in rates[
                ["rate", "rows", "value", "low", "high", "counted"]
            ].itertuples(index=False)
        ]
        lines.append([str(group), f"{rates['rows'].max():,}", *cells])
    label = as_text(choice.table.positive_label)
    head += [RATES[rate] + f" {label}" * (rate == "positive_rate") for rate in found["rate"].unique()]
    starred = "A rate marked * rests on too few rows to enter the gaps." * (not found["counted"].all())
    return [grid(head, lines), aside("The brackets hold 95% intervals.", starred)]


def _decided_by(choice: Choice, gap: str, row: "pd.Series[Any]") -> str:
    """The two groups, with the rate and the class where the gap spans several."""
    if row["rate"] is None:
        return NO_VALUE
    rate = f" in {RATES[row['rate']].lower()}" * (len(MEASURES[gap]) > 1)
    label = f", for the label {as_text(row['label'])}" if _has_many_labels(choice) else ""
    return f"{row['higher']} above {row['lower']}{rate}{label}"


def _add_gaps(section: Section, choice: Choice, grouping: str) -> None:
    gaps, main = choice.rs.group_gaps(choice.index, grouping), main_gap(choice.table.dataset().whole)
    if np.isnan(gaps["value"]).all():
        sentence = f"The groups of {grouping} have too few rows to be compared."
        section.blocks.append(paragraph(sentence))
        section.cautions.append(sentence)
        return
    rows = {str(name): row for name, row in gaps.iterrows() if name in GAPS}
    lines = [
        [
            GAPS[name],
            _decided_by(choice, name, row),
            number(name, row["value"]),
            number(name, row["expected"]),
            span(name, row["low"], row["high"]),
        ]
        for name, row in rows.items()
    ]
    head = ["Difference between groups", "Decided by", "Seen", "Expected", "95% interval"]
    section.blocks.append(grid(head, lines, 2))
    column, own = f"{grouping}_{main}", rows[main]
    finding = (
        f"Between the groups of {grouping}, {MAIN_GAPS[main]} is {number(main, own['value'])} "
        f"(95% interval {span(main, own['low'], own['high'])})."
        if np.isfinite(own["value"])
        else f"The groups of {grouping} have too few rows for their errors to be compared."
    )
    if choice.table.split == "train":
        section.blocks.append(
            paragraph("Without test rows, no less discriminatory alternative can be shown.")
        )
        section.findings.append(finding)
        return
    found = choice.rs.less_discriminatory(choice.index, column)
    detail = [
        f"Its {choice.noun(name)} is {number(choice.metric(name), row['b'])}, against the choice's "
        f"{number(choice.metric(name), row['a'])}."
        for name, row in zip(
            map(str, found.differences.index), found.differences.to_dict("records"), strict=True
        )
    ]
    if found.model is not None and not choice.eligible[choice.table.positions(found.model)[0]]:
        detail.append("It does not meet the author's requirements.")
    asked = (
        f"Is any of the {choice.table.summary} fairer by the {main.replace('_', ' ')}, and nearly as good?"
    )
    section.blocks.append(paragraph(asked, found.verdict, *detail))
    section.findings.append(f"{finding} {ANSWERS[found.answer]}.")
    if found.answer == "yes":
        section.cautions.append(f"{capital(choice.noun(column))}: {found.verdict}")
