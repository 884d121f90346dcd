"""A scorecard as JSON, and back. docs/scorecards.md describes the format."""

import math
from typing import Any

import numpy as np

from var_widget.scorecards.card import Card
from var_widget.trees.model_json import field, list_field, need, read_model, write_model

VERSION = 1
MOST_POINTS = 10_000  # in all, whatever their signs, since sets keep a table with an entry for each total


def to_json(card: Card) -> str:
    own = {
        "points": card.line_points.tolist(),
        "positive": card.positive,
        "intercept": card.intercept,
        "slope": card.slope,
        "cutoff": card.cutoff,
    }
    return write_model("scorecard", VERSION, card, own)


def from_json(text: str | bytes) -> dict[str, Any]:
    """The fields of the `Scorecard` that the text describes."""
    return read_model("scorecard", VERSION, text, _fields)


def _fields(document: dict[str, Any], n_tests: int, n_classes: int) -> dict[str, Any]:
    points, positive = list_field(document, "points", int), field(document, "positive", int)
    need(0 < len(points) == n_tests and all(points), '"points" needs a number other than 0 for each test')
    need(sum(map(abs, points)) <= MOST_POINTS, f"it has over {MOST_POINTS:,} points in all")
    need(n_classes == 2 and positive in (0, 1), 'it needs two classes, and "positive" must be 0 or 1')
    intercept, slope = (float(field(document, key, int, float)) for key in ("intercept", "slope"))
    need(
        math.isfinite(intercept) and 0 < slope < math.inf,
        'it needs a finite "intercept" and a "slope" above 0',
    )
    cutoff = field(document, "cutoff", int)
    need(abs(cutoff) <= MOST_POINTS + 1, '"cutoff" is beyond every total')
    return {
        "positive": positive,
        "line_points": np.array(points),
        "intercept": intercept,
        "slope": slope,
        "cutoff": cutoff,
    }
