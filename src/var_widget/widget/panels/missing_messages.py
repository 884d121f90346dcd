"""The Missing data tab's messages."""

from typing import TypedDict

from var_widget.analysis.missing import Pattern
from var_widget.analysis.spread import Spread
from var_widget.analysis.what_if import Fate
from var_widget.widget.messages import Paging
from var_widget.widget.panels.common_messages import About, Card, CardActions, ModelNames


class Score(TypedDict):
    spread: Spread | None  # None for a quantity where every model refuses some row
    column: str


class Best(TypedDict):
    index: str | None  # None where the rows are too few to name a model, or while it is pending
    pending: bool  # it takes a while to find, and the user has not asked for it


class Scores(TypedDict):
    coverage: Score
    performance: Score  # accuracy, or for a quantity RMSE
    residual: Score | None  # for a quantity
    refusing: int  # models that have no RMSE, since they refuse some row
    best: Best


class PatternRow(TypedDict):
    features: tuple[str, ...]
    subset: str
    exactly: int
    atLeast: int
    scores: Scores | None  # None for a pattern that no row has


class Unread(TypedDict):
    """The columns that have gaps but that no model reads, and the rows with no gap in any column."""

    columns: list[str]
    completeRows: int


class FateScores(TypedDict):
    before: Spread | None
    after: Spread | None
    best: Best


class FateRow(TypedDict):
    fate: Fate
    models: int
    scores: FateScores | None  # None where no model has this fate, or the fate is to give no answer


class Flip(TypedDict):
    """The share of the rows that a model moves into a class."""

    label: str
    spread: Spread


class Changes(TypedDict):
    """Over the models that change some decision."""

    models: int
    flipped: Spread | None  # for labels
    shift: Spread | None  # for a quantity, of the mean prediction
    flips: list[Flip]
    coverage: Score


class WhatIf(TypedDict):
    column: str  # of the accuracy or the RMSE without the features
    fates: list[FateRow]
    changes: Changes | None


class Data(TypedDict):
    about: About
    paging: Paging
    blocks: list[Pattern]  # features that the same rows miss
    atLeast: bool
    patterns: list[PatternRow]
    names: tuple[str, ...]
    unread: Unread
    leastRows: int  # from which a best model is named
    expected: bool  # whether best models go by expected values, which training rows cannot give
    whatIf: WhatIf | None
    modelNames: ModelNames
    card: Card | None


class Choices(TypedDict):
    data: str | None
    at_least: bool
    focus: list[str]
    page: int
    without: list[str]
    find_best: bool
    model: str | None


class FateArgs(TypedDict):
    fate: Fate


class Actions(CardActions):
    select_fate: FateArgs
