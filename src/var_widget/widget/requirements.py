"""A limit on a column, in plain words."""

from var_widget.analysis.catalog import Trait
from var_widget.analysis.columns import ColumnSpec
from var_widget.names import listing
from var_widget.titles import COUNTED, flag_titles, title
from var_widget.widget.messages import Limit, Range


def requirement(spec: ColumnSpec, limit: Limit) -> str:
    """Such as "At most 8 tests" or "Never uses age". With no limit yet, the column's title."""
    if isinstance(limit, list):
        words = ["missing" if each is None else each for each in limit]
        kept = " or ".join(words) if len(words) < 4 else f"one of {listing(words, 3, str)}"
        return f"{title(spec)} is {kept or 'none of its values'}"
    low, high = limit
    if low is None and high is None:
        return title(spec)
    passing = [value for value in (0, 1) if (low is None or low <= value) and (high is None or value <= high)]
    if (flag := flag_titles(spec)) and len(passing) == 1:
        return flag[passing[0]]
    if isinstance(spec, Trait) and spec.name in COUNTED:
        noun = COUNTED[spec.name][(low if high is None else high) != 1]
        return f"{_bounds(limit).capitalize()} {noun}"
    return f"{title(spec)} is {_bounds(limit)}"


def _bounds(limit: Range) -> str:
    low, high = (None if end is None else f"{end:,.10g}" for end in limit)
    if low is None or high is None:
        return f"at most {high}" if low is None else f"at least {low}"
    return f"exactly {low}" if low == high else f"from {low} to {high}"
