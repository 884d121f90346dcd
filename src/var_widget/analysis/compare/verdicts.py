"""Whether one model is really better than another, though either may have been picked for its score."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.study import Contender
from var_widget.core.family import Family


class Change(NamedTuple):
    """Two models' values of a score or a gap, and b's less a's with its interval."""

    a: float
    b: float
    difference: float
    low: float
    high: float
    winner: str | None  # "a" or "b", where the interval leaves out zero


def change(column: Expected, family: Family, a: Contender, b: Contender, confidence: float) -> Change:
    """`family` is all the models that a contender may have been picked from."""
    first, second = (float(column.measured.compute(side.model)[0]) for side in (a, b))
    study, difference = column.study(family), second - first
    if study is None or np.isnan(difference):
        return Change(first, second, np.nan, np.nan, np.nan, None)
    low, high = study.difference(b, a, confidence)
    low, high = min(low, difference), max(high, difference)
    winner = "b" if (low > 0) == (column.info.better == "higher") else "a"
    return Change(first, second, difference, low, high, winner if low * high > 0 else None)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For one pair of models. Each is worked out when it is first asked for."""

    columns: Mapping[str, Expected]
    family: Family
    a: Contender
    b: Contender
    confidence: float
    _found: dict[str, Change] = field(default_factory=dict, init=False, repr=False)

    def on(self, name: str) -> Change:
        if name not in self._found:
            self._found[name] = change(self.columns[name], self.family, self.a, self.b, self.confidence)
        return self._found[name]

    def frame(self) -> pd.DataFrame:
        found = {name: self.on(name) for name in self.columns}
        return as_frame({name: each for name, each in found.items() if not np.isnan(each.difference)})


def as_frame(changes: Mapping[str, Change]) -> pd.DataFrame:
    frame = pd.DataFrame(changes.values(), pd.Index(changes, name="metric"), columns=list(Change._fields))
    return frame.assign(winner=np.array([each.winner for each in changes.values()], object))


def table_number(value: float, of_quantity: bool) -> str:
    """As a printed table writes it. A quantity can be of any size, and have a large offset."""
    if not of_quantity:
        return f"{value:.4f}"
    return f"{value:,.2f}" if 1e4 <= abs(value) < 1e15 else f"{value:,.6g}"


def in_points(share: float) -> str:
    """Such as "1 point" for 0.01."""
    points = np.format_float_positional(100 * abs(share), 2, fractional=False, trim="-")
    return f"{points} point{'s' * (points != '1')}"
