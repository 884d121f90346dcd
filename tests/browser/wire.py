"""A widget's comm with no kernel: what it sends is kept, and requests are handed straight to it."""

import itertools
import json

from comm.base_comm import BaseComm

from var_widget.widget.page import split_buffers


class Wire(BaseComm):
    def __init__(self, widget):
        self.sent = []
        self._ids = itertools.count()
        super().__init__(comm_id=widget.model_id, primary=False)
        self.widget = widget
        widget.comm = self

    def publish_msg(self, msg_type, data=None, metadata=None, buffers=None, **keys):
        if msg_type == "comm_msg":
            # As a kernel would, this refuses what is not JSON.
            self.sent.append((json.dumps(data, allow_nan=False), [bytes(each) for each in buffers or []]))

    def opening(self):
        """The state that a front end starts from."""
        state, paths, buffers = split_buffers(self.widget.get_state())
        return json.dumps(
            {"method": "update", "state": state, "buffer_paths": paths}, allow_nan=False
        ), buffers

    def take(self):
        taken, self.sent = self.sent, []
        return taken

    def deliver(self, data, buffers=()):
        self.handle_msg({"content": {"data": data}, "buffers": [memoryview(each) for each in buffers]})

    def ask(self, kind, /, buffers=(), **fields):
        """Send a request as the browser would, and give the reply."""
        message = {"id": str(next(self._ids)), "request": {"type": kind, **fields}}
        self.deliver({"method": "custom", "content": message}, buffers)
        return json.loads(self.sent[-1][0])["content"]

    def upload(self, content, name="a.csv", **choices):
        """Send a file and, if asked what it is, submit these choices; by default, that it has metrics."""
        reply = self.ask("upload", [content], name=name, offset=0, size=len(content))
        if reply["error"] or not (form := self.widget._upload_form):
            return reply
        return self.ask("upload_step", step="submit", choices=form["choices"] | {"kind": "metrics"} | choices)


def size(messages):
    return sum(len(text.encode()) + sum(map(len, buffers)) for text, buffers in messages)
