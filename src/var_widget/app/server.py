"""Voilà, on loopback, with a token, and deaf to the user's Jupyter settings."""

import logging
import secrets
import signal
import socket
import threading
import webbrowser
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.ioloop import IOLoop
from traitlets.config import Config
from voila.app import Voila

from var_widget.atomic_write import replacing

# Voilà's template asks a CDN for icons that the widget does not use.
_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data: ws://127.0.0.1:* ws://localhost:*; "
    "frame-ancestors 'none'"
)


class _Server(Voila):  # type: ignore[misc]
    listener: socket.socket

    def init_settings(self) -> dict[str, Any]:
        settings = super().init_settings()
        # A "python3" kernel that the user has registered may belong to another environment.
        self.kernel_spec_manager.kernel_dirs = []
        self.kernel_manager.transport_encryption = "auto"
        return settings | {"allow_remote_access": False, "headers": {"Content-Security-Policy": _POLICY}}

    def listen(self) -> None:
        """Voilà's own opens the browser without the token, and cannot take any free port."""
        self.ioloop = IOLoop.current()
        stop = signal.getsignal(signal.SIGTERM)
        signal.signal(signal.SIGINT, stop)
        if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
            # A closed terminal must not leave the user's rows in the temporary folder.
            signal.signal(signal.SIGHUP, stop)
        self.listener.setblocking(False)
        HTTPServer(self.app).add_socket(self.listener)
        url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/?token={self.token}"
        print(f"Open {url}\nPress Ctrl-C to stop.", flush=True)
        if self.open_browser:
            # By way of a file, since other users can read the browser's command line.
            forward = Path(self.root_dir, "open.html")
            with replacing(forward) as file:
                file.write(f'<meta http-equiv="refresh" content="0;url={url}">'.encode())
            threading.Thread(target=webbrowser.open, args=[forward.as_uri()], daemon=True).start()
        try:
            self.ioloop.start()
        finally:
            self.stop()


def serve(notebook: Path, listener: socket.socket, theme: str, open_browser: bool) -> None:
    """Serve the notebook, and no file, until Ctrl-C."""
    page = {"theme": theme, "file_allowlist": [], "show_tracebacks": True, "allow_template_override": "NO"}
    server = _Server(
        config=Config(VoilaConfiguration=page),
        # By default it would run a voila.py in the working directory.
        config_file_paths=[],
        notebook_path=str(notebook),
        connection_dir_root=str(notebook.parent),
        token=secrets.token_hex(24),
        open_browser=open_browser,
        log_level=logging.ERROR,
    )
    server.listener = listener
    server.initialize([])
    logging.getLogger("tornado").setLevel(logging.ERROR)
    server.start()
