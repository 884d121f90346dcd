"""What a fit chooses where the user gave nothing: models, threshold, engine, prices and bounds."""

import numpy as np

from var_widget.arrays import FloatArray
from var_widget.data.rows import Rows
from var_widget.fitting.engines import is_installed
from var_widget.fitting.problem import Problem
from var_widget.fitting.search import most_tests
from var_widget.fitting.settings import AS_TREEFARMS, FAMILIES, GIVEN, Settings

BUILTIN_LEVELS = 5  # deeper than this, PRAXIS is as a rule the faster
_ROUND = [float(f"{digit}e{power}") for power in range(-9, 0) for digit in (1, 2, 5)]
RARE = 0.2  # a class with a smaller share of the rows would seldom reach a score of a half
MOST_WORK = 4e11  # rows times tests to the power of the levels: about ten seconds of search
FEWEST_AFFORDED = 32


def choose_models(settings: Settings, n_classes: int) -> tuple[list[str], str]:
    """The families to find, and why. A quantity counts as one class."""
    if settings.models != "auto":
        if "scorecards" in settings.models and n_classes > 2:
            raise ValueError(f"Scorecards need two classes, and y has {n_classes}. Pass models='trees'.")
        return settings.models, GIVEN
    if settings.follows_treefarms:
        return ["trees"], AS_TREEFARMS
    return (list(FAMILIES), "The default.") if n_classes <= 2 else (["trees"], "Scorecards need two classes.")


def choose_threshold(
    settings: Settings, train: Rows, weight: FloatArray | None, positive: int | None
) -> tuple[float | None, str]:
    """The score from which the models predict the positive label, and why. `weight` is the search's."""
    if settings.threshold != "auto":
        if settings.threshold is not None and positive is None:
            raise ValueError("threshold= needs two classes. With more, each model predicts the likeliest.")
        return settings.threshold, GIVEN
    if positive is None or settings.follows_treefarms or settings.loss == "error":
        return None, "Each model predicts its own labels."
    share = train.share(train.y == positive)
    if settings.class_weight is not None:
        factor = np.bincount(train.y, weight) / np.bincount(train.y, train.weight)
        return float(
            factor[1 - positive] / factor.sum()
        ), "Chosen: where class_weight= makes both errors cost alike."
    if min(share, 1 - share) < RARE:
        return share, "Chosen: the positive label's share, since one label is rare."
    return 0.5, "The default."


def affordable_tests(problem: Problem) -> int:
    """The most guessed tests to give the search."""
    levels = problem.depth_budget - 1 if problem.depth_budget else 100
    in_time = int((MOST_WORK / len(problem.y)) ** (1 / levels))
    return min(most_tests(levels), max(in_time, FEWEST_AFFORDED))


def choose_leaf_rows(problem: Problem) -> tuple[int, str]:
    """The fewest rows in a leaf of a quantity, and why."""
    return max(1, min(20, problem.n_rows // 50)), "Chosen, so that no huge value gets a leaf of its own."


def choose_engine(problem: Problem, given: str | None) -> tuple[str, str]:
    """The engine, and why. Raises if the given one, or every one, cannot solve the problem."""
    within_limits = problem.passes.shape[1] <= most_tests(problem.levels)
    could_help = problem.is_plain and (problem.levels > BUILTIN_LEVELS or not within_limits)
    others = [name for name in ("praxis", "treefarms") if could_help and is_installed(name)]
    if not within_limits and (given == "builtin" or not (given or others)):
        raise ValueError(_past_limits(problem, others))
    if given:
        return given, "Given."
    if not within_limits:
        return others[0], "The built-in search does not take so many tests at this depth."
    if problem.levels > BUILTIN_LEVELS and "praxis" in others:
        return "praxis", "The faster engine at this depth."
    return "builtin", "The default."


def _past_limits(problem: Problem, others: list[str]) -> str:
    n_tests = problem.passes.shape[1]
    ways = ["use fewer tests (n_estimators= or thresholds=)"]
    if levels := [each for each in range(1, problem.levels) if n_tests <= most_tests(each)]:
        ways.insert(0, f"pass depth_budget={levels[-1] + 1}")
    if others:
        ways.append(f"pass engine={others[0]!r}")
    elif problem.is_plain:
        ways.append("install tree-praxis, which has no such limit")
    return (
        f"With depth_budget={problem.depth_budget}, the built-in search takes at most "
        f"{most_tests(problem.levels):,} tests, and there are {n_tests:,}. You can {', or '.join(ways)}."
    )


def _n_rows(problem: Problem) -> int:
    return problem.n_repeated or int(np.count_nonzero(problem.row_weights))


def _baseline_loss(problem: Problem) -> float:
    """The error rate of always predicting the commonest class: all that there is for a tree to gain."""
    totals = np.bincount(problem.y, problem.weight)
    return float(1 - totals.max() / totals.sum())


def choose_regularization(problem: Problem) -> tuple[float, str]:
    """A round price for a leaf, and why."""
    n_rows = _n_rows(problem)
    if problem.loss == "squared":
        # A split on noise explains one row's worth of the variance on average. Akaike's rule asks for two.
        price = max(0.001, _round_up(2 / n_rows))
        return price, f"Chosen: a leaf must explain {price:.1%} of the variance."
    # About 1% of what there is to gain, and at least one row.
    price = max((each for each in _ROUND if each <= _baseline_loss(problem) / 60), default=0.0)
    price = max(min(price, 0.005), _round_up(1 / n_rows))
    if problem.weight is None:
        return price, f"Chosen: a leaf costs as much as {price * n_rows:.4g} errors."
    return price, f"Chosen: a leaf costs as much as errors on {price * 100:g}% of the rows' weight."


def _round_up(price: float) -> float:
    return min((each for each in _ROUND[:-1] if each >= price), default=0.2)


def widest_adder(problem: Problem) -> float:
    """Trees further than this from the best are no longer about as good."""
    if problem.loss == "squared":  # about one standard error of the loss
        return min(0.1, max(0.02, float(f"{_n_rows(problem) ** -0.5:.1g}")))
    return min(0.05, float(f"{_baseline_loss(problem) / 5:.1g}"))
