"""The Groups tab over a whole large set, beside treefarms' fit."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.bench_choosing import open_tab
from benchmarks.harness import Result, seconds
from benchmarks.sets import standard_set
from tests.browser.wire import Wire
from var_widget import VARWidget


def run() -> Iterator[Result]:
    # The trees of compas_huge predict the test rows in 60,000 ways, and those of fico_huge in 2.2 million.
    for name, target in (("compas_huge", 2), ("fico_huge", None)):
        fitted = standard_set(name)
        groups = np.random.default_rng(0).integers(6, size=len(fitted.test[1]))
        w = VARWidget(fitted.rset, test=fitted.test, groups=groups)
        taken = seconds(partial(open_tab, Wire(w), "groups", {}), 1)
        w.close()
        yield Result(
            f"The Groups tab, six groups, all of {name}", taken, fitted.fit_seconds, "treefarms' fit", target
        )
