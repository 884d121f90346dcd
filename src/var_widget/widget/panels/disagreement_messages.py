"""The Disagreement tab's messages."""

from typing import TypedDict

from var_widget.analysis.profiles import Field
from var_widget.arrays import Array
from var_widget.widget.messages import Paging
from var_widget.widget.panels.common_messages import About, Card, CardActions, ModelNames, NoArgs


class Together(TypedDict):
    """The accuracy of the models' vote, or the RMSE of their mean prediction, beside the models' own."""

    score: float
    mean: float
    best: float


class Summary(TypedDict):
    """Shares of the rows for labels, and distances for a quantity."""

    ambiguity: float
    discrepancy: float
    together: Together
    reference: str
    referenceBy: str
    referenceAmong: bool
    contested: int


class Opened(TypedDict):
    label: str  # or the actual value of a quantity
    values: list[tuple[str, str]]


class Range(TypedDict):
    """What the models predict for one row of a quantity."""

    min: float
    mean: float
    max: float


class Contested(TypedDict):
    row: int
    alike: int  # how many rows, this one included, no model can tell apart
    votes: Array
    range: Range | None
    opened: Opened | None  # only once the user has asked for the rows' values


class Colored(TypedDict):
    """The profile that colours the plot, if it is not the open one, and its values that differ."""

    number: int
    differs: list[tuple[str, str]]


class Case(TypedDict):
    """Whose predictions are shown: the profile's if there is one, or else the row's."""

    row: int | None
    profile: dict[str, str] | None


class Scores(TypedDict):
    label: int
    min: float
    max: float
    models: int
    counts: Array


class CaseData(TypedDict):
    asked: Case
    number: int | None  # a profile has one once it has coloured the plot
    column: str
    votes: Array
    range: Range | None
    scores: Scores | None  # for a quantity, the values, counted from the least to the greatest
    scoresUpTo: int | None  # set where there are too many classifiers to ask each for its score


class Found(TypedDict):
    summary: Summary
    paging: Paging
    rows: list[Contested]
    fields: list[Field] | None
    colored: Colored | None
    case: CaseData | None


class Data(TypedDict):
    about: About
    classes: list[str]  # none for a quantity
    simplest: bool
    modelNames: ModelNames
    card: Card | None
    found: Found | None


class Choices(Case):
    data: str | None
    page: int
    values: bool
    model: str | None


class NumberArgs(TypedDict):
    number: int


class ClassArgs(Case):
    label: int  # a position among the classes


class SwitchArgs(TypedDict):
    on: bool


class Actions(CardActions):
    edit: NoArgs
    color: Case
    reopen: NumberArgs
    select_class: ClassArgs
    simplest: SwitchArgs
