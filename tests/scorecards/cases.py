"""Scorecards found on a table, over cuts that the test names."""

import numpy as np
import pandas as pd

from var_widget import Scorecard
from var_widget.data.cuts import parse_cut
from var_widget.data.rows import classes_of, read_rows
from var_widget.data.schema import Schema
from var_widget.fitting.scorecards import find_scorecards
from var_widget.scorecards.cards import Cards


def quantile_cuts(X, n_cuts):
    levels = np.arange(1, n_cuts + 1) / (n_cuts + 1)
    numbers = X.select_dtypes("number")
    return [
        parse_cut(f"{name}<={cut}") for name in numbers for cut in numbers[name].quantile(levels).unique()
    ]


def search(X, y, cuts, weight=None, positive=1, **keywords):
    """The family, and its training rows."""
    classes = classes_of(pd.Series(y))
    train = read_rows((X, y, weight), "training data", classes)
    return find_scorecards(Schema(tuple(cuts), inputs=tuple(X)), train, classes, positive, **keywords), train


def scorecard_of(X, y):
    return search(X, y, quantile_cuts(X, 1), max_tests=3)[0].model(0)


def random_card(rng, schema, labels, n_lines, most_points=10):
    points = rng.integers(1, most_points + 1, n_lines) * rng.choice([-1, 1], n_lines)
    tests = rng.choice(len(schema.cuts), n_lines, replace=False)
    cards = Cards(tests[None], points[None], rng.normal(size=1), rng.uniform(0.1, 2, 1) / most_points)
    classes = pd.Series(labels).to_numpy()
    return Scorecard.among(cards, 0, schema, classes, int(rng.integers(2)), int(rng.integers(-4, 5)))
