"""What travels between Python and the browser. `python -m tools.typescript` writes js/messages.ts from it.

`Annotated[A, B]` is an `A` in Python that the browser knows more exactly as a `B`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypedDict, get_args, get_origin, get_type_hints

Extent = Annotated[list[float], tuple[float, float, float, float]]  # x0, x1, y0, y1
Point = Annotated[list[float], tuple[float, float]]
Range = tuple[float | None, float | None]
Values = list[str | None]  # of a text column, where None stands for a missing value
Limit = Range | Values
Combine = Annotated[str, Literal["replace", "add", "remove"]]
Axes = Annotated[list[str], tuple[str, str]]
Params = dict[str, Any]


class Packed(TypedDict):
    """Numbers as bytes: each is `offset + scale * stored`."""

    dtype: Annotated[str, Literal["uint8", "uint16", "uint32", "float32", "float64"]]
    data: bytes
    offset: float
    scale: float


class ReferenceData(TypedDict):
    """A reference at its place on a plot's axes, which may be out of view."""

    name: str
    x: float
    y: float


class AxisData(TypedDict):
    name: str
    title: str
    categories: list[str] | None


class TextData(TypedDict):
    """A text column, or the models' names, for the first model of each mark."""

    name: str | None
    values: list[str]
    codes: Packed


class MarksData(TypedDict):
    key: int
    extent: Extent
    exact: bool  # a mark is one position, not a cell
    complete: bool  # zooming in has nothing to add
    xAxis: AxisData
    yAxis: AxisData
    colorAxis: AxisData
    x: Packed
    y: Packed
    count: Packed
    first: Packed
    mean: Packed
    low: Packed
    high: Packed
    texts: list[TextData]
    references: list[ReferenceData]


class SurfaceData(TypedDict):
    key: int
    extent: Extent
    resolution: int
    levels: bytes  # deflated int16: each pixel's level less that of the pixel below it
    low: float
    step: float
    support: bytes  # a square of opacities
    smoothing: float
    stray: float  # the share of it that is far from the values near it, or 0 if too small to matter


class DetailData(TypedDict):
    extent: Extent
    marks: MarksData | None
    surface: SurfaceData | None


class Guide(TypedDict):
    """A labelled band, drawn whenever its column is an axis. None leaves an end open."""

    column: str
    low: float | None
    high: float | None
    label: str


class FrontData(TypedDict):
    x: list[float]  # from the best x to the best y
    y: list[float]
    models: int


class OverlayData(TypedDict):
    front: FrontData | None
    noise: list[Guide] | None  # None until a `BandRequest`, so that the plot does not wait for it


class StarData(TypedDict):
    """A starred model that is shown, at its place on one plot's axes."""

    pin: int | None  # the key of a pinned view's marks, or None for the main plot
    model: int
    name: str | None
    x: float
    y: float


class PinData(TypedDict):
    caption: str
    marks: MarksData
    surface: SurfaceData | None


class PreviewData(TypedDict):
    value: str | float
    error: float | None  # leave-one-out
    stray: float
    low: float
    step: float


class GalleryData(TypedDict):
    resolution: int
    previews: list[PreviewData]


class ColumnData(TypedDict):
    name: str
    title: str
    group: str
    description: str
    better: Literal["higher", "lower"] | None
    text: bool


class KernelData(TypedDict):
    name: str
    label: str
    formula: str


class TabTitle(TypedDict):
    name: str
    title: str


class HeadlineData(TypedDict):
    """The parts of "1,445 trees predict default = yes (12% of 5,000 rows)"."""

    subject: str
    target: str
    rows: str | None


class StandingData(TypedDict):
    who: str  # such as "The best shown"
    verdict: str  # such as "is 0.027 of AUC behind boosting"
    remark: str | None  # a doubt, or both models' scores where the verdict gives no number


class AdviceData(TypedDict):
    standing: StandingData | None
    caution: str | None
    cost: str | None  # of the requirements
    deferred: bool  # the set is so large that these wait for an `EstimateRequest`


class SourceData(TypedDict):
    key: int
    size: int
    summary: str
    headline: HeadlineData | None
    lacksReferences: bool  # and it has the training rows to fit them to
    hasRows: bool  # of data, on which the models are scored
    takesThreshold: bool
    notes: list[str]  # that warn of something
    routineNotes: list[str]  # that only say how the set was made
    columns: list[ColumnData]
    kernels: list[KernelData]
    smoothingRange: Annotated[list[float], tuple[float, float]]
    mostPins: int
    tabs: list[TabTitle]
    upload: str | None
    canRestore: bool


class HistogramData(TypedDict):
    name: str
    requirement: str  # the column's filter, in words
    left: int | None  # models that pass it and the filters before it; None if it limits nothing
    lows: list[float]
    highs: list[float]
    counts: list[int]
    selected: list[int]
    values: Values | None  # of each bin, in a column of text
    unlisted: int  # values of text that have no bin here


class CountsData(TypedDict):
    shown: int
    positions: int
    undrawn: int
    uncolored: int
    selected: int
    selectedHidden: int  # not in `selected`: they come back when a filter is loosened
    selectedUnseen: int
    perMark: dict[str, Packed]  # selected models, by the key of the marks
    histograms: list[HistogramData]


class HistoryData(TypedDict):
    """How many steps can be undone, and redone."""

    undo: int
    redo: int


class Paging(TypedDict):
    """A page from 0, the items on a page, and the items in all."""

    page: int
    size: int
    total: int


class Needs(TypedDict):
    message: str
    code: str


