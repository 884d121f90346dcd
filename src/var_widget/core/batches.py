"""Calls to users' models, in batches that joblib can spread over threads, processes or a cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain
from typing import Any

import pandas as pd

from var_widget.arrays import chunks
from var_widget.progress import progress_line

BATCHES = 50  # enough to show progress and to share out, yet each sends and converts the rows anew
MOST_FORMS = 8  # of one table that are held at once; each model may take other columns
QUIET_SECONDS = 2.0
STEP_SECONDS = 0.2

Work = Callable[..., Iterator[Any]]


def for_each(work: Work, models: Sequence[Any], what: str, *shared: Any) -> Iterator[Any]:
    """What `work(batch, *shared)` yields for each model, in order."""
    quiet_until, show = time.monotonic() + QUIET_SECONDS, None
    with ExitStack() as stack:
        for done, result in enumerate(_results(work, models, shared), 1):
            if time.monotonic() >= quiet_until:
                show = show or stack.enter_context(progress_line(True))
                show(f"{what}: {done:,} of {len(models):,} models")
                quiet_until = time.monotonic() + STEP_SECONDS
            yield result


def _results(work: Work, models: Sequence[Any], shared: Sequence[Any]) -> Iterator[Any]:
    from joblib import Parallel, delayed, effective_n_jobs

    if effective_n_jobs(None) == 1:
        return work(models, *shared)
    batches = (models[part] for part in chunks(len(models), -(-len(models) // BATCHES)))
    jobs = (delayed(_listed)(work, batch, shared) for batch in batches)
    return chain.from_iterable(Parallel(return_as="generator")(jobs))


def _listed(work: Work, batch: Sequence[Any], shared: Sequence[Any]) -> list[Any]:
    return list(work(batch, *shared))


def copier(table: pd.DataFrame) -> Callable[[Callable[[pd.DataFrame], Any]], Any]:
    """Gives each model its own copy of `prepare(table)`, which is worked out once for equal `prepare`s.

    A step such as StandardScaler(copy=False) writes into what it is given.
    """
    # The first copy joins a frame's columns into blocks, which makes the later ones quicker.
    prepared = lru_cache(MOST_FORMS)(lambda prepare: prepare(table).copy())
    return lambda prepare: prepared(prepare).copy()


def paced(count: int) -> Iterator[slice]:
    """Slices of `range(count)`, sized so that the work done on each takes about `STEP_SECONDS`."""
    start, size = 0, 1
    while start < count:
        began = time.monotonic()
        yield slice(start, min(start + size, count))
        start += size
        size = max(1, int(size * STEP_SECONDS / max(time.monotonic() - began, STEP_SECONDS / 4)))
