"""How the set stands against its references, and what the requirements cost, by expected scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from var_widget import estimates
from var_widget.arrays import BoolArray, IntArray
from var_widget.core.family import ModelView
from var_widget.data.tables import as_text
from var_widget.fitting.scorecards import MOST_TESTS
from var_widget.model_table import ModelTable
from var_widget.references import References
from var_widget.titles import measure
from var_widget.widget.messages import AdviceData, StandingData
from var_widget.widget.panels.outlook import benchmark_of
from var_widget.widget.state import State

MOST_UNASKED = 200_000  # models whose expected scores take too little time to hold up the plot
FAR_BEHIND = 0.03  # of AUC or accuracy
ROUNDS_TO_ZERO = 0.0005  # at three decimals
LONGER_CARDS = (20, MOST_TESTS)
DEEPEST = 5  # past this depth_budget, the search takes so few tests that the trees seldom gain
FLOOR, CEILING = "constant", "boosting"


def advice(state: State, in_app: bool) -> AdviceData:
    table, shown = state.loaded.table, state.loaded.shown
    found = AdviceData(standing=None, caution=None, cost=None, deferred=False)
    main = estimates.main_score(table)
    if main is None or (shown is None and not table.registry.references):
        return found
    if len(table) > MOST_UNASKED and not state.estimating:
        return found | {"deferred": True}
    if table.registry.references:
        found["standing"], found["caution"] = _standing(table, main, shown), _caution(table, main, in_app)
    if shown is not None and shown.any():
        found["cost"] = _cost(table, main, shown)
    return found


def _size(difference: float) -> str:
    return f"{abs(difference):.3f}" if abs(difference) >= ROUNDS_TO_ZERO else "under 0.001"


def _cost(table: ModelTable, column: str, shown: BoolArray) -> str | None:
    values = estimates.expected_at(table, column, None)
    best = np.fmin if table.info(column).better == "lower" else np.fmax
    cost, what = abs(best.reduce(values) - best.reduce(values[shown])), measure(table.registry[column])
    if np.isnan(cost):
        return None
    amount = f"{_size(cost)} of" if cost else "nothing in"
    return f"They cost {amount} expected {what}."


def _best(table: ModelTable, main: str, positions: IntArray | None) -> tuple[str, int | None]:
    """The column to judge by, and the index of the model of best expected value in it."""
    # AUC, where the models have one, since no threshold and no rare class can flatter it.
    columns = [column for column in ("test_auc_all", main) if column in table.columns]
    bests = ((column, estimates.best(table, column, positions)) for column in columns)
    return next((each for each in bests if each[1] is not None), (main, None))


def _lead(table: ModelTable, column: str, index: int, name: str | None) -> estimates.Difference | None:
    """Of a model over a reference. None if the set lacks that one, or it has no such score."""
    references = References(table)
    if name not in references.names or np.isnan(references.values(column)[references.names.index(name)]):
        return None
    family = references.entrant(name).family
    # Most steps of a drag over a requirement leave the best model as it is.
    key = "lead", column, index, table.threshold, table.registry.references[name][0]
    return table.registry.kinds.cache.get(key, lambda: estimates.difference(table, column, index, family))


def _standing(table: ModelTable, main: str, shown: BoolArray | None) -> StandingData | None:
    """Where the best model shown stands. A lead is claimed only where its interval leaves out zero.

    A shortfall is given even within noise, since "cannot be told from" is easily read as "as good as", and
    on real tables a readable model that is expected to trail boosting nearly always does.
    """
    column, best = _best(table, main, None if shown is None else np.flatnonzero(shown))
    name = benchmark_of(table)
    if best is None or (lead := _lead(table, column, best, name)) is None:
        return None
    what, who = measure(table.registry[column]), "The best" if shown is None else "The best shown"
    is_clear = lead.low > 0 or lead.high < 0
    if not is_clear and lead.expected > -ROUNDS_TO_ZERO:
        own = estimates.expected_at(table, column, table.positions(best))[0]
        scores = f"expected {what} {own:.3f} against {own - lead.expected:.3f}"
        return StandingData(who=who, verdict=f"cannot be told from {name}", remark=scores)
    side = "ahead of" if lead.low > 0 else "behind"
    remark = None if is_clear else "which could be noise"
    return StandingData(who=who, verdict=f"is {_size(lead.expected)} of {what} {side} {name}", remark=remark)


def _caution(table: ModelTable, main: str, in_app: bool) -> str | None:
    """If even the best of all the models is nowhere good."""
    column, best = _best(table, main, None)
    if best is None:
        return None
    floor, ceiling = (_lead(table, column, best, name) for name in (FLOOR, CEILING))
    behind = -ceiling.expected if ceiling else 0
    if floor and not floor.low > 0:
        way_out = _to_do_better(table, best, in_app) if behind > 2 * FAR_BEHIND else _MORE_DATA
        return f"No model is clearly better than a constant guess. {way_out}"
    if (label := _only_label(table, best)) is not None:
        way_out = _threshold_to_try(table)
        return f"The best model predicts {label} for every test row, as a constant does. {way_out}"
    if ceiling and behind > FAR_BEHIND and ceiling.high < 0:
        return f"These models are far behind boosting. {_to_do_better(table, best, in_app)}"
    return None


_MORE_DATA = "Check the target, and try more rows or other features."


def _to_do_better(table: ModelTable, best: int, in_app: bool) -> str:
    if table.report is None or table.recipe is None:
        return "Try larger models, or models of another kind."
    if not table.recipe.guessed:
        return "Give the models more tests to choose from (thresholds=)."
    if keywords := _better_settings(table.report.settings["value"].to_dict(), table.describe(best)):
        # The app turns each keyword into an option, and a command line has no commas.
        return f"Fit again with {(' ' if in_app else ', ').join(keywords)}."
    return "Try adding features that combine several columns."


def _better_settings(settings: Mapping[str, Any], best: ModelView) -> list[str]:
    """The keywords to add to a fit's call, to lift the limit that its best model is under."""
    if best.scorecard:
        return [f"max_tests={most}" for most in LONGER_CARDS if most > settings["max_tests"]][:1]
    depth, threshold = settings["depth_budget"], settings.get("threshold")
    squared = ['loss="squared"'] * (settings.get("task") != "regression")
    squared += ['engine="builtin"'] * (settings["engine"] != "builtin")  # no other takes that loss
    if not (best.tree and best.tree.depth + 1 == depth < DEEPEST):
        return squared if settings["loss"] == "error" else []
    # depth_budget= brings treefarms' defaults, so the choices that it would undo are named too.
    return [
        f"depth_budget={depth + 1}",
        *squared,
        *['models=["trees", "scorecards"]'] * ("scorecards" in settings["models"]),
        *([] if threshold in (None, 0.5) else [f"threshold={threshold:.3g}"]),
    ]


def _only_label(table: ModelTable, index: int) -> str | None:
    family = table.require_family("A prediction")
    if family.is_quantity:
        return None
    said = family.predictions(table.rows, index)
    return as_text(family.classes[said[0]]) if (said == said[0]).all() else None


def _threshold_to_try(table: ModelTable) -> str:
    if not table.takes_threshold:
        return 'Try fit with class_weight="balanced".'
    return f"Try a threshold near {table.rows.share(table.rows.y == table.positive):.2g}."
