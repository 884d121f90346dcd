"""The Structure tab's messages."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from var_widget.arrays import IntArray
from var_widget.widget.messages import Paging
from var_widget.widget.panels.common_messages import NoArgs


@dataclass(frozen=True)
class Part:
    """The items from `first` to `last` at the end of a path."""

    path: tuple[int, ...]
    first: int
    last: int
    kind: Literal["test", "leaf", "lump"]
    text: str
    exact: str  # every digit of a test; what a lump holds
    feature: int  # NO_FEATURE for a leaf, or a lump of several features
    shade: float  # 0 to 1: the threshold's rank among those of its feature
    models: int
    top: float  # as shares of the icicle's height
    height: float
    more: bool  # whether its paths go on into parts that are not sent


class Path(TypedDict):
    path: list[int]  # each turn is twice a test, plus 1 for "yes"


class Place(Path, total=False):
    """The end of a path, or only some of what models do there."""

    first: int
    last: int


class Zoom(Path):
    tests: list[str]
    text: str | None


class Rule(TypedDict):
    leaf: int
    conditions: list[str]
    exact: list[str]
    outcome: str
    models: int


class TreePaths(TypedDict):
    trees: int  # in scope
    models: int  # the trees that pass the filters
    features: list[str]
    maxDepth: int
    testing: IntArray  # for each feature, the models that test it at the chosen depth
    zoom: Zoom
    parts: list[Part]
    rules: list[Rule]
    rulePage: Paging


class SharedCondition(TypedDict):
    cut: int
    text: str  # without its feature's name
    exact: str
    models: int
    low: float  # the fewest and the most points that a card gives it, or amounts of a quantity
    high: float


class SharedFeature(TypedDict):
    feature: int
    name: str
    models: int
    conditions: list[SharedCondition]


class SharedLines(TypedDict):
    models: int  # the scorecards in scope
    label: str | None  # the class that points count towards; None for a quantity
    features: list[SharedFeature]  # the most used first
    paging: Paging


class Data(TreePaths):
    inScope: int  # models
    selected: bool
    canUndo: bool
    scorecards: SharedLines | None


class Choices(TypedDict):
    zoom: Place
    filters: list[tuple[int, str]]  # a depth, 1 at the root, and a feature tested there
    depth: int
    page: int
    cardPage: int


class RuleArgs(TypedDict):
    leaf: int


class ConditionArgs(TypedDict):
    cut: int


class FeatureArgs(TypedDict):
    feature: int
    used: bool


class Actions(TypedDict):
    select_part: Place
    select_rule: RuleArgs
    select_filtered: NoArgs
    select_condition: ConditionArgs
    select_feature: FeatureArgs
    undo: NoArgs
