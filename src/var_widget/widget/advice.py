"""How the set stands against its references, and what the requirements cost, by expected scores."""

from functools import cache

import numpy as np

from var_widget import estimates
from var_widget.arrays import BoolArray
from var_widget.data.tables import as_text
from var_widget.model_table import ModelTable
from var_widget.references import References
from var_widget.widget.column_titles import measure
from var_widget.widget.messages import AdviceData, StandingData
from var_widget.widget.panels.outlook import benchmark_of
from var_widget.widget.state import State
from var_widget.widget.wording import reworded

MOST_UNASKED = 200_000  # models whose expected scores take too little time to hold up the plot
FAR_BEHIND = 0.03  # of AUC or accuracy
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
        found["standing"], caution = _standing(table, main)
        found["caution"] = reworded(caution, {}) if caution and in_app else caution
    if shown is not None and shown.any():
        found["cost"] = _cost(table, main, shown)
    return found


def _cost(table: ModelTable, column: str, shown: BoolArray) -> str | None:
    values = estimates.expected_at(table, column, None)
    best = np.fmin if table.info(column).better == "lower" else np.fmax
    cost, what = abs(best.reduce(values) - best.reduce(values[shown])), measure(table.registry[column])
    if np.isnan(cost):
        return None
    amount = "nothing in" if not cost else "under 0.001 of" if cost < 0.0005 else f"{cost:.3f} of"
    return f"They cost {amount} expected {what}."


def _standing(table: ModelTable, main: str) -> tuple[StandingData | None, str | None]:
    """Where the model of best expected score stands, and a caution if that is nowhere good."""
    # AUC, where the models have one, since no threshold and no rare class can flatter it.
    columns = [column for column in ("test_auc_all", main) if column in table.columns]
    bests = ((column, estimates.best(table, column)) for column in columns)
    column, best = next((each for each in bests if each[1] is not None), (main, None))
    if best is None:
        return None, None
    references, what = References(table), measure(table.registry[column])
    expected = estimates.expected_at(table, column, table.positions(best))[0]
    values = dict(zip(references.names, references.values(column), strict=True))
    leads = {name: expected - value for name, value in values.items() if not np.isnan(value)}

    @cache
    def against(name: str) -> estimates.Difference:
        return estimates.difference(table, column, best, references.entrant(name).family)

    standing, caution = None, None
    if (name := benchmark_of(table)) in leads:
        standing = _lead(against(name), what, name, f"{what} {expected:.3f} and {values[name]:.3f}")
    if FLOOR in leads and not against(FLOOR).low > 0:
        caution = "No model is clearly better than a constant guess. "
        caution += _LARGER if leads.get(CEILING, 0) < -2 * FAR_BEHIND else _MORE_DATA
    elif (label := _only_label(table, best)) is not None:
        caution = f"The best model predicts {label} for every test row, as a constant does. "
        caution += _threshold_to_try(table)
    elif leads.get(CEILING, 0) < -FAR_BEHIND and against(CEILING).high < 0:
        caution = f"These models are far behind boosting. {_LARGER}"
    return standing, caution


_LARGER = "Try larger models, or more tests to choose from (max_tests=, depth_budget= or thresholds= of fit)."
_MORE_DATA = "Check the target, and try more rows or other features."


def _lead(lead: estimates.Difference, what: str, name: str, scores: str) -> StandingData:
    """A lead is claimed only where its interval, which allows for the pick, leaves out zero."""
    if not (lead.low > 0 or lead.high < 0):
        return StandingData(verdict=f"cannot be told from {name}", scores=scores)
    size = f"{abs(lead.expected):.3f}" if abs(lead.expected) >= 0.0005 else "under 0.001"
    side = "ahead of" if lead.low > 0 else "behind"
    return StandingData(verdict=f"is {size} of {what} {side} {name}", scores=None)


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
