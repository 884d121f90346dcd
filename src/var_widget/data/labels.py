"""Which of two labels is the positive one."""

from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array
from var_widget.data.quantity import is_quantity
from var_widget.data.rows import Rows, class_codes

_NO_AND_YES = (("no", "yes"), ("n", "y"), ("false", "true"), ("f", "t"))


def positive_class(classes: Array, positive: Any, rows: Rows | None) -> int | None:
    """The positive label's position in the classes, or None where scores are macro averages.

    Unless `positive` names it, it is the greater of two numbers or booleans, the affirmative of yes/no or
    true/false, and otherwise the label that is rarer in `rows`. Of equally rare labels it is the last.
    """
    if is_quantity(classes):
        if positive is not None:
            raise ValueError("positive= is for models of two labels, and these models predict a quantity.")
        return None
    if len(classes) > 2:
        if positive is not None:
            raise ValueError("positive= is for models of two classes. With more, scores are macro averages.")
        return None
    if positive is not None:
        return int(class_codes([positive], classes, "positive=")[0])
    numbers = pd.to_numeric(pd.Series(classes, dtype=object), errors="coerce")
    if numbers.notna().all():
        return int(numbers.to_numpy().argmax())
    words = [str(label).strip().casefold() for label in classes]
    if (pair := tuple(sorted(words))) in _NO_AND_YES:
        return words.index(pair[1])
    if rows is None or len(classes) == 1:
        return len(classes) - 1
    first, last = np.bincount(rows.y, minlength=2)
    return int(last <= first)


def target_name(y: Any) -> str | None:
    """What the user's table calls the labels: the name of a Series, or of a table's only column."""
    name = next(iter(y.columns), None) if hasattr(y, "columns") else getattr(y, "name", None)
    return name if isinstance(name, str) and name else None
