"""Rows that are set aside, so that a choice can be confirmed on rows that played no part in it."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from var_widget.analysis.datasets import Holdout
from var_widget.analysis.groups import named_groupings
from var_widget.arrays import Array
from var_widget.data.rows import Rows, read_rows
from var_widget.data.tables import paired
from var_widget.fitting.identifiers import find_identifiers
from var_widget.fitting.leaks import originals
from var_widget.fitting.split import held_with_copies

WHAT = "holdout data"


def share_of(holdout: Any) -> float:
    """The share of the rows that `holdout=` asks for, or 0 if it is not a share."""
    if holdout is None or isinstance(holdout, tuple | list | Holdout):
        return 0.0
    if not isinstance(holdout, Real) or not 0 < float(holdout) < 1:
        raise ValueError(f"holdout= must be a share between 0 and 1, or the rows (X, y), not {holdout!r}.")
    return float(holdout)


def with_test_size(holdout: Any, test_size: float) -> tuple[Any, float]:
    """For a fit that splits X itself: `holdout` as a share of all the rows it holds out, and their share."""
    if not (share := share_of(holdout)):
        return holdout, test_size
    if not test_size or share + test_size >= 1:
        raise ValueError(
            f"holdout={share:g} and test_size={test_size:g} must leave some rows to test on, and some to "
            "train on. Change one of them."
        )
    return share / (share + test_size), share + test_size


def set_aside(
    holdout: Any, test: Rows | None, groups: Any, classes: Array, layouts: Sequence[Sequence[str]], seed: int
) -> tuple[Holdout | None, Rows | None, Any]:
    """The holdout, and what it leaves of the test rows and of `groups=`. A share is taken from those rows."""
    if holdout is None or isinstance(holdout, Holdout):
        return holdout, test, groups
    if not (share := share_of(holdout)):
        return Holdout(read_rows(holdout, WHAT, classes, layouts), {}), test, groups
    if test is None:
        raise ValueError("holdout= takes its share from the test rows. Pass test=(X, y), or holdout=(X, y).")
    original = originals(test.table.drop(columns=list(find_identifiers(test.table))), test.outcome)
    held = held_with_copies(original, test.y, share, seed)
    if not test.weight_of(held) or not test.weight_of(~held):
        raise ValueError(f"holdout= leaves no rows on one side, out of {len(test):,}. Use more rows.")
    named = {} if groups is None else dict(named_groupings(groups, test))
    given = {
        name: paired(values, test.table.index, f"groups= ({name!r})", f"the {test.what}").array
        for name, values in named.items()
        if not isinstance(values, str)
    }
    own, left = (
        {name: values[np.flatnonzero(part)] for name, values in given.items()} for part in (held, ~held)
    )
    return Holdout(replace(test.only(held), what=WHAT), own), test.only(~held), named | left
