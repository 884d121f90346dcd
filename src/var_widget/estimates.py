"""Expected scores, intervals and the best model, in a table's own terms: names, indices and positions."""

from collections.abc import Iterable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from var_widget.analysis.catalog import METRICS, Score
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.expected.changes import Change
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.noise import CONFIDENCE as CONFIDENCE
from var_widget.analysis.expected.quantities import scorers_of
from var_widget.analysis.expected.study import Contender, Study
from var_widget.analysis.gaps import MIN_GROUP_SIZE, main_gap
from var_widget.analysis.payoff import TotalPayoff
from var_widget.arrays import FloatArray, IntArray
from var_widget.core.family import Family
from var_widget.core.remembering import remembering
from var_widget.data.tables import one_or_many
from var_widget.model_table import ModelTable
from var_widget.names import counted

Column = str | ColumnSpec  # a column's name, or a score that has none

SUMMARY = ("test_acc_all", "test_auc_all", "test_r2_all", "test_rmse_all")  # those that a set has
BALANCED = "test_balanced_acc_all"
HANDFUL = MIN_GROUP_SIZE  # rows, on fewer of which no model is called the best


class Difference(NamedTuple):
    """One model's value of a column less another's."""

    test: float
    expected: float
    low: float
    high: float


def find(table: ModelTable, column: Column) -> Expected | None:
    """The expected column for a test column, or that column itself. None if it can have none."""
    spec = column if isinstance(column, ColumnSpec) else table.registry[column]
    return spec if isinstance(spec, Expected) else table.registry.expected(spec, table.registry.datasets)


def require(table: ModelTable, column: Column) -> Expected:
    table.require_family("An expected value")
    if (found := find(table, column)) is None:
        raise ValueError(
            f"{column!r} has no expected value. Name a score, a gap or a payoff on rows that the models "
            "were not fitted to, such as 'test_acc_all'."
        )
    return found


def list_expected(table: ModelTable, column: str) -> None:
    """List a column's expected one, if it has one whose name is free."""
    if (found := find(table, column)) is not None and table.registry[found.info.name] == found:
        table.registry.keep(found.info.name)


def main_score(table: ModelTable) -> str | None:
    """The test column that the first view ranks by: its AUC, else its accuracy. None without test rows."""
    if table.family is None or table.test is None:
        return None
    axes = [spec for name in table.default_view()[:2] if isinstance(spec := table.registry[name], Score)]
    ranked = sorted(axes, key=lambda spec: not METRICS[spec.metric].of_scores)
    return next((spec.info.name for spec in ranked if spec.data == "test"), _summary(table)[0])


def ranking_column(table: ModelTable) -> str | None:
    """The expected column of the main score, where there are test rows or a saved file kept it."""
    main = main_score(table)
    return table.kept_ranking if main is None else require(table, main).info.name


def _summary(table: ModelTable) -> list[str]:
    return [name for name in SUMMARY if name in table.columns]


def main_columns(table: ModelTable) -> list[str]:
    """The test columns that sum a model up.

    They are its usual scores, the user's payoffs and each grouping's main gap.
    Where a class is rare, balanced accuracy stands in for accuracy, which a constant would win.
    """
    if (main := main_score(table)) is None:
        return []
    registry, gap = table.registry, main_gap(table.dataset().whole)
    axes = [name for name in table.default_view()[:2] if name in (BALANCED, "test_mae_all")]
    usual = [name for name in _summary(table) if name != SUMMARY[0] or BALANCED not in axes]
    payoffs = [name for name in table.columns if isinstance(registry[name], TotalPayoff)]
    gaps = [f"{grouping}_{gap}" for grouping in table.dataset().groupings if grouping is not None]
    names = dict.fromkeys([main, *axes, *usual, *payoffs, *gaps])
    return [name for name in names if name in table.columns and registry[name].data == "test"]


def read_columns(table: ModelTable, columns: Any, what: str) -> list[Expected]:
    table.require_family(what)
    if columns is None:
        table.dataset("test")
    return [require(table, name) for name in one_or_many(main_columns(table) if columns is None else columns)]


def read_confidence(confidence: Any) -> float:
    if not isinstance(confidence, Real) or not 0.5 <= float(confidence) <= 0.999:
        raise ValueError(f"confidence= must be a number from 0.5 to 0.999, such as 0.95, not {confidence!r}.")
    return float(confidence)


def study_of(table: ModelTable, column: Column) -> Study | None:
    """None where the column has no expected value, or too few rows leave it without values."""
    found = find(table, column)
    return None if found is None else found.study(table.require_family("An interval"))


def expected_at(table: ModelTable, column: Column, positions: IntArray | None) -> FloatArray:
    """A test column's expected values at these ascending positions, or at all."""
    spec, family = require(table, column), table.require_family("An expected value")
    values = table.registry.values
    return values.of(spec, family) if positions is None else values.at([spec], family, positions)[0]


def estimate(
    table: ModelTable, index: Any, columns: str | Iterable[str] | None = None, confidence: Any = CONFIDENCE
) -> pd.DataFrame:
    """By test column: one model's `test` and `expected` value, and the `low` and `high` of its interval."""
    specs, confidence = read_columns(table, columns, "estimate"), read_confidence(confidence)
    position = table.positions(table.check_index(index))
    found = {spec.measured.info.name: estimates_at(table, spec, position, confidence)[0] for spec in specs}
    frame = pd.DataFrame.from_dict(found, "index", columns=["test", "expected", "low", "high"])
    return frame.rename_axis("column")


