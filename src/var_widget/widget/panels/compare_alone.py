"""A comparison alone in a notebook cell: the Compare tab's views, without the plot."""

from typing import Any

import anywidget
import traitlets

from var_widget.analysis.compare import Comparison
from var_widget.widget.encode import plain
from var_widget.widget.messages import Reply, check_request
from var_widget.widget.page import STATIC
from var_widget.widget.panels.compare_messages import Shown, ViewChoices
from var_widget.widget.panels.compare_view import DEFAULTS, calls, view
from var_widget.widget.tabs import explain


class ComparisonWidget(anywidget.AnyWidget):
    _esm = STATIC / "comparison.js"
    _css = STATIC / "comparison.css"

    _shown: Any = traitlets.Any().tag(sync=True)

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        super().__init__(_shown=self._show(DEFAULTS))
        self.on_msg(type(self)._receive)

    def _show(self, params: ViewChoices) -> Any:
        return plain(
            Shown(view=view(self._comparison, params), calls=calls(self._comparison, "rs"), params=params)
        )

    def _receive(self, message: Any, _: list[bytes]) -> None:
        reply = Reply(id=message["id"], error=None, result=None)
        try:
            if check_request(message["request"]) == "tab":
                self._shown = self._show(self._shown["params"] | message["request"]["params"])
        except (Exception, KeyboardInterrupt) as error:
            reply["error"] = explain(error)
        self.send(reply)
