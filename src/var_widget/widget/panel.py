"""What a tab is made of. See docs/panels.md."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from var_widget.analysis.datasets import Dataset
from var_widget.arrays import BoolArray, Positions
from var_widget.cache import Cache
from var_widget.model_table import ModelTable
from var_widget.rashomon import RashomonSet
from var_widget.widget.messages import Paging
from var_widget.widget.messages import Params as Params
from var_widget.widget.scene import Scene
from var_widget.widget.settings import View
from var_widget.widget.state import State, changed, with_positions

T = TypeVar("T")

MOST_DOWNLOAD_BYTES = 50_000_000


class NeedsArgument(Exception):
    """Raised by a tab that could serve the set if given more: what it lacks, and the line to type."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Copy:
    """Returned by an action to put text on the clipboard."""

    text: str


@dataclass(frozen=True)
class Download:
    """Returned by an action to save a file of at most `MOST_DOWNLOAD_BYTES`."""

    name: str
    content: str | bytes
    mime: str = "text/plain"


class Context:
    """What a tab sees, and what its actions can change.

    Models are given as positions, ascending, in the order of `rs.index`; `table.indices` turns them
    into model indices. An action's changes take effect together when it returns, or not at all.
    """

    def __init__(
        self,
        state: State,
        params: Params,
        memory: dict[str, Any],
        cache: Cache | None = None,
        in_app: bool = False,
    ) -> None:
        self.scene: Scene = state.loaded
        self.rs: RashomonSet = self.scene.rs  # what a user would call
        self.table: ModelTable = self.scene.table  # and the columns, rows and family behind it
        self.view: View = state.view
        self.selected: Positions = state.selection.positions
        self.params = params
        self.memory = memory  # this tab's own, for as long as the widget shows this set
        self.cache = cache or Cache()  # likewise, but only until the threshold or a dataset changes
        self.in_app = in_app  # the web app has no cell in which to type suggested code
        self.outcome = state
        self.opens: tuple[str, Params] | None = None

    @property
    def dataset(self) -> Dataset:
        """The rows that the param "data" names: by default the test rows, else the training rows."""
        return self.table.dataset(self.params.get("data"))

    @cached_property
    def shown(self) -> Positions:
        """The models that the filters and `max_models` let through."""
        return np.arange(len(self.rs)) if self.scene.shown is None else np.flatnonzero(self.scene.shown)

    @property
    def scope(self) -> Positions:
        """The selected models, or else all that are shown."""
        return self.selected if len(self.selected) else self.shown

    def set(self, **traits: Any) -> None:
        """Set traits of the widget, such as `x`, `filters` or `selected` (model indices)."""
        self.outcome = changed(self.outcome, traits)

    def select(self, models: Positions | BoolArray, combine: str = "replace") -> None:
        """Select those of these positions, or of this mask, that are shown; or "add" or "remove" them."""
        given = np.asarray(models)
        positions = np.flatnonzero(given) if given.dtype == bool else given.astype(np.int64, copy=False)
        self.outcome = with_positions(self.outcome, self.outcome.loaded.only_shown(positions), combine)

    def open(self, tab: str, /, **params: Any) -> None:
        """Open a tab, this one included, with some of its params changed."""
        self.opens = (tab, params)


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    compute: Callable[[Context, Any], Any]  # takes the tab's `Choices`, and returns its `Data`
    available: Callable[[ModelTable], bool] = lambda _: True
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # One that takes long can be a generator of the share that it has done: see long_work.py.
    actions: Mapping[str, Callable[[Context, Any], Any]] = field(default_factory=dict)
    # The fields of the view that `compute` reads. Every tab follows the selection, filters and columns.
    follows: tuple[str, ...] = ("x", "y", "color")
    # Run when the filters or the threshold change, in any tab, to keep what this one put on the plot true.
    on_filters: Callable[[Context], None] | None = None
    # The params that open a view of the user's rows. A shared page puts them back to their defaults.
    row_params: tuple[str, ...] = ()
    # In place of `compute` for a shared page, given the most models to list.
    shared: Callable[[Context, int], Any] | None = None


def page_of(items: Sequence[T], page: int, size: int) -> tuple[Sequence[T], Paging]:
    """The nearest page that there is, and what the browser's `Pager` needs to know of it."""
    number = min(max(page, 0), max(len(items) - 1, 0) // size)
    return items[number * size : (number + 1) * size], {"page": number, "size": size, "total": len(items)}
