"""The messages that several tabs share."""

from typing import Literal, TypedDict

from var_widget.scorecards.describe import ScorecardData
from var_widget.trees.describe import TreeData

# A model's index travels as text where it may be that of a vast source, too long for the browser's numbers.
ModelNames = dict[str, str]  # by index, the names of the models that a tab mentions, where they have names


class About(TypedDict):
    """Which models and rows a tab's numbers cover."""

    count: int
    which: Literal["selected", "shown", "starred"]
    held: str | None  # such as "1,000 sampled of 6,061,396", if the set holds only some of its source
    data: str  # the rows' name: "train", "test" or one given to `add_data`
    datasets: list[str]  # all the names that there are to choose from
    rows: int
    weighted: bool
    quantity: bool  # whether the models predict a number, and not a label


class RowsScore(TypedDict):
    data: str
    value: float
    weighted: bool


class Estimate(TypedDict):
    column: str
    title: str
    test: float
    expected: float
    low: float
    high: float
    benchmark: float | None  # that reference's value on the test rows


class Outlook(TypedDict):
    """What to expect of one model on new rows."""

    scores: list[Estimate]
    benchmark: str | None  # the reference that it is shown beside
    models: int  # that the intervals hold for


class Card(TypedDict):
    """A model that a link led to, whether or not the set holds it."""

    index: str
    held: bool
    shown: bool
    tree: TreeData | None
    scorecard: ScorecardData | None
    name: str | None
    label: str | None  # what to say of a model that has no diagram
    accuracy: list[RowsScore]  # for labels
    rmse: list[RowsScore]  # for a quantity
    outlook: Outlook | None


class NoArgs(TypedDict):
    pass


class PlotArgs(TypedDict, total=False):
    x: str
    y: str
    color: str


class IndexArgs(TypedDict):
    index: str


class CardActions(TypedDict):
    """The actions of a tab with plot menus and a model's card."""

    plot: PlotArgs
    select_model: IndexArgs
