"""What a column's name tells about it, and which columns to show first."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from var_widget.analysis.catalog import TRAITS
from var_widget.analysis.columns import Better, ColumnInfo
from var_widget.arrays import Array
from var_widget.data.column_names import direction, is_cost, is_parameter, is_study_value, words

GIVEN = "As given by the source"
RARE = 0.2  # the share of the rows below which one of two classes is rare

# The first pattern that matches the whole name gives the group, the description and the direction.
_NAMES: list[tuple[str, str, str, Better]] = [
    (r"model_type", "Model", "The kind of model", None),
    (r"params?[_. ](.+)", "Parameters", r"The parameter \1", None),
    (r"rank_test_(.+)", "Cross-validation", r"Rank by mean test \1, where 1 is best", "lower"),
    (r"mean_(test|train)_(.+)", "Cross-validation", r"Mean \2 on the \1 folds", "higher"),
    (r"std_(test|train)_(.+)", "Cross-validation", r"Standard deviation of \2 over the \1 folds", "lower"),
    (r"split(\d+)_(test|train)_(.+)", "Folds", r"The \2 \3 of split \1", "higher"),
    (r"mean_(fit|score)_time", "Time", r"Mean seconds to \1 one fold", "lower"),
    (r"std_(fit|score)_time", "Time", r"Standard deviation of the seconds to \1 one fold", None),
    (r"score_test", "Test", "The test score; a loss is negated", "higher"),
    (r"score_val", "Validation", "The validation score; a loss is negated", "higher"),
    (r"duration", "Time", "How long it took; a time span is in seconds", "lower"),
    (r"datetime_(start|complete)", "Time", r"When the trial was at its \1", None),
    (r"objective", "Training", "What training optimised", None),
    (r"value|values_.+", "Objective", "What the study optimised", None),
    (r"(?s)(.+)_importance", "Importance", r"Importance of \1, as given by the source", None),
    (r"(?s)(.+)_reliance", "Reliance", r"Reliance on \1, as given by the source", None),
    (r"(?s)(.+)_used", "Features used", GIVEN, None),
]
_SPLITS = {"train": "Training", "training": "Training", "test": "Test", "val": "Validation"}
_SPLITS |= {"valid": "Validation", "validation": "Validation"}


def describe(
    name: str, others: Sequence[str] = (), better: Mapping[str, Better] | None = None
) -> tuple[str, str, Better]:
    """The group, description and better direction of a column that a source gives among others.

    `better` holds the directions that the source knows from more than the names.
    """
    group, description, by_name = _by_name(name, others)
    return group, description, (better or {}).get(name, by_name)


def _by_name(name: str, others: Sequence[str]) -> tuple[str, str, Better]:
    for pattern, group, description, better in _NAMES:
        if found := re.fullmatch(pattern, name, re.IGNORECASE):
            if group in ("Cross-validation", "Folds") and better == "higher":
                # A search always maximises, but a table of one's own can hold a mean_test_loss.
                searched = any(other.lower().startswith("rank_test_") for other in others)
                better = "higher" if searched else direction(name)
            return group, found.expand(description), better
    if (trait := "_".join(words(name))) in TRAITS:
        return TRAITS[trait]
    split = next((_SPLITS[word] for word in words(name) if word in _SPLITS), None)
    return "Time" if is_cost(name) else split or "From the source", GIVEN, direction(name)


def default_view(
    infos: Sequence[ColumnInfo], numbers: Callable[[str], Array] | None = None
) -> tuple[str, str, str]:
    """The columns for x, y and colour. `numbers` gives a column's values, where they cost nothing to get."""
    # A long table is judged by some thousand rows. Columns that seem idle there are only tried last.
    seen = {info.name: _some(numbers(info.name)) for info in infos} if numbers else {}
    useful = [info for info in infos if not seen or _varies(seen[info.name], info)] or infos
    useful = sorted(useful, key=lambda info: bool(seen) and np.isnan(seen[info.name]).mean() >= 0.5)
    axes, colours = _preferred(useful, seen)
    spare = [*useful, *infos]
    axes = list(dict.fromkeys([*axes, *(info.name for info in spare if info.categories is None)]))
    x, *others = axes + [info.name for info in infos if info.name not in axes]
    y = next((name for name in others if not seen or _spread_out(seen[x], seen[name])), [*others, x][0])
    colours += [info.name for info in useful]
    return x, y, next((name for name in colours if name not in (x, y)), y)


