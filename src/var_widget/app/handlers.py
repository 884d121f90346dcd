"""What the server answers: the page and its socket to those who have the token, and advice to others."""

import html
import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any

from tornado.ioloop import IOLoop
from tornado.web import RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from var_widget.app.link import Frames, Link

TICKET_SECONDS = 120

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data: blob:; "
    "connect-src ws://{host}; frame-ancestors 'none'"
)
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/static/app.css">
</head>
{body}
</html>
"""
_APP = """<body class="vw-alone" data-theme="{theme}">
<main><p class="vw-advice">Waiting for var-widget. If this stays, look at its terminal.</p></main>
<script type="module" src="/static/app.js"></script>
</body>"""
_ADVICE = """<body class="vw-advice">
<h1>Open the address that var-widget printed</h1>
<p>It is in the terminal where you started var-widget, on the line that begins with “Open”. Copy all of it:
the token at its end keeps other users of this computer away from your data.</p>
<p>The token is new at each start, so a bookmark or a tab from an earlier start no longer works.</p>
</body>"""


@dataclass
class Site:
    """What the handlers share. `jobs` is for the main thread, and all else for the server's."""

    title: str
    theme: str | None
    token: str = field(default_factory=partial(secrets.token_hex, 24))
    tickets: dict[str, float] = field(default_factory=dict)  # and when each expires
    jobs: SimpleQueue[Callable[[Link], None]] = field(default_factory=SimpleQueue)
    sockets: set["Socket"] = field(default_factory=set)

    def new_ticket(self) -> str:
        """Good for the token once. Other users can read a browser's command line, so no token goes there."""
        ticket = secrets.token_hex(24)
        self.tickets[ticket] = time.monotonic() + TICKET_SECONDS
        return ticket

    def admits(self, request: RequestHandler) -> bool:
        # No cookie stands in for the token, since a browser would send it to every port of this computer.
        return secrets.compare_digest(request.get_query_argument("token", "").encode(), self.token.encode())

    def broadcast(self, frames: Frames) -> None:
        for socket in list(self.sockets):
            socket.post(frames)


class Page(RequestHandler):
    def initialize(self, site: Site) -> None:
        self.site = site

    def get(self) -> None:
        site = self.site
        self.set_header("Content-Security-Policy", _POLICY.format(host=self.request.host))
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        if site.admits(self):
            self.write(_PAGE.format(title=html.escape(site.title), body=_APP.format(theme=site.theme or "")))
        elif site.tickets.pop(self.get_query_argument("ticket", ""), 0) > time.monotonic():
            self.redirect(f"/?token={site.token}")
        else:
            self.set_status(403)
            self.write(_PAGE.format(title="var-widget", body=_ADVICE))


class Socket(WebSocketHandler):
    """Tornado itself refuses a socket that another site's page opens."""

    def initialize(self, site: Site) -> None:
        self.site = site
        self._buffers: list[bytes] = []

    def prepare(self) -> None:
        if not self.site.admits(self):
            self.send_error(403)

    def open(self, *args: str, **kwargs: str) -> None:
        self.set_nodelay(True)
        loop = IOLoop.current()
        # It joins in its turn, so that it misses no change to the state that it starts from.
        self.site.jobs.put(lambda link: loop.add_callback(self._join, link.opening()))

    def _join(self, opening: Frames) -> None:
        if self.ws_connection is not None:
            self.site.sockets.add(self)
            self.post(opening)

    def post(self, frames: Frames) -> None:
        with suppress(WebSocketClosedError):
            for frame in frames:
                sent = self.write_message(frame, binary=isinstance(frame, bytes))
                sent.add_done_callback(lambda done: done.exception())  # a page may close at any time

    def on_message(self, message: str | bytes) -> None:
        if isinstance(message, bytes):
            self._buffers.append(message)
        else:
            data: Any = json.loads(message)
            buffers, self._buffers = self._buffers, []
            self.site.jobs.put(lambda link: link.deliver(data, buffers))

    def on_close(self) -> None:
        self.site.sockets.discard(self)
