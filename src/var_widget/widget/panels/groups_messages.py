"""The Groups tab's messages."""

from typing import Literal, TypedDict

from var_widget.analysis.spread import Spread
from var_widget.widget.panels.common_messages import About, Card, CardActions, ModelNames


class Measured(TypedDict):
    """One model's value, and its 95% interval."""

    value: float
    low: float
    high: float


class RateCell(TypedDict):
    rows: int  # that it rests on
    counted: bool  # whether they are enough for it to enter the gaps
    column: str | None  # above two classes, no column holds one class's rate
    spread: Spread | None  # over the models; None where one model is shown, or with no rows
    own: Measured | None


class Group(TypedDict):
    label: str
    rows: int
    baseRate: float  # of the class shown, or a quantity's mean
    rates: dict[str, RateCell]  # by metric


class Behind(TypedDict):
    """What decides a gap."""

    rate: str
    label: str | None  # the class, where there are more than two
    higher: str | None
    lower: str


class GapRow(TypedDict):
    name: str
    column: str
    spread: Spread | None  # None where one model is shown, or where the gap has no value
    own: Measured | None
    expected: float | None
    behind: Behind | None


class ReferenceRow(TypedDict):
    name: str
    score: float | None  # accuracy, or R²
    gaps: list[float | None]  # in the order of the tab's


class Difference(TypedDict):
    a: float
    b: float
    difference: float
    low: float
    high: float


class Found(TypedDict):
    answer: Literal["yes", "cannot tell", "none"]
    verdict: str
    model: str | None
    differences: list[Difference]  # in the gap, and then in the score


class Comparing(TypedDict):
    """All that the tab shows of one grouping."""

    minSize: int
    referenceGroup: str | None
    classes: list[str]  # to choose among, where there are more than two
    label: str | None  # the class whose rates are shown; None for a quantity
    focus: str | None  # the name of the one model or reference that is shown in place of all
    groups: list[Group]
    gaps: list[GapRow]
    references: list[ReferenceRow]
    score: str  # what an alternative must nearly match, in words
    gap: str  # the one that an alternative must improve
    found: Found | None


class Data(TypedDict):
    about: About
    groupings: list[str]  # the empty name stands for the subsets of `add_subset`
    grouping: str | None
    offered: list[str]
    comparing: Comparing | None
    modelNames: ModelNames
    code: str  # the line that adds a grouping from Python
    card: Card | None


class Choices(TypedDict):
    data: str | None
    grouping: str | None
    label: str | None
    model: str | None
    reference: str | None  # a reference model, shown unless `model` is
    searching: bool  # for a less discriminatory model
    gap: str | None  # None for the main one
    tolerance: float


class ColumnArgs(TypedDict):
    column: str


class TermsArgs(TypedDict):
    grouping: str
    minSize: int
    referenceGroup: str | None


class BestArgs(TypedDict):
    column: str | None  # None for the first view's main score


class Actions(CardActions):
    add: ColumnArgs
    set_terms: TermsArgs
    show_best: BestArgs
    trade_off: ColumnArgs
