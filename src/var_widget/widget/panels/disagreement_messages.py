"""The Disagreement tab's messages."""

from typing import TypedDict

from var_widget.analysis.profiles import Field
from var_widget.arrays import Array
from var_widget.widget.messages import Paging
from var_widget.widget.panels.common_messages import About, Card, CardActions, ModelNames, NoArgs


class Summary(TypedDict):
    ambiguity: float
    discrepancy: float
    majority_acc: float
    reference: str
    referenceBy: str
    referenceAmong: bool
    bestAcc: float
    meanAcc: float
    contested: int


class Opened(TypedDict):
    label: str
    values: list[tuple[str, str]]


class Contested(TypedDict):
    row: int
    alike: int  # how many rows, this one included, no model can tell apart
    votes: Array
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
    scores: Scores | None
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
    classes: list[str]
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
