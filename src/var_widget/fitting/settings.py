"""The settings of a fit: checked, since a bad one can kill an engine."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import numpy as np
import psutil

from var_widget.fitting.engines import ENGINES, is_installed
from var_widget.fitting.problem import Bound
from var_widget.names import one_of

_BOUNDS = ("rashomon_bound", "rashomon_bound_multiplier", "rashomon_bound_adder")


@dataclass
class Settings:
    """As documented in `RashomonSet.fit`. None stands for "choose it"."""

    test_size: float | None
    loss: str
    class_weight: Any  # checked once the labels are known
    depth_budget: int | None
    regularization: float | None
    rashomon_bound: float | None
    rashomon_bound_multiplier: float | None
    rashomon_bound_adder: float | None
    n_estimators: int
    max_depth: int
    prune: bool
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
                setattr(self, field.name, _checked(field.name, value))
        one_of("loss", self.loss, ("auto", "error", "squared"))
        if self.engine is not None and not is_installed(one_of("engine", self.engine, ENGINES)):
            package = "tree-praxis" if self.engine == "praxis" else self.engine
            raise ImportError(
                f"{package} is not installed (pip install {package}). engine='builtin' gives the same trees."
            )
        if len(wide := [name for name in _BOUNDS if getattr(self, name)]) > 1:
            raise ValueError(f"Pass only one of {' and '.join(wide)}: each sets the bound of the set.")

    @property
    def bound(self) -> Bound | None:
        """As in treefarms, a bound of 0 gives way to another."""
        given = [Bound(name, value) for name in _BOUNDS if (value := getattr(self, name)) is not None]
        given = [bound for bound in given if bound.value or bound.name != "rashomon_bound"]
        return max(given, key=lambda bound: bound.value, default=None)

    @property
    def gigabytes(self) -> float:
        return self.memory_limit or 0.75 * psutil.virtual_memory().available / 1e9


# name: (its type, what it must be, the test of that)
_RULES: dict[str, tuple[type, str, Any]] = {
    "test_size": (float, "a share of the rows, at least 0 and below 1", lambda x: 0 <= x < 1),
    "depth_budget": (
        int,
        "the levels of splits plus one, from 2 to 100, or 0 for no limit",
        lambda x: x == 0 or 2 <= x <= 100,
    ),
    "regularization": (float, "the price of a leaf, above 0 and below 0.5", lambda x: 0 < x < 0.5),
    **dict.fromkeys(_BOUNDS, (float, "a number, at least 0", lambda x: 0 <= x < math.inf)),
    **dict.fromkeys(("n_estimators", "max_depth"), (int, "a whole number, at least 1", lambda x: x >= 1)),
    "time_limit": (float, "a number of seconds above 0, or None for no limit", lambda x: x > 0),
    "memory_limit": (float, "a number of gigabytes, such as 4", lambda x: 0 < x < 1e5 or x == math.inf),
    "seed": (int, "a whole number from 0 to 2**32 - 1", lambda x: 0 <= x < 2**32),
}


def _checked(name: str, value: Any) -> Any:
    kind, meaning, holds = _RULES[name]
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(str(value)) if isinstance(value, np.floating) else float(value)  # float32's own digits
        if holds(number) and (kind is float or number.is_integer()):
            return kind(number)
    raise ValueError(f"{name}= must be {meaning}, not {value!r}.")
