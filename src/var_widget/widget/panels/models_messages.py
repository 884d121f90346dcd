"""The Models tab's messages."""

from typing import Annotated, Literal, TypedDict

from var_widget.arrays import Array
from var_widget.scorecards.describe import ScorecardData
from var_widget.trees.describe import TreeData
from var_widget.widget.messages import Point
from var_widget.widget.panels.common_messages import Outlook

Cell = float | str | None  # in a column of numbers, text stands for an infinity


class Row(TypedDict):
    model: int
    name: str | None
    values: list[Cell]
    dot: Point | None
    alike: int  # other models that the row stands for, since they predict as it does


class Confusion(TypedDict):
    data: str
    weighted: bool
    labels: list[str]
    # [actual, predicted], with one more column if the model gives some rows no prediction.
    counts: Annotated[Array, list[list[float]]]


class Residuals(TypedDict):
    """One model of a quantity on one set of rows, as weights of rows in bins of equal width."""

    data: str
    weighted: bool
    refused: int  # rows that get no prediction, and are in no bin
    rmse: float
    mean: float  # of the residuals
    span: tuple[float, float]  # of the actual and the predicted values
    cells: list[tuple[int, int, float]]  # the bin of the actual value, that of the predicted, and the weight
    reach: float  # the residuals' bins run from -reach to reach
    counts: Array  # one for each bin; the cells have as many on each side


class Details(TypedDict):
    model: int
    name: str | None
    kind: str | None
    tree: TreeData | None
    scorecard: ScorecardData | None
    rules: str | None
    exports: dict[str, str] | None
    facts: list[tuple[str, Cell]] | None
    confusion: list[Confusion]
    residuals: list[Residuals]
    outlook: Outlook | None


class Offline(TypedDict):
    """The first models of the table, and every starred one, for a page with no Python."""

    rows: list[Row]
    starred: list[Row]
    details: dict[int, Details]


class Data(TypedDict):
    listing: Literal["starred", "selected", "shown"]
    total: int  # models
    lines: int  # of the table, which are fewer where models that predict alike share one
    alike: int | None  # the model whose alikes alone are listed
    recommended: int | None  # among the models listed
    page: int
    pageRows: int
    sort: str  # "index", "name" or "column:<name>"
    descending: bool
    columns: list[str]
    rows: list[Row]
    details: Details | None
    listed: bool  # whether the table lists the model of `details`, on any page
    stars: list[int]
    notes: dict[int, str]
    offline: Offline | None


class Choices(TypedDict):
    sort: str | None
    descending: bool
    page: int
    columns: list[str] | None
    model: int | None
    starred: bool
    alike: int | None


class ModelArgs(TypedDict):
    model: int


class StarArgs(ModelArgs):
    starred: bool


class NoteArgs(ModelArgs):
    text: str


class ExportArgs(ModelArgs, total=False):
    format: str  # a file extension
    dialect: str
    copy: bool


class CsvArgs(TypedDict, total=False):
    every: bool  # all columns, not only the table's
    scope: bool  # the models in scope, even while the shortlist is listed


class PairArgs(TypedDict):
    a: int
    b: int | str  # or a reference's name


class Actions(TypedDict):
    star: StarArgs
    note: NoteArgs
    export: ExportArgs
    csv: CsvArgs
    compare: PairArgs
    go_to: ModelArgs
