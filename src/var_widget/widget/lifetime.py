"""When a widget may be freed: once no variable holds it and no output shows it.

Left alone, ipywidgets and IPython keep every widget until the kernel ends, and with it all its models.
"""

import gc
import warnings
import weakref
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

with warnings.catch_warnings():
    # ipywidgets has no other name for its table of open widgets, nor for `_handle_msg` below.
    # pyproject.toml caps its version, and tests/widget/test_lifetime.py fails if either changes.
    warnings.simplefilter("ignore", DeprecationWarning)
    OPEN_WIDGETS: dict[str, Any] = ipywidgets.Widget.widgets

JUPYTER_COMMS = ("comm", "ipykernel")  # other hosts, such as marimo, close their widgets themselves


class Lifetime:
    """Has ipywidgets hold one widget while it is on screen, and refer to it weakly at other times."""

    def __init__(self, widget: Any) -> None:
        self._widget = weakref.ref(widget)
        self.cells: set[str | None] = set()  # whose outputs show it; None where the host names no cell
        self._views = 0
        if type(widget.comm).__module__.partition(".")[0] in JUPYTER_COMMS:
            handler = weakref.WeakMethod(widget._handle_msg)
            widget.comm.on_msg(lambda message: (handle := handler()) and handle(message))
            if hasattr(widget, "on_displayed"):  # ipywidgets 7 shows a widget without `_repr_mimebundle_`
                widget.on_displayed(lambda *_, **__: self.displayed())
            _LIFETIMES.add(self)
            self._hold()

    def displayed(self) -> None:
        shell = get_ipython()
        request = getattr(shell, "parent_header", None) or {}
        self.cells.add((request.get("metadata") or {}).get("cellId"))
        if shell is not None:
            for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
                if callback not in shell.events.callbacks[event]:
                    shell.events.register(event, callback)
        self._hold()

    def count_views(self, count: int) -> None:
        """A named cell outlasts its views: its notebook may be closed, and then opened again."""
        self._views = count
        if not count:
            self.cells.discard(None)
        self._hold()

    def leave(self, cell: str) -> None:
        """Running a cell again removes its output, so IPython's `Out` should not keep that either."""
        self.cells.discard(cell)
        if not self.cells and (widget := self._widget()) is not None:
            shell: Any = get_ipython()
            outputs = shell.history_manager.output_hist
            for number in [number for number, each in outputs.items() if each is widget]:
                del outputs[number]
                for names in (shell.user_ns, shell.user_ns_hidden):
                    if names.get(f"_{number}") is widget:
                        del names[f"_{number}"]
        self._hold()

    def _hold(self) -> None:
        widget = self._widget()
        if widget is not None and widget.comm is not None and self in _LIFETIMES:
            OPEN_WIDGETS[widget.model_id] = widget if self.cells or self._views else weakref.proxy(widget)


_LIFETIMES = weakref.WeakSet[Lifetime]()
_replaced: list[str] = []  # the running cell, if it showed a widget before


def _before_cell(info: Any) -> None:
    cell = getattr(info, "cell_id", None)
    for lifetime in list(_LIFETIMES):
        if cell is not None and cell in lifetime.cells:
            lifetime.leave(cell)
            _replaced.append(cell)


def _after_cell(_: Any) -> None:
    # Python's own collections go by the number of objects, and a million models are a few large arrays.
    if _replaced:
        _replaced.clear()
        gc.collect()
