"""What to expect of a model on new rows, for wherever one model is shown."""

import numpy as np

from var_widget import estimates
from var_widget.arrays import IntArray
from var_widget.model_table import ModelTable
from var_widget.references import STANDARD_NAMES, References
from var_widget.titles import measure
from var_widget.widget.panels.common_messages import Estimate, Outlook

BENCHMARK = "boosting"


def benchmark_of(table: ModelTable) -> str | None:
    """The reference that a model is shown beside: the user's own latest one, or else boosting."""
    names = table.registry.references
    own = (name for name in reversed(list(names)) if name not in STANDARD_NAMES)
    return next(own, BENCHMARK if BENCHMARK in names else None)


def outlooks(table: ModelTable, positions: IntArray) -> dict[int, Outlook]:
    """By index, for the models at these positions. There are none without test rows."""
    references, benchmark = References(table), benchmark_of(table)
    positions, found = np.unique(positions), dict[int, Outlook]()
    for column in estimates.main_columns(table) if len(positions) else ():
        mark = None if benchmark is None else references.values(column)[references.names.index(benchmark)]
        noun = measure(table.registry[column])
        rows = estimates.estimates_at(table, column, positions).tolist()
        for index, (test, expected, low, high) in zip(table.indices(positions).tolist(), rows, strict=True):
            if not np.isnan(test):
                own = found.setdefault(index, Outlook(scores=[], benchmark=benchmark, models=len(table)))
                own["scores"].append(
                    Estimate(
                        column=column,
                        title=noun[0].upper() + noun[1:],
                        test=test,
                        expected=expected,
                        low=low,
                        high=high,
                        benchmark=mark,
                    )
                )
    return found
