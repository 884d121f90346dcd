"""Serve one widget on loopback, for as long as the command runs.

Pages come and go, and the widget stays. It works on the main thread, where Ctrl-C can interrupt it, and
Tornado has a thread of its own, so that it answers meanwhile.
"""

import asyncio
import logging
import signal
import socket
import threading
import traceback
import webbrowser
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from queue import Empty

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from tornado.web import Application, StaticFileHandler

from var_widget.app.handlers import Page, Site, Socket
from var_widget.app.link import Link
from var_widget.widget import VARWidget
from var_widget.widget.page import STATIC


def serve(
    widget: VARWidget, listener: socket.socket, title: str, theme: str | None, open_browser: bool
) -> None:
    """Return at Ctrl-C, or when the terminal closes. Those signals are ignored from then on."""
    site = Site(title, theme)
    loop = _listen(site, listener)
    link = Link(widget, lambda frames: loop.add_callback(site.broadcast, frames))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    with _until_stopped() as stopped:
        print(f"Open {address}?token={site.token}\nPress Ctrl-C to stop.", flush=True)
        if open_browser:
            url = f"{address}?ticket={site.new_ticket()}"
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        while not stopped.is_set():
            try:
                # On Windows, Ctrl-C does not interrupt a wait that has no end.
                site.jobs.get(timeout=0.5)(link)
            except Empty:
                continue
            except Exception:
                traceback.print_exc()  # as in a kernel, one bad message does not end the user's work


def _listen(site: Site, listener: socket.socket) -> IOLoop:
    routes = [
        ("/", Page, {"site": site}),
        ("/socket", Socket, {"site": site}),
        (r"/static/(app\.(?:js|css))", StaticFileHandler, {"path": STATIC}),
    ]
    started = Future[IOLoop]()

    async def run() -> None:
        application = Application()
        application.add_handlers(r"(127\.0\.0\.1|localhost)", routes)  # type: ignore[arg-type]
        HTTPServer(application).add_socket(listener.dup())
        started.set_result(IOLoop.current())
        await asyncio.Event().wait()

    logging.getLogger("tornado").setLevel(logging.ERROR)
    listener.setblocking(False)
    threading.Thread(target=asyncio.run, args=[run()], daemon=True).start()
    return started.result()


@contextmanager
def _until_stopped() -> Iterator[threading.Event]:
    """The event is needed too, because the widget takes an interrupt to end only the request at hand."""
    stopped = threading.Event()

    def stop(*_: object) -> None:
        # A second Ctrl-C must not cut short the saving of the user's work.
        if not stopped.is_set():
            stopped.set()
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            signal.signal(signal.SIGHUP, stop)
        yield stopped
