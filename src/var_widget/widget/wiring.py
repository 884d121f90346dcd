"""The wiring between a widget's state, the traits that are drawn, and the browser's requests."""

import copy
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from pathlib import PurePath
from typing import Any

import anywidget
import traitlets
from traitlets.utils.bunch import Bunch

from var_widget.rashomon import RashomonSet
from var_widget.references import add_standard_references
from var_widget.registry import Registry
from var_widget.saving import files as saved
from var_widget.saving.archive import SUFFIX, File
from var_widget.widget import requests, work_in_progress
from var_widget.widget.advice import advice
from var_widget.widget.carry_over import carried_shortlist, continues
from var_widget.widget.encode import next_key
from var_widget.widget.gallery import gallery
from var_widget.widget.lifetime import Lifetime
from var_widget.widget.messages import HistoryData, Reply, check_request
from var_widget.widget.page import page, title_of
from var_widget.widget.panel import Download
from var_widget.widget.panels.models import OFFLINE_MODELS, Shortlist, starred
from var_widget.widget.readout import counts_data, detail_data, source_data
from var_widget.widget.reporting import report
from var_widget.widget.stars import stars_data
from var_widget.widget.state import TRAIT_NAMES, State, changed, recorded, travelled
from var_widget.widget.tabs import Tabs, action_reply, explain
from var_widget.widget.thread_sync import ThreadSync

TRANSITIONS: dict[str, Callable[[State, Any], State]] = {
    "hello": lambda state, _: state,
    "set": requests.set_traits,
    "brush": requests.select_shape,
    "pin_brush": requests.select_in_pin,
    "pick": requests.select_mark,
    "zoom": requests.zoom,
    "band": requests.with_band,
    "estimate": lambda state, _: replace(state, estimating=True),
    "history": lambda state, request: travelled(state, request["back"]),
}


COUNTED = ("scene", "selection", "detail", "pins")  # the parts of a state that its counts follow


def _advised(state: State) -> object:
    """The parts of a state that its advice follows."""
    view = state.view
    return state.scene and (
        state.scene.table.registry,
        state.estimating,
        view.threshold,
        view.max_models,
        view.filters,
    )


def _drawn(default: Any = None) -> Any:
    return traitlets.Any(default).tag(sync=True, drawn=True)


