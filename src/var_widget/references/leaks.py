"""Find out whether the user's own model was fitted to the rows that `fit` holds out for testing.

They cannot know which rows those will be, so a model that they fitted to the same table has seen them. Its
test scores are then training scores, and it seems far better than it is.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from var_widget.analysis.means import mean_with_interval
from var_widget.arrays import FloatArray
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.estimators.model import Estimator
from var_widget.model_table import ModelTable

SURE = 0.998  # the confidence with which a model must beat its own refit on the test rows
# A model that learnt from other rows can beat its refit on the test rows too, but it then trails on the
# training rows by as much. One that saw all the rows hardly trails there.
LEAST_RATIO = 3


def without_leak(
    table: ModelTable, name: str, given: Family, read: Callable[[Any], Family]
) -> tuple[Family, str | None]:
    """The reference to keep, and a note if something was amiss. `read` makes a family of a fitted model."""
    model, train, test = given.model(0), table.train, table.test
    drew_split = (
        table.report is not None and table.report.call is not None and "test" not in table.report.call
    )
    if not drew_split or train is None or test is None or not isinstance(model, Estimator):
        return given, None
    # A refit may be slow, so it is spent only on a model that looks better than boosting.
    boosting = table.registry.references.get("boosting")
    if boosting is None or _gain(given, boosting[0], test)[0] <= 0:
        return given, None
    try:
        refitted = read(_refit(model, train, given))
    except Exception:  # whatever the user's own class may raise
        gain, reach = _gain(given, boosting[0], test)
        doubt = (
            f"The reference {name!r} does well on the test rows, which fit drew from X. If it was fitted "
            "to X, that means nothing. Fit it to your own training rows, and pass the rest as test=."
        )
        return given, doubt if gain > reach else None
    gain, reach = _gain(given, refitted, test)
    if gain <= max(reach, LEAST_RATIO * _gain(refitted, given, train)[0]):
        return given, None
    return refitted, (
        f"The reference {name!r} does so well on the test rows that it must have been fitted to them. "
        "A copy that was fitted to the training rows alone takes its place."
    )


def _refit(model: Estimator, train: Rows, family: Family) -> Any:
    from sklearn.base import clone

    y = family.classes[train.y] if train.target is None else train.target
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the user saw them when they fitted it
        return clone(model.estimator).fit(model.feed.of(train.table), y)


def _gain(one: Family, other: Family, rows: Rows) -> tuple[float, float]:
    """How much lower one's squared error is on the rows that both answer, and how much chance can explain."""
    gains = _losses(other, rows) - _losses(one, rows)
    weight = rows.weights() * ~np.isnan(gains)
    return mean_with_interval(gains, weight, SURE)[:2] if weight.any() else (0.0, np.inf)


def _losses(family: Family, rows: Rows) -> FloatArray:
    if rows.target is not None:
        return (family.values(rows, 0) - rows.target) ** 2
    if (scores := next(family.scores(rows))) is None:
        return 2.0 * (family.predictions(rows, 0) != rows.y)
    return ((scores - np.eye(len(family.classes))[rows.y]) ** 2).sum(axis=1)
