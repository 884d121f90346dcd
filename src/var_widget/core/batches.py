"""Calls to users' models, in batches that joblib can spread over threads, processes or a cluster."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from var_widget.arrays import chunks
from var_widget.progress import progress_line

BATCHES = 50  # enough to show progress and to share out, yet each sends and converts the rows anew
QUIET_SECONDS = 2.0


def for_each(work: Callable[..., list[Any]], models: Sequence[Any], what: str, *shared: Any) -> Iterator[Any]:
    """What `work(batch, *shared)` gives for each model, in order."""
    from joblib import Parallel, delayed

    batches = [models[part] for part in chunks(len(models), -(-len(models) // BATCHES))]
    quiet_until, done, show = time.monotonic() + QUIET_SECONDS, 0, None
    with ExitStack() as stack:
        for results in Parallel(return_as="generator")(delayed(work)(batch, *shared) for batch in batches):
            done += len(results)
            if time.monotonic() >= quiet_until:
                show = show or stack.enter_context(progress_line(True))
                show(f"{what}: {done:,} of {len(models):,} models")
            yield from results
