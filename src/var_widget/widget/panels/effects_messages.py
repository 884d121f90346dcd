"""The Effects tab's messages. The shapes of its plots are in effects_plots.py."""

from typing import Annotated, Any, Literal, TypedDict

from var_widget.analysis.effects.study import Kind
from var_widget.arrays import FloatArray, IntArray
from var_widget.widget.messages import Paging
from var_widget.widget.panels.common_messages import About, NoArgs
from var_widget.widget.panels.effects_plots import Cluster, Heatmap, LabelCounts, Plot

Sort = Literal["importance", "disagreement", "clusters", "similarity", "histogram"]
Label = Annotated[Any, str | float | bool]
Names = list[str] | None  # the model of each line drawn, if the lines are models that have names or are few


class Drawing(TypedDict):
    """The params that a body was computed for, which lag behind the controls while Python works."""

    lines: Kind
    style: Literal["standard", "centred", "clustered"]
    response: Literal["label", "proba"]
    color: Literal["interaction", "prediction"]


class Choices(Drawing):
    data: str | None
    view: Literal["one-way", "two-way"]
    scale: Literal["shared", "local"]
    label: Label | None
    sort: Sort
    search: str
    type: Literal["any", "ordered", "nominal"]
    shape: Literal["any", "increasing", "decreasing", "mixed", "flat"]
    pair_sort: Literal["h", "variance"]
    page: int
    detail: list[str]
    pairs: list[list[str]]


class Features(Paging):
    kind: Literal["features"]
    sort: Sort
    sorts: list[Sort]
    extent: tuple[float, float]
    plots: list[Plot]
    names: Names
    highlighted: int


class Feature(TypedDict):
    kind: Literal["feature"]
    plot: Plot
    names: Names
    clusterOfDrawn: IntArray
    byLabel: list[LabelCounts]
    actual: Annotated[FloatArray, list[float | None]] | None  # for a quantity, the mean of each bar's rows
    clusters: list[Cluster]
    highlighted: int


class Pairs(Paging):
    kind: Literal["pairs"]
    extent: tuple[float, float]
    heatmaps: list[Heatmap]


class Pair(TypedDict):
    kind: Literal["pair"]
    heatmap: Heatmap
    margins: list[Plot]


class Ask(TypedDict):
    """The view needs so many predictions that the user is asked first."""

    kind: Literal["ask"]
    predictions: int


class Empty(TypedDict):
    kind: Literal["empty"]


Body = Features | Feature | Pairs | Pair | Ask | Empty


class Data(TypedDict):
    about: About
    leftOut: int  # rows that some model refuses
    features: list[str]
    classes: list[str]
    labels: list[Label]
    label: int
    width: float  # about how far a quantity varies, by which its digits are chosen
    drawn: Drawing
    body: Body


class Box(TypedDict):
    """A brush: x from 0 to 1 across the plot, y in the units of the lines."""

    feature: str
    x: tuple[float, float]
    y: tuple[float, float]


class ClusterArgs(TypedDict):
    feature: str
    cluster: int


class RequireArgs(TypedDict):
    feature: str
    direction: str
    on: str


class Meeting(TypedDict):
    meet: int
    of: int


class Requirement(TypedDict):
    """How many of the shown, and of the selected, models met a requirement when it was made."""

    column: str
    shown: Meeting
    selected: Meeting


class Actions(TypedDict):
    predict: NoArgs
    brush: Box
    require: RequireArgs
    cluster: ClusterArgs
    clear: NoArgs
