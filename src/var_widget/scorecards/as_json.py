"""`Scorecard.to_json` writes the format `"var-widget scorecard"`, and `Scorecard.from_json` reads it.

Version 1 has the keys of a tree's JSON, with these in place of `nodes`:

`points`
    For each of `tests`, the points of a row that passes it.
`positive`
    The position in `classes` of the label whose risk rises with the total.
`intercept`, `slope`
    The log odds of that label are `intercept + slope * total`.
`cutoff`
    The least total that predicts it.

A card of a quantity is version 2. Its `classes` is `null`, it has no `positive` or `cutoff`, and it predicts
`intercept + slope * total`.
"""

import math
from typing import Any

import numpy as np

from var_widget.scorecards.card import Card
from var_widget.trees.model_json import field, list_field, need, read_model, write_model

VERSION = 2  # only a card of a quantity needs more than version 1
MOST_FOR_A_QUANTITY = 2**53
MOST_POINTS = 10_000  # in all, whatever their signs, since sets keep a table with an entry for each total


def to_json(card: Card) -> str:
    own = {
        "points": card.line_points.tolist(),
        "positive": card.positive,
        "intercept": card.intercept,
        "slope": card.slope,
        "cutoff": card.cutoff,
    }
    if card.is_quantity:
        del own["positive"], own["cutoff"]
    return write_model("scorecard", 2 if card.is_quantity else 1, card, own)


def from_json(text: str | bytes) -> dict[str, Any]:
    """The fields of the `Scorecard` that the text describes."""
    return read_model("scorecard", VERSION, text, _fields)


def _fields(document: dict[str, Any], n_tests: int, n_classes: int) -> dict[str, Any]:
    points, of_quantity = list_field(document, "points", int), document["classes"] is None
    positive, cutoff = (0 if of_quantity else field(document, key, int) for key in ("positive", "cutoff"))
    most = MOST_FOR_A_QUANTITY if of_quantity else MOST_POINTS
    need(0 < len(points) == n_tests and all(points), '"points" needs a number other than 0 for each test')
    need(sum(map(abs, points)) <= most, f"it has over {most:,} points in all")
    need(
        of_quantity or (n_classes == 2 and positive in (0, 1)),
        'it needs two classes, and "positive" must be 0 or 1',
    )
    intercept, slope = (float(field(document, key, int, float)) for key in ("intercept", "slope"))
    need(
        math.isfinite(intercept) and 0 < slope < math.inf,
        'it needs a finite "intercept" and a "slope" above 0',
    )
    need(abs(cutoff) <= MOST_POINTS + 1, '"cutoff" is beyond every total')
    return {
        "positive": positive,
        "line_points": np.array(points),
        "intercept": intercept,
        "slope": slope,
        "cutoff": cutoff,
    }
