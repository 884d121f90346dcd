"""Opening another set in a widget that is already on show: an upload, a saved file, or the way back."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from var_widget.model_table import ModelTable
from var_widget.rashomon import table_of
from var_widget.registry import Registry
from var_widget.widget import requests, work_in_progress
from var_widget.widget.carry_over import losses
from var_widget.widget.state import State
from var_widget.widget.upload import Ready, SavedFile, Upload
from var_widget.widget.wiring import Wired


class Opening(Wired):
    """Takes an upload step by step, and asks before another set replaces the user's work."""

    def __init__(self, state: State) -> None:
        self._upload = Upload()
        self._offered: Callable[[State], State] | None = None  # waits for an answer to `_question`
        self._as_opened = WeakKeyDictionary[Registry, object]()  # the work that each saved file came with
        super().__init__(state)

    def close(self) -> None:
        """Close every view, and let go of the models.

        Examples
        --------
        >>> w.close()
        >>> w
        VARWidget()
        """
        super().close()
        if hasattr(self, "_upload"):  # a widget whose keywords were refused is closed too, when it is freed
            self._upload.close()
        self._upload, self._offered = Upload(), None

    def _serve(self, kind: str, request: Any, buffers: list[bytes]) -> tuple[Any, list[bytes]]:
        if kind == "fit_progress":
            return {"value": self._upload.progress}, []
        if kind == "upload":
            scene = self._state.scene
            self._follow_upload(self._upload.add(request, buffers, scene.table if scene else None))
        elif kind == "upload_step":
            self._follow_upload(self._upload.take_step(request))
        elif kind == "restore":
            self._restore()
        elif kind == "answer_upload":
            offered, self._offered, self._question = self._offered, None, None
            if offered and request["replace"]:
                self._change(offered)
        else:
            return super()._serve(kind, request, buffers)
        return None, []

    def _resume(self, table: ModelTable, work: dict[str, Any] | None) -> None:
        self._change(self._resuming(table, work, None))

    def _resuming(
        self, table: ModelTable, work: dict[str, Any] | None, name: str | None
    ) -> Callable[[State], State]:
        """The step that shows a saved set as it was left. `name` is that of an uploaded file."""
        resumed, tabs = work_in_progress.restore(table, work, self._in_app)
        self._as_opened[table.registry] = work_in_progress.summary(resumed, tabs)

        def step(state: State) -> State:
            table.registry.watch(self._columns_changed)
            self._tabs[table.registry] = tabs
            return replace(resumed, upload=name, original=requests.to_go_back_to(state))

        return step

    @property
    def _is_as_saved(self) -> bool:
        """Whether the set on show came from a saved file, which still holds all the work on it."""
        opened = self._as_opened.get(self._state.loaded.table.registry)
        return opened is not None and opened == work_in_progress.summary(self._state, self._own_tabs)

    def _follow_upload(self, ready: Ready | SavedFile | None) -> None:
        with self.hold_sync():
            form, self._offered, self._question = self._upload.form, None, None
            self._upload_form = form.data if form else None
            if isinstance(ready, SavedFile):
                self._offer(self._resuming(*ready), self._question_before(ready.name, None))
            elif ready:
                rs, name = ready
                question = self._question_before(name, table_of(rs))
                self._offer(lambda state: requests.open_upload(state, rs, name), question)

    def _question_before(self, name: str, new: ModelTable | None) -> str | None:
        # A set from Python is kept whole, to go back to.
        lost = self._state.upload is not None and losses(self._state, self._shortlist, new)
        return f"Opening {name} would lose {lost}." if lost else None

    def _restore(self) -> None:
        if original := self._state.original:
            kept, before = self._shortlist, self._tabs[original.loaded.table.registry].memory["models"]
            lost = kept.stars and kept != before.get("shortlist")
            question = f"Going back would lose the stars and notes on {self._state.upload}." if lost else None
            self._offer(requests.restore, question)

    def _offer(self, step: Callable[[State], State], question: str | None) -> None:
        """Change to another set; or, if that would lose some of the user's work for good, ask first."""
        self._offered, self._question = step if question else None, question
        if not question:
            self._change(step)
