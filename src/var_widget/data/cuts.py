"""A cut is one yes/no test of a raw column: what a binary column such as `age<=22.5` stands for."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "==": operator.eq,
    "!=": operator.ne,
}

Comparison = tuple[str, float | str]  # an operator, and a number or a category's text
PRESENT: Comparison = ("<=", math.inf)  # every number meets it


@dataclass(frozen=True)
class Cut:
    """A row passes if its value in `column` meets all the comparisons, or is missing and `missing_passes`.

    The first release pickled these fields directly, so a field that is added needs a plain default value.
    """

    name: str  # of the binary column
    feature: str  # what users see: the raw column, unless `features=` says otherwise
    column: str
    comparisons: tuple[Comparison, ...]
    levels: tuple[Any, Any] = (0, 1)  # how the binary column spells no and yes
    # For a cut of one category: what training showed of its column, against which new rows are checked.
    spellings: tuple[str, ...] = ()  # texts known to be categories, however like this cut's they look
    share: float | None = None  # of the training rows with a value, those of this cut's category
    unlisted: float = 0.0  # and those whose category is not among the spellings
    missing_passes: bool = False

    @property
    def tests_presence(self) -> bool:
        """Whether it only asks if there is a value."""
        return self.comparisons == (PRESENT,)

    def sending_missing(self, to_yes: bool) -> "Cut":
        """With missing values on this side. A test of presence stays as it is."""
        return replace(self, missing_passes=to_yes and not self.tests_presence)


_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|inf)"
_INTERVAL = re.compile(rf"({_NUMBER})\s*(<=?|≤)\s*(.+?)\s*(<=?|≤)\s*({_NUMBER})", re.S)
_THRESHOLD = re.compile(rf"(.+?)\s*:?\s*([<>=!]=|[<>=≤≥:])\s*({_NUMBER})", re.S)
_SPAN = re.compile(rf"(.+?)\s*:\s*({_NUMBER})\s*-\s*({_NUMBER})", re.S)
_CATEGORY = re.compile(r"""([^<>]+?)\s*(:?[=!]=|:?=|:)\s*(["']?)(.+)\3""", re.S)
_SPELLINGS = {"=": "==", ":": "==", ":=": "==", ":==": "==", ":!=": "!=", "≤": "<=", "≥": ">="}


def parse_cut(name: str, levels: tuple[Any, Any] = (0, 1)) -> Cut:
    """Read a binary column's name. One that says nothing is a feature of its own."""
    column, comparisons = _parse(name.strip()) or (name, (("==", _comparable(levels[1])),))
    return Cut(name, column, column, comparisons, levels)


def _parse(name: str) -> tuple[str, tuple[Comparison, ...]] | None:
    def spelt(sign: str) -> str:
        return _SPELLINGS.get(sign, sign)

    if found := _INTERVAL.fullmatch(name):
        low, above, column, below, high = found.groups()
        return column, ((spelt(above).replace("<", ">"), float(low)), (spelt(below), float(high)))
    if found := _THRESHOLD.fullmatch(name):
        return found[1], ((spelt(found[2]), float(found[3])),)
    if found := _SPAN.fullmatch(name):
        return found[1], ((">=", float(found[2])), ("<=", float(found[3])))
    if found := _CATEGORY.fullmatch(name):
        return found[1], ((spelt(found[2]), found[4]),)
    return None


def _comparable(level: Any) -> float | str:
    return float(level) if isinstance(level, int | float) else str(level)
