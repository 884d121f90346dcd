"""Given a model, is there a less discriminatory one of about its accuracy?

Candidates come by two routes, which share the risk of a wrong answer. The training rows can name a few
without a look at the rows that then judge them, so those few get narrow intervals. The others are the best
by expected values, and get the wider intervals that hold for any pick.
"""

from dataclasses import dataclass, replace
from html import escape
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from var_widget.analysis import gaps
from var_widget.analysis.catalog import METRICS, Score
from var_widget.analysis.column_inference import accuracy_for
from var_widget.analysis.compare.verdicts import Change, as_frame, change, in_points, table_number
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.study import Contender
from var_widget.analysis.groups import Gap
from var_widget.analysis.metrics import Scorer
from var_widget.arrays import FloatArray, IntArray
from var_widget.contenders import contender, studied
from var_widget.core.family import Family
from var_widget.core.remembering import remembering
from var_widget.estimates import read_confidence
from var_widget.fairness.one_model import read_grouping
from var_widget.model_table import ModelTable
from var_widget.names import one_of
from var_widget.references import References

SCORES = {"acc": "accuracy", "balanced_acc": "balanced accuracy", "auc": "AUC", "r2": "R²"}
TOLERANCE = 0.01
FEW = 20  # models, up to which picking among them all costs little

Answer = Literal["yes", "cannot tell", "none"]


@dataclass(frozen=True, eq=False)
class Alternative:
    """What `RashomonSet.less_discriminatory` finds.

    Attributes
    ----------
    answer : {"yes", "cannot tell", "none"}
        "yes" if the intervals show that `model` is fairer, and that it loses no more than the tolerance.
        "none" if no model even looks to be both.
    model : int or None
        The index of the alternative or, where the rows cannot tell, of the most promising candidate.
    differences : DataFrame
        For the gap and the score: `a` (the given model), `b` (that one), their `difference`, the `low` and
        `high` of its interval, and the `winner` where the interval leaves out zero.
    verdict : str
        The answer as a sentence.

    Examples
    --------
    >>> rs.add_groups("half", [row % 2 for row in range(len(rs.test))], min_group_size=5)
    >>> rs.less_discriminatory(0, "half_parity_gap").answer in ("yes", "cannot tell", "none")
    True
    """

    answer: Answer
    model: int | None
    differences: pd.DataFrame
    verdict: str
    _of_quantity: bool = False

    def _number(self, value: float) -> str:
        return table_number(value, self._of_quantity)

    def __repr__(self) -> str:
        table = self.differences.to_string(float_format=self._number, index_names=False)
        return self.verdict if self.model is None else f"{self.verdict}\n\n{table}"

    def _repr_html_(self) -> str:
        table = "" if self.model is None else self.differences.to_html(float_format=self._number)
        return f"<p>{escape(self.verdict)}</p>{table}"


class _Merits(NamedTuple):
    """Of each model, and of the given one. Both are better higher."""

    fairness: FloatArray
    score: FloatArray
    own_fairness: float
    own_score: float

    def qualify(self, loss: float) -> IntArray:
        return np.flatnonzero((self.fairness > self.own_fairness) & (self.score >= self.own_score - loss))

    def candidates(self, tolerance: float) -> list[int]:
        """The fairest that loses the tolerance, or nothing, and the best of those with half its gain."""
        near, equal = self.qualify(tolerance), self.qualify(0)
        if not len(near):
            return []
        halfway = near[self.fairness[near] >= (self.fairness[near].max() + self.own_fairness) / 2]
        choices = (near, self.fairness), (equal, self.fairness), (halfway, self.score)
        return list(dict.fromkeys(int(some[merit[some].argmax()]) for some, merit in choices if len(some)))


class _Trial(NamedTuple):
    position: int
    gap: Change
    score: Change


