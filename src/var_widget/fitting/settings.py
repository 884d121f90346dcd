"""The settings of a fit: checked, since a bad one can kill an engine."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any

import numpy as np
import psutil

from var_widget.data.tables import one_or_many
from var_widget.fitting.engines import ENGINES, is_installed
from var_widget.fitting.problem import Bound
from var_widget.fitting.scorecards import MOST_TESTS
from var_widget.fitting.task import TASKS
from var_widget.names import one_of
from var_widget.sources.recipe import BOUNDS

_TREEFARMS = ("depth_budget", "regularization", *BOUNDS, "engine")
FAMILIES = ("trees", "scorecards")

Chosen = dict[str, tuple[Any, str]]  # a keyword's value, and why
GIVEN = "Given."
AS_TREEFARMS = "As in treefarms, since one of its settings was given."


@dataclass(frozen=True)
class Recipe:
    """The paper's way of guessing tests."""

    n_estimators: int = 40
    max_depth: int = 1
    prune: bool = True


@dataclass
class Settings:
    """As documented in `RashomonSet.fit`. None stands for "choose it"."""

    test_size: float | None
    task: str
    models: Any
    threshold: Any
    missing: str
    monotone: Any  # checked once the columns are known, as are the next two
    thresholds: Any
    exclude: Any
    max_tests: int
    min_leaf_rows: int | None
    loss: str
    class_weight: Any  # checked once the labels are known
    depth_budget: int | None
    regularization: float | None
    rashomon_bound: float | None
    rashomon_bound_multiplier: float | None
    rashomon_bound_adder: float | None
    n_estimators: int | None
    max_depth: int | None
    prune: bool | None
    engine: str | None
    time_limit: float | None
    memory_limit: float | None
    progress: bool
    best: int | None  # checked with `sample`
    seed: int

    @classmethod
    def among(cls, keywords: Mapping[str, Any]) -> "Settings":
        return cls(**{field.name: keywords[field.name] for field in fields(cls)})

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name in _RULES and not (value is None and "None" in str(field.type)):
                setattr(self, field.name, _checked(field.name, value, _RULES[field.name]))
        one_of("task", self.task, TASKS)
        one_of("loss", self.loss, ("auto", "error", "squared"))
        one_of("value for missing=", self.missing, ("learn", "pass", "fail"))
        if not (isinstance(self.models, str) and self.models == "auto"):
            asked = [one_of("value for models=", each, FAMILIES) for each in one_or_many(self.models)]
            if not asked:
                raise ValueError("models= is empty. Pass 'trees', 'scorecards' or a list of both.")
            self.models = [each for each in FAMILIES if each in asked]
        if not (self.threshold is None or (isinstance(self.threshold, str) and self.threshold == "auto")):
            self.threshold = _checked("threshold", self.threshold, _THRESHOLD)
        if self.engine is not None and not is_installed(one_of("engine", self.engine, ENGINES)):
            package = "tree-praxis" if self.engine == "praxis" else self.engine
            raise ImportError(
                f"{package} is not installed (pip install {package}). engine='builtin' gives the same trees."
            )
        if len(wide := [name for name in BOUNDS if getattr(self, name)]) > 1:
            raise ValueError(f"Pass only one of {' and '.join(wide)}: each sets the bound of the set.")

    def for_quantity(self) -> "Settings":
        """The same, once y is known to be a quantity."""
        for_labels = {
            "loss='error'": self.loss == "error",
            "class_weight=": self.class_weight is not None,
            "threshold=": self.threshold not in (None, "auto"),
            f"engine={self.engine!r}": self.engine not in (None, "builtin"),
        }
        if given := [keyword for keyword, is_given in for_labels.items() if is_given]:
            way = ", or pass task='classification' if its numbers are labels" * (self.task == "auto")
            raise ValueError(f"{given[0]} is for labels, and y is a quantity. Leave it out{way}.")
        return replace(self, task="regression", loss="squared")

    @property
    def follows_treefarms(self) -> bool:
        """Whether one of treefarms' settings is given, so that "auto" has to keep their meaning."""
        return any(getattr(self, name) is not None for name in _TREEFARMS)

    @property
    def tree_loss(self) -> tuple[str, str]:
        """The loss, and why."""
        if self.task == "regression":
            return "squared", "The squared error, as a share of the target's variance."
        if self.loss != "auto":
            return self.loss, GIVEN
        if self.follows_treefarms:
            return "error", AS_TREEFARMS
        return "squared", "The default: the Brier score, which rewards accurate risks."

    @property
    def _recipe_given(self) -> dict[str, Any]:
        given = {field.name: getattr(self, field.name) for field in fields(Recipe)}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self._recipe_given)

    @property
    def guesses_as_the_paper(self) -> bool:
        """It does if its settings are given, or if the fit asks for just what treefarms does."""
        only_trees = self.models in ("auto", ["trees"])
        return bool(self._recipe_given) or (self.follows_treefarms and only_trees and self.loss != "squared")

    @property
    def bound(self) -> Bound | None:
        """As in treefarms, a bound of 0 gives way to another."""
        given = [Bound(name, value) for name in BOUNDS if (value := getattr(self, name)) is not None]
        given = [bound for bound in given if bound.value or bound.name != "rashomon_bound"]
        return max(given, key=lambda bound: bound.value, default=None)

    @property
    def gigabytes(self) -> float:
        return self.memory_limit or free_gigabytes()


def free_gigabytes() -> float:
    """The memory that a search may take by default."""
    return 0.75 * psutil.virtual_memory().available / 1e9


# name: (its type, what it must be, the test of that)
_RULES: dict[str, tuple[type, str, Any]] = {
    "test_size": (float, "a share of the rows, at least 0 and below 1", lambda x: 0 <= x < 1),
    "depth_budget": (
        int,
        "the levels of splits plus one, from 2 to 100, or 0 for no limit",
        lambda x: x == 0 or 2 <= x <= 100,
    ),
    "regularization": (float, "the price of a leaf, above 0 and below 0.5", lambda x: 0 < x < 0.5),
    **dict.fromkeys(BOUNDS, (float, "a number, at least 0", lambda x: 0 <= x < math.inf)),
    **dict.fromkeys(
        ("n_estimators", "max_depth", "min_leaf_rows"), (int, "a whole number, at least 1", lambda x: x >= 1)
    ),
    "max_tests": (int, f"a whole number from 1 to {MOST_TESTS}", lambda x: 1 <= x <= MOST_TESTS),
    "time_limit": (float, "a number of seconds above 0, or None for no limit", lambda x: x > 0),
    "memory_limit": (float, "a number of gigabytes, such as 4", lambda x: 0 < x < 1e5 or x == math.inf),
    "seed": (int, "a whole number from 0 to 2**32 - 1", lambda x: 0 <= x < 2**32),
}


_THRESHOLD = (float, "a number from 0 to 1, 'auto', or None for each model's own rule", lambda x: 0 <= x <= 1)


def _checked(name: str, value: Any, rule: tuple[type, str, Any]) -> Any:
    kind, meaning, holds = rule
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(str(value)) if isinstance(value, np.floating) else float(value)  # float32's own digits
        if holds(number) and (kind is float or number.is_integer()):
            return kind(number)
    raise ValueError(f"{name}= must be {meaning}, not {value!r}.")
