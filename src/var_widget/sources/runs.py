"""What a table of runs shows about itself: which end of a column is better, and which trials finished."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.data.column_names import End, direction, is_cost, is_never_negative, is_study_value
from var_widget.names import one_of
from var_widget.sources.source import Source

Table = Mapping[str, pd.Series]

_ENDS: dict[str, End] = {"minimize": "lower", "maximize": "higher"}
_UNFINISHED = {"PRUNED": "pruned", "FAIL": "failed", "RUNNING": "running", "WAITING": "waiting"}
_ASK = 'Pass direction="minimize" or direction="maximize"'


def is_study(source: object) -> bool:
    return hasattr(source, "trials_dataframe") and hasattr(source, "directions")


def directions(columns: Table, source: Any, told: str | None, notes: list[str]) -> dict[str, End | None]:
    """The better end of each column whose name does not tell it, or tells it wrongly."""
    numeric = {name: values for name, values in columns.items() if values.dtype.kind in "iuf"}
    better: dict[str, End | None] = {}
    for name, values in numeric.items():
        if is_never_negative(name) and (values < 0).any() and not (values > 0).any():
            better[name] = "higher"
            notes.append(f"Column {name!r} is negative, so it is a negated loss, and higher is better.")
    goal = _goal(columns)
    if told is not None:
        if goal is None:
            raise ValueError(
                "direction= is for a column named 'objective' or 'value'. The table has neither."
            )
        better[goal] = _ENDS[one_of("direction", told, _ENDS)]
    elif is_study(source):
        for key, each in zip(
            source.metric_names or range(len(source.directions)), source.directions, strict=True
        ):
            better[goal or f"values_{key}"] = _ENDS[each.name.lower()]
    elif goal is not None and goal in numeric:
        better[goal] = _goal_direction(goal, numeric, better, notes)
    return better


def _goal(columns: Table) -> str | None:
    """The one column that was optimised."""
    values = [
        name for name in columns if is_study_value(name) and (name.lower() == "value" or "state" in columns)
    ]
    return next(
        (name for name in columns if name.lower() == "objective"), values[0] if len(values) == 1 else None
    )


def _goal_direction(
    goal: str, numeric: Table, better: Mapping[str, End | None], notes: list[str]
) -> End | None:
    """From the scores that rank the models almost as it does."""
    step, shown = max(1, len(numeric[goal]) // 1000), dict[End, str]()
    for name, values in numeric.items():
        if (end := better.get(name) or direction(name)) and not is_cost(name):
            pair = pd.DataFrame({0: numeric[goal].iloc[::step], 1: values.iloc[::step]}).astype(float)
            if abs(agreement := pair.corr("spearman", min_periods=3).to_numpy()[0, 1]) >= 0.9:
                shown.setdefault("higher" if (agreement > 0) == (end == "higher") else "lower", name)
    if len(shown) == 1:
        [(end, name)] = shown.items()
        notes.append(f"A {end} {goal!r} is taken as better, since it goes with a better {name!r}.")
        return end
    if not shown and goal == "objective" and "n_leaves" in numeric:
        return "lower"  # a table of sparse trees, as `metrics` gives it
    notes.append(f"The table does not say which end of {goal!r} is better. {_ASK}.")
    return None


def _unfinished(columns: Table) -> pd.Series | None:
    """For each of Optuna's trials, a word such as "pruned", or NaN if it is complete."""
    state = columns.get("state")
    if state is None or not state.isin(["COMPLETE", *_UNFINISHED]).all():
        return None
    return state.astype(object).map(_UNFINISHED)


def marked_names(
    columns: Table, names: Array | None, index: IntArray | None, notes: list[str]
) -> Array | None:
    """Names such as "Trial 7 (pruned)", so that no list or tooltip passes such a trial off as a result."""
    words = _unfinished(columns)
    if words is None or words.isna().all():
        return names
    counts = ", ".join(f"{count:,} {word}" for word, count in words.value_counts().items())
    notes.append(f"Some trials did not finish ({counts}). Any value of theirs is from an early step.")
    if names is None:
        names = np.array([f"Trial {i}" for i in (range(len(words)) if index is None else index)], object)
    return names + (" (" + words + ")").fillna("").to_numpy(object)


def best_rows(source: Source, keep: int) -> IntArray:
    """The ascending positions of the rows with the best objective. Unfinished trials come last."""
    goal = _goal(source.columns)
    if goal is None:
        raise ValueError("best= needs an objective to rank by, and these models have none. Use sample=.")
    if source.columns[goal].dtype.kind not in "iuf":
        raise ValueError(f"best= ranks by the column {goal!r}, which here is text. Use sample=.")
    if source.better[goal] is None:
        raise ValueError(f"best= ranks by {goal!r}, and the table does not say which end is better. {_ASK}.")
    costs = source.columns[goal].to_numpy(np.float64, na_value=np.nan)
    if (words := _unfinished(source.columns)) is not None:
        costs = np.where(words.isna(), costs, np.nan)
    return np.sort(np.argsort(-costs if source.better[goal] == "higher" else costs, kind="stable")[:keep])
