"""Read a fitted search on its own, as every model that it kept."""

from dataclasses import replace
from typing import Any

from var_widget.estimators.native import library_of
from var_widget.sources import estimators, table
from var_widget.sources.source import Options, Source


def accepts(source: object) -> bool:
    fitted = getattr(source, "__dict__", {})
    return "cv_results_" in fitted or (library_of(source) == "fairlearn" and "best_idx_" in fitted)


def read(search: Any, options: Options) -> Source:
    if library_of(search) == "fairlearn":
        source = estimators.read(list(search.predictors_), options)
        note = f"These are all the models of the grid. The search itself chose model {search.best_idx_}."
    elif options.train is None and options.test is None:
        return table.read(search.cv_results_, options)
    else:
        source = estimators.read([search], options)
        note = (
            f"The search tried {len(search.cv_results_['params']):,} settings and kept only the best model. "
            "To see the scores of them all, leave out train= and test=."
        )
    return replace(source, notes=(note, *source.notes))
