"""The Importance tab's messages. `errors` are losses summed over the rows."""

from typing import Literal, TypedDict

from var_widget.analysis.verdicts import Verdict
from var_widget.arrays import FloatArray, IntArray
from var_widget.widget.messages import Params
from var_widget.widget.panels.common_messages import About, Card, IndexArgs, ModelNames

# What the bound's box counts from: the lowest loss, a model's, or zero.
BoundFrom = Literal["lowest", "model", "absolute"]


class Interval(TypedDict):
    lower: float
    upper: float
    lowerModel: str
    upperModel: str
    counts: IntArray


class Feature(TypedDict):
    features: list[str]
    column: str | None  # None for a column that no model could use
    verdict: Verdict
    using: int  # of the models shown, those that read it
    leaning: int  # and those whose loss rises when it is switched
    all: Interval | None  # None where no model's reliance is defined
    selection: Interval | None
    selectionLeans: bool  # every selected model does
    linear: tuple[float | None, float | None] | None  # for a quantity, the range over all good linear models


class Cost(TypedDict):
    """The rise in the best objective when the search is run without some features."""

    cost: float
    slack: float  # the rise that the set's bound allows
    withinBound: bool
    model: Literal["tree", "scorecard"]  # the kind that does best without them


class Details(TypedDict):
    features: list[str]
    beyond: tuple[float | None, float | None]  # the range of reliance, given the other features
    bounds: tuple[float | None, float | None] | None  # that allow for the sampling of rows
    cost: Cost | None  # None if it cannot be searched for, or has not been


class Resampled(TypedDict):
    features: list[str]
    quantiles: FloatArray  # 5%, 25%, 50%, 75% and 95%
    sharePositive: float
    low: float  # the ends of the histogram
    high: float
    counts: IntArray


class Resampling(TypedDict):
    done: int
    total: int
    models: Literal["trees", "scorecards"]  # which of the set's models are searched for again
    features: list[Resampled]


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
    wholeErrors: bool  # `errors` are numbers of rows
    judgedOn: str  # the rows on which a gain is told from noise
    judgedAt: float | None  # the threshold for that, if the set's own gives nearly every row one label
    groups: list[list[str]]  # of columns that move together
    details: Details | None
    resampling: Resampling | None  # None if the set cannot be searched again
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
    open: list[str]  # the features whose details are on show
    resampled: bool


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


class FeaturesArgs(TypedDict):
    features: list[str]


class Actions(TypedDict):
    plot: PlotFeatures
    select_model: IndexArgs
    narrow: NarrowArgs
    refer: ReferArgs
    figure: FeaturesArgs
    search_again: FeaturesArgs
    resample: Params
    estimate: Params
