"""The widget as the command shows it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import traitlets

from var_widget.app.options import in_own_words
from var_widget.widget import VARWidget
from var_widget.widget.messages import AdviceData, SourceData, TabData
from var_widget.widget.panels.models import Shortlist
from var_widget.widget.requests import restore
from var_widget.widget.upload_form import UploadForm


class AppWidget(VARWidget):
    """It suggests command-line options where a notebook's widget suggests code."""

    _in_app = traitlets.Any(True).tag(sync=True, drawn=True)

    @traitlets.validate("_source")
    def _reword_notes(self, proposal: Any) -> SourceData | None:
        source = proposal["value"]
        return source and source | {"notes": [in_own_words(note) for note in source["notes"]]}

    @traitlets.validate("_advice")
    def _reword_caution(self, proposal: Any) -> AdviceData | None:
        advice = proposal["value"]
        return advice and advice | {"caution": advice["caution"] and in_own_words(advice["caution"])}

    @traitlets.validate("_tab")
    def _reword_error(self, proposal: Any) -> TabData | None:
        tab = proposal["value"]
        return tab and tab | {"error": tab["error"] and in_own_words(tab["error"])}

    def send(self, content: Any, buffers: Any = None) -> None:
        if content.get("error"):
            content = content | {"error": in_own_words(content["error"])}
        super().send(content, buffers)

    def name_file(self, name: str) -> None:
        self._file = name

    def ask_about(self, path: Path, sheet: str | None) -> None:
        """Ask in the browser what this file is, as after an upload."""
        self._upload.form = UploadForm(path.name, path.read_bytes(), sheet)
        self._follow_upload(None)

    def each_unsaved_shortlist(self) -> Iterator[tuple[str | None, Shortlist]]:
        """Show in turn each set that the user can still reach, with the name of its upload and its stars.

        A saved file that was only looked at is passed over.
        """
        if self._state.scene and not self._is_as_saved:
            yield self._state.upload, self._shortlist
        if self._state.original:
            self._change(restore)
            if not self._is_as_saved:
                yield None, self._shortlist