class Wired(anywidget.AnyWidget):
    """Holds one state. Each change to it reaches the browser whole, in one message."""

    _esm: Any
    _css: Any

    _source = _drawn()
    _marks = _drawn()
    _surface = _drawn()
    _detail = _drawn()
    _overlay = _drawn()
    _pins = _drawn()
    _stars = _drawn()
    _in_app = _drawn(False)
    _file = _drawn()
    _upload_form = _drawn()
    _question = _drawn()
    _counts = _drawn()
    _advice = _drawn()
    _history = _drawn()
    _tab = _drawn()
    _revision = _drawn(0)  # when it is not that of `_tab`, the browser asks for the tab again
    _touched = _drawn("")  # set by the browser after a change, because marimo reruns cells only then

    def __init__(self, state: State) -> None:
        self._state = State()
        self._threads = ThreadSync()
        self._tabs: dict[Registry, Tabs] = {}  # a set has one registry, whatever its threshold
        self._stale: set[str] | None = None
        self._gesture: str | None = None  # to which the changes now being made belong
        self._notifying = False
        if os.environ.get("ANYWIDGET_HMR") != "1":
            # Given files, anywidget would keep this widget for ever, to tell it when they change.
            self._esm, self._css = str(self._esm), str(self._css)
        # Set before the comm opens, so that the first view travels once.
        super().__init__(**self._adopt(state))
        self.on_msg(type(self)._receive)
        self._lifetime = Lifetime(self)

    @property
    def models(self) -> RashomonSet:
        """The set on show.

        Returns
        -------
        RashomonSet

        Examples
        --------
        >>> len(w.models) == len(rs)
        True
        """
        return self._state.loaded.rs

    def update(self, **traits: Any) -> None:
        """Set several traits at once. If one is refused, none is changed.

        Parameters
        ----------
        **traits
            Any of the widget's traits, with their new values.

        Examples
        --------
        >>> w.update(x="n_leaves", mode="dots")
        >>> w.mode
        'dots'
        """
        self._change(lambda state: changed(state, traits))

    def close(self) -> None:
        super().close()
        self._state, self._tabs = State(), {}
        for name in self.trait_names(drawn=True):
            setattr(self, name, None)

    def set_state(self, sync_data: Mapping[str, Any]) -> None:
        """Take traits from the front end, which has no say in what is drawn."""
        self.update(**{name: value for name, value in sync_data.items() if name in TRAIT_NAMES})
        if isinstance(touched := sync_data.get("_touched"), str):
            super().set_state({"_touched": touched})

    def _page(self, rows: bool = False, most: int = OFFLINE_MODELS, data_name: str | None = None) -> bytes:
        with self._threads.exclusive():
            self._change(requests.with_band)
            tabs = self._own_tabs
            every = tabs.shared(self._state, self._revision, rows, most)
            own = self.get_state(self.class_trait_names(sync=True))
            for name in (*anywidget.AnyWidget.class_trait_names(), "_esm", "_css"):
                own.pop(name, None)
            opened = every.get(tabs.open.name if tabs.open and not self._shortlist.stars else "models")
            # The form of an upload shows values from the file.
            own |= {"_tab": opened, "_every_tab": every, "_upload_form": None, "_question": None}
            own["_file"] = data_name or self._state.upload or self._file
            own["_source"] = self._source | {"upload": None}
            return page(title_of(self._source, own["_file"]), own)

    def _report(self, model: Any) -> bytes:
        with self._threads.exclusive():
            return report(self._state, self._shortlist, model, self._state.upload or self._file).encode()

    def _save(self, file: File, rows: bool = True) -> None:
        with self._threads.exclusive():
            work = work_in_progress.store(self._state, self._own_tabs, rows)
            saved.save(file, self._state.loaded.table, rows, work)

    def _saved_file(self, rows: bool) -> Download:
        self._save(file := BytesIO(), rows)
        stem = PurePath(self._state.upload or self._file or "rashomon-set").stem
        name = f"{stem}{'' if rows else '-without-rows'}{SUFFIX}"
        return Download(name, file.getvalue(), "application/octet-stream")

    def _columns_changed(self, names: Collection[str]) -> None:
        with self._threads.exclusive():
            if self._stale is not None:
                self._stale.update(names)
            else:
                self._change(lambda state: changed(state, {}, stale=names), columns=True)

    def _change(self, step: Callable[[State], State], columns: bool = False) -> None:
        with self._threads.exclusive():
            old = self._state
            new = step(old)
            if new is old and not columns:
                return
            if new.scene and (tabs := self._tabs.get(new.scene.table.registry)):
                new = tabs.followed(old, new)
            # What an observer changes in answer is part of the same step, or undo could never get past it.
            if not self._notifying:
                new = recorded(old, new, self._gesture)
            # The stack makes every call even if an observer raises, so each trait still reaches the browser.
            with self.hold_sync(), ExitStack() as calls:
                for name, value in self._adopt(new, columns).items():
                    setattr(self, name, value)
                calls.callback(setattr, self, "_notifying", self._notifying)
                self._notifying = True
                for name in reversed(TRAIT_NAMES):
                    if not old.agrees(new, name):
                        calls.callback(self._notify, name, old, new)

    def _notify(self, name: str, old: State, new: State) -> None:
        # Otherwise an observer has changed it again, and the others have heard of that.
        if self._state.agrees(new, name):
            before = old.trait(name) if name == "selected" else copy.deepcopy(old.trait(name))
            self.notify_change(
                Bunch(name=name, old=before, new=getattr(self, name), owner=self, type="change")
            )

    def _adopt(self, new: State, columns: bool = False) -> dict[str, Any]:
        """Make this the state, and give the drawn traits that follow from it."""
        old, scene = self._state, new.scene
        drawn: dict[str, Any] = {}
        if scene is not None:
            registry = scene.table.registry
            other_set = old.scene is None or old.scene.table.registry is not registry
            tabs = self._tabs.get(registry) or Tabs(scene.table, self._in_app)
            if old.scene and registry not in self._tabs and continues(old.scene.table, scene.table):
                tabs.memory["models"]["shortlist"] = carried_shortlist(
                    self._shortlist, old.scene.table, scene.table
                )
            if other_set or columns:
                drawn["_source"] = source_data(new, tabs.titles())
            if other_set or columns or old.view.threshold != new.view.threshold or tabs.outdated(old, new):
                drawn["_revision"] = next_key()
            if columns or _advised(old) != _advised(new):
                drawn["_advice"] = advice(new, self._in_app)
            if any(getattr(old, part) != getattr(new, part) for part in COUNTED):
                drawn["_counts"] = counts_data(new)
            drawn |= {"_marks": scene.picture.marks_data, "_surface": scene.picture.surface_data}
            drawn["_detail"] = detail_data(new)
            drawn["_history"] = HistoryData(undo=len(new.history.past), redo=len(new.history.future))
            drawn["_overlay"] = new.overlay
            drawn["_pins"] = [pin.data for pin in new.pins]
            drawn["_stars"] = stars_data(new, starred(tabs.memory["models"]))
            if other_set:
                drawn["_tab"] = None
                if registry not in self._tabs:
                    registry.watch(self._columns_changed)
                original = new.original.loaded.table.registry if new.original else None
                kept = {key: each for key, each in self._tabs.items() if key is original}
                self._tabs = kept | {registry: tabs}
        self._state = new
        return drawn

    def _receive(self, message: Any, buffers: list[bytes]) -> None:
        self._threads.request_arrived()
        if not isinstance(message, dict) or not isinstance(message.get("id"), str):
            return
        reply = Reply(id=message["id"], error=None, result=None)
        attached: list[bytes] = []
        try:
            # Without this, the browser could not tell long work from a kernel that is busy or gone.
            self.send({"started": reply["id"]})
            with self._threads.exclusive():
                self._gesture = message.get("gesture")
                try:
                    request = message.get("request")
                    reply["result"], attached = self._serve(check_request(request), request, buffers)
                finally:
                    self._gesture = None
        except (Exception, KeyboardInterrupt) as error:
            # No cell is running, so the widget is the only place where this can be seen.
            reply["error"] = explain(error)
        self.send(reply, attached)

    def _serve(self, kind: str, request: Any, buffers: list[bytes]) -> tuple[Any, list[bytes]]:
        if kind == "act":
            return self._act(request["tab"], request["action"], request["args"])
        if kind == "page":
            return action_reply(Download("rashomon-set.html", self._page(), "text/html"))
        if kind == "report":
            model = int(request["model"]) if request["model"] else None
            return action_reply(Download("model-report.html", self._report(model), "text/html"))
        if kind == "save":
            return action_reply(self._saved_file(request["rows"]))
        if kind == "gallery":
            previews, images = gallery(self._state.loaded, request["trait"])
            return {"value": previews}, images
        if kind == "views":
            self._lifetime.count_views(request["count"])
        elif kind == "references":
            add_standard_references(self._state.loaded.table)
            self._change(lambda state: replace(state, estimating=True))
        elif kind == "tab":
            self._show_tab(request["name"], request["params"])
        else:
            self._change(lambda state: TRANSITIONS[kind](state, request))
        return None, []

    @property
    def _own_tabs(self) -> Tabs:
        return self._tabs[self._state.loaded.table.registry]

    @property
    def _shortlist(self) -> Shortlist:
        return self._own_tabs.memory["models"].setdefault("shortlist", Shortlist())

    def _show_tab(self, name: str, params: dict[str, Any]) -> None:
        self._tab = self._own_tabs.show(name, params, self._state, self._revision)

    def _act(self, tab: str, action: str, args: dict[str, Any]) -> tuple[Any, list[bytes]]:
        outcome: State | None = self._state
        # Columns that the action adds are taken in with its other changes, in one step.
        self._stale = stale = set[str]()
        try:
            result, context = self._own_tabs.act(tab, action, args, self._state)
            reply = action_reply(result)
            outcome = context.outcome if context else None
        finally:
            self._stale = None
            if outcome or stale:
                self._change(lambda state: changed(outcome or state, {}, stale), columns=bool(stale))
        if context is None:
            return reply
        if context.opens:
            self._show_tab(*context.opens)
        elif not {"copy", "download"} & reply[0].keys():
            self._revision = next_key()  # the action may have changed what the tab remembers
        return reply