def fitted_view(columns: Collection[str], class_shares: Array) -> tuple[str, str, str]:
    """For a set fitted to score well: accuracy against AUC, or R² against MAE, coloured by size."""
    name = "test_{}_all" if {"test_auc_all", "test_r2_all"}.intersection(columns) else "train_{}"
    if len(class_shares) == 1:
        return name.format("r2"), name.format("mae"), "n_tests"
    return name.format(accuracy_for(class_shares)), name.format("auc"), "n_tests"


def accuracy_for(class_weights: Array) -> str:
    """The accuracy to go by. Where a class is rare, never predicting it is already very accurate."""
    shares = class_weights[class_weights > 0] / class_weights.sum()
    return "balanced_acc" if shares.min() < RARE * 2 / len(shares) else "acc"


def _preferred(infos: Sequence[ColumnInfo], seen: Mapping[str, Array]) -> tuple[list[str], list[str]]:
    """The columns to try as axes, and as the colour, the most telling first."""
    numeric = [info for info in infos if info.categories is None]
    names = [info.name for info in numeric]
    spelled = {name: "_".join(words(name)) for name in names}

    def like(*patterns: str) -> list[str]:
        return [name for each in map(re.compile, patterns) for name in names if each.fullmatch(spelled[name])]

    settings = [info.name for info in (*numeric, *infos) if is_parameter(info.name)]
    timings = [name for name in names if is_cost(name) and name not in settings]
    no_scores = {*timings, *like(*TRAITS)}
    known = [info.name for info in numeric if info.better and info.name not in no_scores]
    fractions = [name for name in names if name in seen and (seen[name][np.isfinite(seen[name])] % 1).any()]
    measured = [*known, *(name for name in fractions if name not in timings + settings)]
    rest = [*timings[:1], *(name for name in names if name not in timings)]

    pairs = [like("test_acc_all", "test_f1_all"), like("test_acc", "test_f1"), like("train_acc", "train_f1")]
    pairs += [like("test_r2_all", "test_mae_all"), like("train_r2", "train_mae")]
    scores = like("mean_test_.+", "value", "values_.+")
    if pair := next((pair for pair in pairs if len(pair) == 2), None):
        # Among models of mixed kinds, most have no leaves to be coloured by.
        kinds = [info.name for info in infos if info.name == "model_type" and len(info.categories or ()) > 1]
        return pair, [*kinds, *like("n_leaves", "train_acc", "train_r2", "n_features"), *names]
    if len(scores) == 1 and like("std_test_.+"):
        return [*scores, *like("mean_train_.+", "std_test_.+")], [*settings, *like("mean_fit_time"), *names]
    if len(scores) == 1 and len(like("params?_.+")) > 1:
        return like("params?_.+"), scores
    axes = [*scores, *like("params?_.+", "duration")] if scores else measured
    return [*axes, *rest], [*like("n_leaves"), *settings, *measured, *rest]


def _some(values: Array) -> Array:
    return (
        values if len(values) < 20_000 else values[np.random.default_rng(0).integers(len(values), size=9999)]
    )


def _varies(values: Array, info: ColumnInfo) -> bool:
    """Neither empty nor constant, nor text that is different for each model."""
    distinct = len(np.unique(values[np.isfinite(values)]))
    return distinct > 1 and (info.categories is None or distinct < len(values))


def _spread_out(x: Array, y: Array) -> bool:
    """Whether enough models have both, and y is more than a copy of x."""
    both = np.isfinite(x) & np.isfinite(y)
    return bool(2 * both.sum() >= min(np.isfinite(x).sum(), np.isfinite(y).sum()) and (x != y)[both].any())


def first_order(x: ColumnInfo, y: ColumnInfo, color: ColumnInfo) -> tuple[str, bool]:
    """The column that a table of these is sorted by at first, and whether it descends: best first."""
    info = next((each for each in (x, y, color) if not is_parameter(each.name)), x)
    if info.better is None and is_study_value(info.name):
        return info.name, False  # Optuna minimises unless it is told otherwise
    return info.name, info.better != "lower"
