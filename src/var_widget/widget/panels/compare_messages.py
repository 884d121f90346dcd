"""The Compare tab's messages: rules, counts and curves, but never rows."""

from typing import Annotated, Literal, TypedDict

from var_widget.arrays import Array
from var_widget.scorecards.describe import ScorecardData
from var_widget.trees.describe import TreeData
from var_widget.widget.messages import Params

Key = int | str  # a model's index, or a reference's name


class Payoffs(TypedDict):
    tp: float
    fp: float
    fn: float
    tn: float


class LiftBins(TypedDict):
    low: Array
    high: Array
    rows: Array
    predicted: Array
    actual: Array


class Curves(TypedDict):
    """By falling threshold, from an infinite one."""

    threshold: Annotated[Array, list[float | None]]
    fpr: Annotated[Array, list[float | None]]
    tpr: Annotated[Array, list[float | None]]
    profit: Array


class AtThresholds(TypedDict):
    """At the thresholds 0, 0.01, ... 1."""

    tp: Array
    fp: Array
    fn: Array
    tn: Array
    acc: Array
    f1: Array
    precision: Array
    recall: Array
    fpr: Array
    profit: Array


class BestThreshold(TypedDict):
    threshold: float | None
    flagged: float
    profit: float
    as_predicted: float


class Drawing(TypedDict):
    kind: str
    tree: TreeData | None
    scorecard: ScorecardData | None
    marked: list[int]


class Side(Drawing):
    index: Key
    name: str
    lift: LiftBins


class ResidualBins(TypedDict):
    low: Array
    high: Array
    rows: Array
    predicted: Array
    mean: Array
    p10: Array
    p90: Array


class QuantitySide(Side):
    residuals: ResidualBins


class LabelSide(Side):
    curve: Curves
    auc: float | None
    thresholds: AtThresholds
    best: BestThreshold


class MetricRow(TypedDict):
    metric: str
    a: float | None
    b: float | None
    difference: float | None
    better: Literal["higher", "lower", "nearer zero"]


class PairedGap(TypedDict):
    only_a: float
    only_b: float
    verdict: str


class Verdict(TypedDict):
    """B less A, with an interval that holds for any pair from the set."""

    metric: str  # a metric, or a gap's column
    difference: float
    low: float
    high: float
    winner: Literal["a", "b"] | None


class RuleRow(TypedDict):
    rule: int
    conditions: str
    rows: float
    leaves: tuple[int, int] | None


class QuantityRule(RuleRow):
    a_says: float
    b_says: float
    actual: float
    a_mae: float
    b_mae: float


class LabelRule(RuleRow):
    disagree: float
    a_says: str
    b_says: str
    a_right: float
    b_right: float


class Disagreements(TypedDict):
    count: int  # of all the rules
    disagree: int  # rows, whatever their weight
    share: float
    exact: bool


class LabelRules(Disagreements):
    shown: list[LabelRule]


class QuantityRules(Disagreements):
    shown: list[QuantityRule]


class Rates(TypedDict):
    rows: Array
    a: Array
    b: Array
    actual: Array


class DualLift(Rates):
    low: Array
    high: Array


class Periods(Rates):
    a_fit: Array  # accuracy, or mean absolute error
    b_fit: Array
    x: Array
    names: list[str]
    undated: float


class Timeline(TypedDict):
    columns: list[str]
    column: str | None
    given: bool
    series: Periods | None
    error: str | None


class Blend(TypedDict):
    weight_b: Array
    fit: Array  # accuracy, or RMSE


class AnyView(TypedDict):
    rows: int
    notes: list[str]
    about: str
    training: bool
    metrics: list[MetricRow]
    gap: PairedGap
    verdicts: list[Verdict]
    dual: DualLift
    time: Timeline
    blend: Blend


class LabelView(AnyView):
    task: Literal["classification"]
    models: tuple[LabelSide, LabelSide]
    rules: LabelRules
    classes: list[str]
    klass: int


class QuantityView(AnyView):
    task: Literal["regression"]
    models: tuple[QuantitySide, QuantitySide]
    rules: QuantityRules


View = LabelView | QuantityView


class Calls(TypedDict):
    """The Python that gives this comparison, as it is and with a time for each row."""

    plain: str
    timed: str


class ViewChoices(TypedDict):
    klass: int | None
    bins: int
    payoff: Payoffs
    time: str | None


class Shown(TypedDict):
    """A comparison alone in a cell."""

    view: View
    calls: Calls
    params: ViewChoices


class RowsOffered(TypedDict):
    data: str
    subset: str | None
    label: str


class Data(TypedDict):
    view: View
    calls: Calls
    selected: int
    shown: int
    choices: list[RowsOffered]
    chosen: int  # the place among `choices` of the rows on show
    references: list[str]
    tooFewRows: bool  # to call any model the best
    canApply: bool  # whether the set can take a threshold on the class on show


class Choices(ViewChoices):
    a: Key | None
    b: Key | None
    data: str | None
    subset: str | None


class NewColumn(TypedDict):
    name: str


class WhichSide(TypedDict):
    side: Literal["a", "b"]


class Actions(TypedDict):
    add_payoff: NewColumn
    apply_threshold: WhichSide
    export: Params
