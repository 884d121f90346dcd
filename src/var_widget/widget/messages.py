"""What travels between Python and the browser. js/messages.ts names the same types and fields."""

from collections.abc import Mapping
from typing import Any, TypedDict, get_origin, get_type_hints


class Packed(TypedDict):
    """Numbers as bytes: each is `offset + scale * stored`."""

    dtype: str
    data: bytes
    offset: float
    scale: float


class AxisData(TypedDict):
    name: str
    categories: list[str] | None


class TextData(TypedDict):
    """A text column, or the models' names, for the first model of each mark."""

    name: str | None
    values: list[str]
    codes: Packed


class MarksData(TypedDict):
    key: int
    extent: list[float]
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


class SurfaceData(TypedDict):
    key: int
    extent: list[float]
    resolution: int
    levels: bytes  # deflated int16: each pixel's level less that of the pixel below it
    low: float
    step: float
    support: bytes  # a square of opacities
    smoothing: float
    stray: float  # the share of it that is far from the values near it, or 0 if too small to matter


class DetailData(TypedDict):
    extent: list[float]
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
    noise: list[Guide]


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
    group: str
    description: str
    better: str | None
    text: bool


class KernelData(TypedDict):
    name: str
    label: str
    formula: str


class TabTitle(TypedDict):
    name: str
    title: str


class SourceData(TypedDict):
    key: int
    size: int
    summary: str
    positive: str | None  # the positive label, unless it is 1 or true, which go without saying
    notes: list[str]
    columns: list[ColumnData]
    kernels: list[KernelData]
    smoothingRange: list[float]
    mostPins: int
    tabs: list[TabTitle]
    upload: str | None
    canRestore: bool


class HistogramData(TypedDict):
    name: str
    lows: list[float]
    highs: list[float]
    counts: list[int]
    selected: list[int]
    values: list[str | None] | None  # of each bin, in a column of text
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


class Needs(TypedDict):
    message: str
    code: str


class TabData(TypedDict):
    name: str
    revision: int
    params: dict[str, Any]
    data: Any
    error: str | None
    needs: Needs | None
    reset: dict[str, Any] | None  # if the params that were kept fail, their defaults


class Reply(TypedDict):
    id: str
    error: str | None
    result: Any


class HelloRequest(TypedDict):
    type: str


class SetRequest(TypedDict):
    type: str
    traits: dict[str, Any]


class BrushRequest(TypedDict):
    type: str
    shape: str  # "box" by two corners, "lasso", or "pareto" with no points
    points: list[Any]
    axes: list[str]
    combine: str


class PinBrushRequest(TypedDict):
    type: str
    key: int  # of the pinned view's marks
    shape: str
    points: list[Any]
    combine: str


class GalleryRequest(TypedDict):
    type: str
    trait: str  # "kernel" or "smoothing"


class PickRequest(TypedDict):
    type: str
    key: int
    mark: int
    combine: str


class ZoomRequest(TypedDict):
    type: str
    extent: list[float]
    axes: list[str]


class TabRequest(TypedDict):
    type: str
    name: str
    params: dict[str, Any]


class ActRequest(TypedDict):
    type: str
    tab: str
    action: str
    args: dict[str, Any]


class UploadRequest(TypedDict):
    type: str
    name: str
    offset: int
    size: int


class RestoreRequest(TypedDict):
    type: str


class HistoryRequest(TypedDict):
    type: str
    back: bool


class ViewsRequest(TypedDict):
    type: str
    count: int  # of the widget's views on the page


class AnswerUploadRequest(TypedDict):
    type: str
    replace: bool


class PageRequest(TypedDict):
    type: str


REQUESTS: dict[str, type] = {
    "hello": HelloRequest,
    "set": SetRequest,
    "brush": BrushRequest,
    "pin_brush": PinBrushRequest,
    "gallery": GalleryRequest,
    "pick": PickRequest,
    "zoom": ZoomRequest,
    "tab": TabRequest,
    "act": ActRequest,
    "upload": UploadRequest,
    "restore": RestoreRequest,
    "history": HistoryRequest,
    "views": ViewsRequest,
    "answer_upload": AnswerUploadRequest,
    "page": PageRequest,
}


def check_request(request: Any) -> str:
    """The request's type, once its fields are known to be those of that type."""
    kind = request.get("type") if isinstance(request, Mapping) else None
    if not isinstance(kind, str) or kind not in REQUESTS:
        raise ValueError("The browser sent a request of no known type.")
    for name, hint in get_type_hints(REQUESTS[kind]).items():
        if type(request.get(name)) is not (get_origin(hint) or hint):
            raise ValueError(f"The browser sent a {kind!r} request without a valid {name!r}.")
    return kind
