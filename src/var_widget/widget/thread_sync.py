"""Ordering between the cell's thread and the one on which JupyterLab may deliver requests (a subshell)."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress

# A message that has reached a subshell becomes a task within three passes of its event loop.
QUIET_PASSES = 8

_this_thread = threading.local()


class ThreadSync:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._subshell: asyncio.AbstractEventLoop | None = None

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other threads from changing the widget."""
        outer = getattr(_this_thread, "locking", False)
        with self._lock:
            _this_thread.locking = True
            try:
                yield
            finally:
                _this_thread.locking = outer

    def request_arrived(self) -> None:
        """Note the event loop that delivers requests, unless it is that of the cells."""
        self._subshell = None
        if threading.current_thread() is not threading.main_thread():
            with suppress(RuntimeError):
                self._subshell = asyncio.get_running_loop()

    def catch_up(self) -> None:
        """Let the subshell finish what it was sent before this cell, such as a brush."""
        # The subshell may be waiting for a widget that this thread has locked.
        if getattr(_this_thread, "locking", False):
            return
        loop = self._subshell
        if loop and loop.is_running() and threading.current_thread() is threading.main_thread():
            drained = asyncio.run_coroutine_threadsafe(_drain(), loop)
            # The timeout only notices a subshell that is deleted meanwhile, as on a reload of the page.
            while not wait([drained], timeout=1).done and loop.is_running():
                pass
        with self._lock:
            pass


async def _drain() -> None:
    """Return once the running loop has nothing left to deliver. Each message is handled in a task."""
    tasks, quiet = asyncio.all_tasks(), 0
    while quiet < QUIET_PASSES:
        await asyncio.sleep(0)  # takes no time: it yields for one pass
        before, tasks = tasks, asyncio.all_tasks()
        quiet = quiet + 1 if tasks == before else 0