def less_discriminatory(
    table: ModelTable,
    key: Any,
    column: str | None,
    tolerance: Any,
    metric: str | None,
    positions: IntArray | None,
    confidence: Any,
) -> Alternative:
    """Among the models at these ascending positions, or all."""
    family, spec = table.require_family("less_discriminatory"), _read_gap(table, column)
    whole, risk = table.dataset(spec.data).whole, 1 - read_confidence(confidence)
    offered = [name for name in SCORES if METRICS[name].suits(whole)]
    metric = default_score(whole) if metric is None else one_of("score", metric, offered)
    if not isinstance(tolerance, Real) or not 0 <= float(tolerance) < 1:
        raise ValueError(f"tolerance= must be a share, such as 0.01 for one point, not {tolerance!r}.")
    gap, score, tolerance = studied(table, spec), studied(table, Score(metric, whole)), float(tolerance)
    given, names = replace(contender(table, key), picked=False), (spec.info.name, score.measured.info.name)
    for each, name in zip((gap, score), names, strict=True):
        if np.isnan(each.measured.compute(given.model)[0]):
            why = f"{name} has no value for it" + ", as too few rows leave no two groups to compare" * (
                not spec.contrasts(family)
            )
            return Alternative("cannot tell", None, as_frame({}), f"The rows cannot tell: {why}.")

    def trial(position: int, picked: bool, risk: float) -> _Trial:
        other = Contender(remembering(family.take(np.array([position]))), picked)
        return _Trial(position, *(change(each, family, given, other, 1 - risk) for each in (gap, score)))

    trials = []
    # A selection may have been made by the judging rows, so then no candidate is independent of them.
    if positions is None and len(family) > FEW and gap.train and score.train:
        named = _in_training(gap, score, family, given.model).candidates(tolerance)
        risk /= 2 if named else 1
        trials += [trial(position, False, risk / len(named)) for position in named]
    merits = _expected(table, key, gap, score, given.model, positions)
    trials += [trial(position, True, risk) for position in merits.candidates(tolerance)]
    hopeful = np.isin([each.position for each in trials], merits.qualify(tolerance))
    trials = [each for each, hope in zip(trials, hopeful, strict=True) if hope or _is_shown(each, tolerance)]
    within = f"within {in_points(tolerance)} of its {SCORES[metric]}"
    if not trials:
        return Alternative("none", None, as_frame({}), f"No model {within} looks fairer on these rows.")
    best = max(
        trials,
        key=lambda each: (_is_shown(each, tolerance), each.gap.winner == "b", merits.fairness[each.position]),
    )
    index = int(table.indices(np.array([best.position]))[0])
    verdict = _verdict(best, tolerance, References(table).entrant(index).name, within)
    differences = as_frame(dict(zip(names, (best.gap, best.score), strict=True)))
    answer: Answer = "yes" if _is_shown(best, tolerance) else "cannot tell"
    return Alternative(answer, index, differences, verdict, family.is_quantity)


def default_score(whole: Scorer) -> str:
    if whole.rows.target is not None:
        return "r2"
    return accuracy_for(np.bincount(whole.rows.y, whole.rows.weight))


def _read_gap(table: ModelTable, column: str | None) -> Gap:
    if column is None:
        groups = read_grouping(table, None, None)
        column = Gap(gaps.main_gap(groups[0]), groups, prefixed=False).info.name
    spec = table.registry[column]
    if not isinstance(spec, Gap):
        example = f"sex_{gaps.main_gap(table.dataset().whole)}"
        raise ValueError(f"{column!r} is no gap between groups. Name one such as {example!r}.")
    if spec.data == "train":
        raise ValueError(
            "The models were fitted to the training rows, which therefore cannot show that one is fairer. "
            "Open the set with test rows, or use add_data."
        )
    return spec


def _sign(gap: Expected) -> int:
    return 1 if gap.info.better == "higher" else -1


def _in_training(gap: Expected, score: Expected, family: Family, given: Family) -> _Merits:
    assert isinstance(score.measured, Score)
    spec, on_score = gap.measured, replace(score.measured, scorer=score.train[0])
    assert isinstance(spec, Gap)
    # The groups and rates are those that will be judged, though the training rows may have enough for more.
    trained = dict(zip(spec.groups, gap.train, strict=True))
    compared = [
        replace(each, groups=tuple(map(trained.__getitem__, each.groups))) for each in spec.contrasts(family)
    ]
    fairness, own_fairness = (_sign(gap) * gaps.measure(spec.gap, compared, each) for each in (family, given))
    scores = on_score.compute(family)
    # A reference may have memorised the training rows, and no model would then seem to come near it.
    own_score = float(np.fmin(on_score.compute(given)[0], np.fmax.reduce(scores)))
    return _Merits(fairness, scores, own_fairness[0], own_score)


def _expected(
    table: ModelTable, key: Any, gap: Expected, score: Expected, given: Family, positions: IntArray | None
) -> _Merits:
    fairness, scores = (table.registry.values.of(each, table.family) for each in (gap, score))
    own_gap, own_score = (
        float(values[table.positions(key)[0]] if key in table else each.measured.compute(given)[0])
        for each, values in ((gap, fairness), (score, scores))
    )
    # Expected values draw the set's models together, so a copy of a reference could seem to beat it.
    measured = _sign(gap) * table.registry.values.of(gap.measured, table.family)
    allowed = measured > _sign(gap) * gap.measured.compute(given)[0]
    if positions is not None:
        allowed &= np.isin(np.arange(len(allowed)), positions, kind="table")
    scores = np.where(allowed, scores, np.nan)
    return _Merits(_sign(gap) * fairness, scores, _sign(gap) * own_gap, own_score)


def _is_shown(trial: _Trial, tolerance: float) -> bool:
    return trial.gap.winner == "b" and trial.score.low >= -tolerance


def _verdict(trial: _Trial, tolerance: float, name: str, within: str) -> str:
    if _is_shown(trial, tolerance):
        return f"Yes. {name} is fairer, and is {within} or better."
    if trial.gap.winner == "b":
        return (
            f"The rows cannot tell. {name} is fairer, but may not be {within}: "
            f"it could lose as much as {in_points(-trial.score.low)}."
        )
    return f"The rows cannot tell. {name} is the most promising, but its gain in fairness could be noise."
