"""The `var-widget` command as a running server."""

import json
import re
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError

from websockets.sync.client import connect


class App(NamedTuple):
    url: str
    token: str
    process: subprocess.Popen
    log: Path

    def get(self, path, **headers):
        """The status and the text, with no redirect followed and no proxy."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), _Stay)
        try:
            reply = opener.open(urllib.request.Request(self.url + path, headers=headers), timeout=120)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            return reply.status, reply.read().decode()

    @contextmanager
    def connected(self, token=None, **options):
        """A page's socket, with no browser."""
        url = f"{self.url.replace('http', 'ws')}/socket?token={self.token if token is None else token}"
        with connect(url, proxy=None, max_size=None, **options) as socket:
            yield Page(socket)


class Page:
    def __init__(self, socket):
        self.socket = socket
        self.state = self._next()["state"]

    def _next(self):
        while isinstance(frame := self.socket.recv(120), bytes):
            pass
        return json.loads(frame)

    def ask(self, kind, /, buffers=(), **fields):
        content = {"id": "1", "request": {"type": kind, **fields}}
        for frame in (*buffers, json.dumps({"method": "custom", "content": content})):
            self.socket.send(frame)
        while "id" not in (message := self._next()).get("content", ()):
            self.state |= message.get("state", {})
        return message["content"]


class _Stay(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


@contextmanager
def serving(command, **options):
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, **options)
        try:
            deadline = time.monotonic() + 180
            while not (
                found := re.search(r"Open (http://127\.0\.0\.1:\d+)/\?token=(\w+)\n", log.read_text())
            ):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield App(*found.groups(), process, log)
        finally:
            process.terminate()
            process.wait(60)
            print(log.read_text())
