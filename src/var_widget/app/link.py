"""One widget's line to every open page, in place of a kernel's. js/app.ts is its other end."""

import json
from collections.abc import Callable
from typing import Any

from comm.base_comm import BaseComm

from var_widget.widget import VARWidget
from var_widget.widget.page import split_buffers

Frames = list[bytes | str]  # a message's buffers, and then its text


class Link(BaseComm):
    def __init__(self, widget: VARWidget, broadcast: Callable[[Frames], None]) -> None:
        super().__init__(comm_id=widget.model_id, primary=False)
        self._widget, self._broadcast = widget, broadcast
        widget.comm = self

    def publish_msg(
        self, msg_type: str, data: Any = None, metadata: Any = None, buffers: Any = None, **keys: Any
    ) -> None:
        if msg_type == "comm_msg":
            self._broadcast([*map(bytes, buffers or ()), json.dumps(data)])

    def opening(self) -> Frames:
        """The whole state, for a page that has just been opened. The page has its own copy of the code."""
        traits = self._widget.get_state([key for key in self._widget.keys if key not in ("_esm", "_css")])
        state, paths, buffers = split_buffers(traits)
        return [*buffers, json.dumps({"method": "update", "state": state, "buffer_paths": paths})]

    def deliver(self, data: Any, buffers: list[bytes]) -> None:
        self.handle_msg({"content": {"data": data}, "buffers": buffers})