class TabData(TypedDict):
    name: str
    revision: int
    params: Params
    data: Any
    error: str | None
    needs: Needs | None
    reset: Params | None  # if the params that were kept fail, their defaults


class UploadChoices(TypedDict):
    """The form that asks what an uploaded file is."""

    kind: Literal["data", "metrics"] | None
    sheet: str | None
    target: str | None
    positive: str | None
    exclude: list[str]
    groups: list[str]
    missing: str  # codes, with commas between


class UploadColumn(TypedDict):
    name: str
    values: str  # their range, or the first few
    empty: int
    labels: list[str]  # if it has exactly two


class UploadData(TypedDict):
    key: int  # another for each file and sheet
    name: str
    sheets: list[str]
    rows: int
    columns: list[UploadColumn]
    choices: UploadChoices
    fitting: bool
    error: str | None


class Drawn(TypedDict):
    """The traits that only Python sets."""

    _source: SourceData | None
    _marks: MarksData | None
    _surface: SurfaceData | None
    _detail: DetailData | None
    _overlay: OverlayData | None
    _pins: list[PinData] | None
    _stars: list[StarData] | None
    _in_app: bool
    _file: str | None  # that the command was started with
    _upload_form: UploadData | None
    _question: str | None  # what a change of set would lose, while it waits for the user's consent
    _counts: CountsData | None
    _advice: AdviceData | None
    _history: HistoryData | None
    _tab: TabData | None
    _revision: int


class PinnedView(TypedDict):
    x: str
    y: str
    color: str
    kernel: str
    smoothing: float | Literal["auto"]
    max_models: int | None
    filters: dict[str, Limit]


class Result(TypedDict, total=False):
    value: Any
    copy: str  # text for the clipboard
    download: str  # the name of a file, whose content is the reply's buffer
    mime: str


class Reply(TypedDict):
    id: str
    error: str | None
    result: Annotated[Any, Result | None]


class HelloRequest(TypedDict):
    type: Literal["hello"]


class SetRequest(TypedDict):
    type: Literal["set"]
    traits: Params


class BrushRequest(TypedDict):
    type: Literal["brush"]
    shape: Annotated[str, Literal["box", "lasso", "pareto"]]  # a box has two corners, and "pareto" no points
    points: list[Point]
    axes: Axes
    combine: Combine


class PinBrushRequest(TypedDict):
    type: Literal["pin_brush"]
    key: int  # of the pinned view's marks
    shape: Annotated[str, Literal["box", "lasso"]]
    points: list[Point]
    combine: Combine


class GalleryRequest(TypedDict):
    type: Literal["gallery"]
    trait: Annotated[str, Literal["kernel", "smoothing"]]


class PickRequest(TypedDict):
    type: Literal["pick"]
    key: int
    mark: int
    combine: Combine


class ZoomRequest(TypedDict):
    type: Literal["zoom"]
    extent: Extent
    axes: Axes


class TabRequest(TypedDict):
    type: Literal["tab"]
    name: str
    params: Params


class ActRequest(TypedDict):
    type: Literal["act"]
    tab: str
    action: str
    args: Params


class UploadRequest(TypedDict):
    type: Literal["upload"]
    name: str
    offset: int
    size: int


class UploadStepRequest(TypedDict):
    type: Literal["upload_step"]
    step: Annotated[str, Literal["choose", "submit", "finish", "stop", "cancel"]]
    choices: Annotated[Params, UploadChoices]


class FitProgressRequest(TypedDict):
    type: Literal["fit_progress"]


class RestoreRequest(TypedDict):
    type: Literal["restore"]


class HistoryRequest(TypedDict):
    type: Literal["history"]
    back: bool


class ViewsRequest(TypedDict):
    type: Literal["views"]
    count: int  # of the widget's views on the page


class AnswerUploadRequest(TypedDict):
    type: Literal["answer_upload"]
    replace: bool


class ReferencesRequest(TypedDict):
    type: Literal["references"]


class BandRequest(TypedDict):
    type: Literal["band"]


class EstimateRequest(TypedDict):
    type: Literal["estimate"]


class SaveRequest(TypedDict):
    type: Literal["save"]
    rows: bool


class ReportRequest(TypedDict):
    type: Literal["report"]
    model: str  # an index, or empty for the first starred model


class PageRequest(TypedDict):
    type: Literal["page"]


Request = (
    HelloRequest
    | SetRequest
    | BrushRequest
    | PinBrushRequest
    | GalleryRequest
    | PickRequest
    | ZoomRequest
    | TabRequest
    | ActRequest
    | UploadRequest
    | UploadStepRequest
    | FitProgressRequest
    | RestoreRequest
    | HistoryRequest
    | ViewsRequest
    | AnswerUploadRequest
    | PageRequest
    | ReportRequest
    | SaveRequest
    | ReferencesRequest
    | EstimateRequest
    | BandRequest
)
REQUESTS: dict[str, type] = {get_args(get_type_hints(each)["type"])[0]: each for each in get_args(Request)}


def check_request(request: Any) -> str:
    """The request's type, once its fields are known to be those of that type."""
    kind = request.get("type") if isinstance(request, Mapping) else None
    if not isinstance(kind, str) or kind not in REQUESTS:
        raise ValueError("The browser sent a request of no known type.")
    for name, hint in get_type_hints(REQUESTS[kind]).items():
        if name != "type" and type(request.get(name)) is not (get_origin(hint) or hint):
            raise ValueError(f"The browser sent a {kind!r} request without a valid {name!r}.")
    return kind
