"""The Importance tab's messages. `errors` are weights of wrong rows, or their number where rows have none."""

from typing import Literal, TypedDict

from var_widget.arrays import IntArray
from var_widget.widget.panels.common_messages import About, Card, IndexArgs, ModelNames

# What the bound's box counts from: the lowest loss, a model's, or zero.
BoundFrom = Literal["lowest", "model", "absolute"]


class Interval(TypedDict):
    lower: float
    upper: float
    lowerModel: str
    upperModel: str
    verdict: Literal["needed", "optional", "unused"]
    counts: IntArray


class Feature(TypedDict):
    features: list[str]
    column: str
    all: Interval | None  # None where no model's reliance is defined
    selection: Interval | None


class OtherBound(TypedDict):
    """A bound on the loss over rows that the tab is not showing."""

    data: str
    bound: float


class Data(TypedDict):
    about: About
    total: float  # the weight of all the rows
    neutral: float
    exact: bool
    waiting: bool
    selected: int
    covers: int  # the number of models that the intervals cover
    whole: bool
    flawless: int  # models with no loss, which have no ratio
    errors: tuple[float, float]  # the least and greatest of a held model
    referenceErrors: float
    bound: float | None  # the top of the widget's filter on the loss
    otherBound: OtherBound | None
    names: list[str]
    features: list[Feature]
    modelNames: ModelNames
    card: Card | None


class Choices(TypedDict):
    data: str | None
    kind: Literal["ratio", "difference"]
    sets: list[list[str]]
    bound: BoundFrom
    reference: str | None
    estimated: list[str]
    model: str | None


class PlotFeatures(TypedDict, total=False):
    x: list[str]
    y: list[str]
    color: list[str]


class ErrorsArgs(TypedDict):
    errors: float | None


class NarrowArgs(ErrorsArgs, total=False):
    data: str


class ReferArgs(TypedDict):
    index: str | None


class FigureArgs(TypedDict):
    features: list[str]


class Actions(TypedDict):
    plot: PlotFeatures
    select_model: IndexArgs
    narrow: NarrowArgs
    refer: ReferArgs
    figure: FigureArgs
