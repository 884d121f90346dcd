"""One line of progress, in a notebook or a terminal but never in a log, that goes when the work ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

_receiver = ContextVar[Callable[[str], None] | None]("receiver", default=None)


@contextmanager
def sent_to(show: Callable[[str], None]) -> Iterator[None]:
    """Within this block and thread, progress goes to `show`, which can stop the work by raising."""
    earlier = _receiver.set(show)
    try:
        yield
    finally:
        _receiver.reset(earlier)


@contextmanager
def progress_line(wanted: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows a text in place of the last."""
    shell = ipython.get_ipython() if (ipython := sys.modules.get("IPython")) else None
    if show := _receiver.get():
        yield show
    elif wanted and hasattr(shell, "kernel"):
        # A closed progress widget would stay in the saved notebook, as an error.
        output = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
        try:
            yield lru_cache(1)(lambda text: output.update({"text/plain": text}, raw=True))
        finally:
            output.update({"text/plain": ""}, raw=True)
    else:
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False, disable=None if wanted else True) as line:
            yield lru_cache(1)(line.set_description_str)
