"""A fit on a thread of its own, so that the widget can show its progress and stop it."""

import re
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from var_widget.progress import sent_to
from var_widget.rashomon import RashomonSet


class BackgroundFit:
    """`prepare` reads the file, and gives the keywords of `RashomonSet.fit`."""

    def __init__(self, prepare: Callable[[], dict[str, Any]]) -> None:
        self.progress = "Reading the file"
        self.outcome = Future[RashomonSet]()
        self._stopped = threading.Event()
        # No cell is there to show the fit's warnings, and the set has each of them as a note.
        warnings.filterwarnings("ignore", category=UserWarning, module=re.escape(__name__))
        threading.Thread(target=self._run, args=[prepare], daemon=True).start()

    def stop(self) -> None:
        """The fit ends, with any process of its own, when it next reports its progress."""
        self._stopped.set()

    def _show(self, text: str) -> None:
        if self._stopped.is_set():
            raise CancelledError
        self.progress = text

    def _run(self, prepare: Callable[[], dict[str, Any]]) -> None:
        try:
            with sent_to(self._show):
                self.outcome.set_result(RashomonSet.fit(**prepare()))
        except Exception as error:
            self.outcome.set_exception(error)
