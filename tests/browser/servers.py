"""Hosts' servers, on loopback and with folders of their own, and browser pages that reach nothing else."""

import os
import re
import secrets
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.browser.harness import ROOT

HOMES = [
    *("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
]


class Server(NamedTuple):
    url: str
    token: str
    folder: Path


@contextmanager
def serving(prepare):
    """`prepare(folder, token)` gives a command and its environment. Python there uses the built bundle."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, token = Path(name), secrets.token_hex(16)
        command, own = prepare(folder, token)
        environment = os.environ | {each: str(folder / each) for each in HOMES}
        environment["PYTHONPATH"] = os.pathsep.join([str(ROOT / "src"), str(ROOT)])
        log = folder / "log"
        with log.open("w") as out:
            process = subprocess.Popen(
                command,
                env=environment | own,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )
        try:
            deadline = time.monotonic() + 120
            while not (found := re.search(r"http://(?:127\.0\.0\.1|localhost):([1-9]\d*)", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{found[1]}", token, folder)
        finally:
            os.killpg(process.pid, signal.SIGTERM)  # code-server is a script that starts Node
            process.wait(60)


def local_page(browser, width=1500, scale=1):
    context = browser.new_context(viewport={"width": width, "height": 1400}, device_scale_factor=scale)
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), lambda route: route.abort())
    context.set_default_timeout(60_000)
    return context.new_page()
