"""One model of a set, or one of its references, made ready for an interval that allows for its picking."""

from dataclasses import replace
from typing import Any

import numpy as np

from var_widget.analysis.catalog import Score
from var_widget.analysis.column_inference import accuracy_for
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.compare.pair import Pair
from var_widget.analysis.compare.verdicts import Verdicts
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.study import Contender
from var_widget.analysis.gaps import measures_for
from var_widget.analysis.groups import Gap
from var_widget.analysis.metrics import Scorer
from var_widget.core.remembering import remembering
from var_widget.estimates import CONFIDENCE
from var_widget.model_table import ModelTable
from var_widget.references import References
from var_widget.references.adding import read_alone

COMPARED_GAPS = ("parity_gap", "odds_gap", "residual_gap", "mae_gap")


def contender(table: ModelTable, key: Any) -> Contender:
    """From a model's index, whether or not it is held, or from a reference's name."""
    entrant = References(table).entrant(key)
    if isinstance(entrant.key, str):
        return Contender(entrant.family, picked=False)
    if entrant.key in table:
        return Contender(remembering(entrant.family.take(table.positions(entrant.key))), picked=True)
    return Contender(read_alone(table, entrant.name, table.model(entrant.key)), picked=True)


def gap_column(table: ModelTable, gap: str, groups: tuple[Scorer, ...]) -> Gap:
    return Gap(gap, groups, prefixed=groups[0].data != table.split)


def studied(table: ModelTable, spec: ColumnSpec) -> Expected:
    """What gives a score or a gap its intervals. The training rows have those, though no expected values."""
    registry = table.registry
    return registry.expected(spec, registry.datasets) or Expected(spec, (), registry.kinds)


def verdicts(table: ModelTable, pair: Pair) -> Verdicts:
    """On the main scores and, unless the rows are a subset, on the main gaps of each grouping."""
    scorer, specs = pair.scorer, dict[str, ColumnSpec]()
    answered = scorer
    if not pair.answered.all():
        answered = replace(scorer, mask=scorer.included.copy())
        answered.included[scorer.included] = pair.answered
    if scorer.rows.target is None:
        for metric in ("acc", accuracy_for(np.bincount(pair.y, pair.rows.weight))):
            specs[metric] = Score(metric, scorer)
        specs["auc"] = Score("auc", answered)
    else:
        specs |= {metric: Score(metric, answered) for metric in ("rmse", "mae")}
    compared = [gap for gap in measures_for(scorer) if gap in COMPARED_GAPS]
    for grouping, groups in table.dataset(scorer.data).groupings.items() if scorer.mask is None else ():
        for gap in compared if grouping is not None else ():
            specs[f"{grouping}_{gap}"] = gap_column(table, gap, groups)
    columns = {name: studied(table, spec) for name, spec in specs.items()}
    a, b = (contender(table, side.key) for side in (pair.a, pair.b))
    return Verdicts(columns, table.require_family("compare"), a, b, CONFIDENCE)
