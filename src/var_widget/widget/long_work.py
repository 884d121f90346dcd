"""An action that takes long is a generator. It runs a moment at a time, so the user can stop it.

It can open a tab when it ends, but changes no trait: the user may have changed them meanwhile.
"""

import time
from collections.abc import Generator
from dataclasses import dataclass

from var_widget.progress import sent_to
from var_widget.widget.panel import Context

SECONDS_AT_ONCE = 0.4


@dataclass(frozen=True)
class LongWork:
    asked: object  # all that the work depends on; if the next request differs in it, the work starts again
    context: Context
    shares: Generator[float, None, None]  # how much is done, from 0 to 1, after each step

    def advance(self) -> float | None:
        """Work for a moment. Gives the share done so far, or None once all is."""
        until = time.monotonic() + SECONDS_AT_ONCE
        with sent_to(lambda _: None):  # the browser shows the progress, and no cell is running
            return next((share for share in self.shares if time.monotonic() >= until), None)