def estimates_at(
    table: ModelTable, column: Column, positions: IntArray, confidence: float = CONFIDENCE
) -> FloatArray:
    """[model, 4]: the test value, the expected one and the ends of its interval, at ascending positions."""
    spec, family = require(table, column), table.require_family("An estimate")
    if (study := spec.study(family)) is None:
        return np.full((len(positions), 4), np.nan)
    models, expected = family.take(positions), expected_at(table, spec, positions)
    low, high = study.intervals(models, positions, confidence).T
    return np.column_stack(
        [spec.measured.compute(models), expected, np.minimum(low, expected), np.maximum(high, expected)]
    )


def best(table: ModelTable, column: Column, positions: IntArray | None = None) -> int | None:
    """The index of the model of best expected value, among those at these ascending positions or all.

    Of equals it is the one with the fewest tests, and then the first. None if the column has no expected
    value or no better end, or rests on a handful of rows.
    """
    spec = find(table, column)
    if spec is None or spec.info.better is None or (positions is not None and not len(positions)):
        return None
    if sum(scorer.effective_rows for scorer in scorers_of(spec.measured)) < HANDFUL:
        return None
    values = expected_at(table, column, positions)
    top = (np.fmax if spec.info.better == "higher" else np.fmin).reduce(values)
    if np.isnan(top):
        return None
    equals = np.flatnonzero(values == top) if positions is None else positions[values == top]
    if len(equals) > 1 and "n_tests" in table.columns:
        (sizes,) = table.registry.values.at([table.registry["n_tests"]], table.family, equals)
        equals = equals[[np.nan_to_num(sizes, nan=np.inf).argmin()]]
    return int(table.indices(equals[:1])[0])


def recommend(table: ModelTable, column: str | None, models: Any) -> int:
    if not isinstance(column, str | None):
        raise TypeError(f"recommend takes the name of one column, not {column!r}. Pass models= by keyword.")
    measured = read_columns(table, column, "recommend")[0].measured
    name = measured.info.name
    if measured.info.better is None:
        raise ValueError(f"Neither end of {name!r} is better, so no model can be recommended by it.")
    if (index := best(table, name, table.scope(models))) is None:
        rows = sum(scorer.effective_rows for scorer in scorers_of(measured))
        why = (
            f"it rests on only {counted(rows, 'row')}"
            if rows < HANDFUL
            else "these models have no value of it"
        )
        raise ValueError(
            f"No model can be recommended by {name!r}, since {why}. Use more rows, or another column."
        )
    return index


def difference(
    table: ModelTable, column: Column, a: int | Family, b: int | Family, confidence: float = CONFIDENCE
) -> Difference:
    """a's value of a test column less b's, with an interval that holds for any pair from the set.

    Each is the index of a model that is held, or a family of one model from outside the set.
    """
    spec, family = require(table, column), table.require_family("A difference")
    study, sides, values = spec.study(family), [], []
    for side in (a, b):
        if isinstance(side, Family):
            position, model = None, side
        else:
            position = table.positions(side)
            model = family.take(position)
        test = float(spec.measured.compute(model)[0])
        sides.append(Contender(remembering(model), position is not None))
        values.append((test, test if position is None else float(spec.at(family, position)[0])))
    test, expected = np.subtract(values[0], values[1]).tolist()
    if study is None or np.isnan(test):
        return Difference(*[np.nan] * 4)
    low, high = study.difference(sides[0], sides[1], confidence)
    return Difference(test, expected, min(low, expected), max(high, expected))


def lead(table: ModelTable, column: str, of_all: bool = True) -> float | None:
    """How far a model's test score can trail the best one, while it may yet be the best on new rows.

    With `of_all` it is for the whole set, and else for any part of it.
    """
    study, better = study_of(table, column), table.info(column).better
    return None if study is None or better is None else study.lead(1 if better == "higher" else -1, of_all)


def changes(table: ModelTable, data: str, column: str | None, since: str, confidence: Any) -> pd.DataFrame:
    """By model: a test column's value `before` and `after`, the `change`, its interval and `degraded`."""
    family, registry = table.require_family("changes"), table.registry
    datasets = [table.dataset(name) for name in (data, since)]
    if data == since or "train" in (data, since):
        raise ValueError(
            "A change is between two sets of rows that the models were not fitted to, such as "
            "changes('march', since='test'). Scores on the training rows are too high to compare with."
        )
    spec = require(
        table, column or main_score(table) or f"{data}_{'r2' if family.is_quantity else 'acc'}"
    ).measured
    after, before = (registry.expected_on(spec, dataset, registry.datasets) for dataset in datasets)
    if after is None or before is None:
        raise ValueError(
            f"The rows of {spec.info.name!r} are not known in both {data!r} and {since!r}. "
            "Add that subset or those groups to each, with data=."
        )
    found = Change("change", after, before).parts(family, read_confidence(confidence))
    frame = pd.DataFrame(found | {"degraded": found["degraded"] == 1}, pd.Index(table.index, name="model"))
    return frame.rename(columns={"change_low": "low", "change_high": "high"})
