"""The Groups tab's messages."""

from typing import TypedDict

from var_widget.analysis.spread import Spread
from var_widget.widget.panels.common_messages import About, Card, CardActions, ModelNames


class Rate(TypedDict):
    spread: Spread
    column: str


class Group(TypedDict):
    label: str
    rows: int
    baseRate: float | None
    rates: dict[str, Rate]  # by metric; one with no rows to count is absent


class Gap(TypedDict):
    name: str
    column: str
    spread: Spread
    best: str


class Data(TypedDict):
    about: About
    groupings: list[str]  # the empty name stands for the subsets of `add_subset`
    grouping: str | None
    offered: list[str]
    positive: str | None
    groups: list[Group]
    gaps: list[Gap]
    modelNames: ModelNames
    code: str  # the line that adds a grouping from Python
    card: Card | None


class Choices(TypedDict):
    data: str | None
    grouping: str | None
    model: str | None


class ColumnArgs(TypedDict):
    column: str


class Actions(CardActions):
    add: ColumnArgs
    trade_off: ColumnArgs
