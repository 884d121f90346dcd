"""How `fit` was called, as Python code that holds no rows of data."""

import inspect
import platform
from collections.abc import Callable, Collection, Mapping
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd

PACKAGES = ("var-widget", "numpy", "scipy", "pandas", "scikit-learn", "treefarms", "tree-praxis")
NO_EFFECT = ("progress", "reference", "time_limit", "memory_limit")  # on the models that a fit finds


def versions() -> dict[str, str]:
    """Of Python, and of the installed packages that can decide what a fit finds."""
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in PACKAGES}
    return {"Python": platform.python_version()} | {name: it.version for name, it in found.items() if it}


def keywords_as_code(
    fit: Callable[..., Any], given: Mapping[str, Any], columns: Collection[Any]
) -> dict[str, str | None]:
    """The keywords that differ from their defaults. One that holds rows, or has no literal, is None."""
    found = {}
    for name, parameter in inspect.signature(fit).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and name not in NO_EFFECT:
            code = None if _holds_rows(name, given[name], columns) else _literal(given[name])
            if code != repr(parameter.default):
                found[name] = code
    return found


def _holds_rows(name: str, value: Any, columns: Collection[Any]) -> bool:
    if value is None or isinstance(value, str):
        return False
    if name == "groups":
        parts = list(value.values()) if isinstance(value, Mapping) else value
        return not (
            isinstance(parts, list | tuple)
            and all(isinstance(each, str) and each in columns for each in parts)
            and len(set(parts)) == len(parts)
        )
    return name in ("sample_weight", "test") or (name == "holdout" and isinstance(value, tuple | list))


def _literal(value: Any) -> str | None:
    try:
        return repr(_plain(value))
    except TypeError:
        return None


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray | pd.Index):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | range):
        return [_plain(each) for each in value]
    if value is None or type(value) in (str, int, bool) or (type(value) is float and np.isfinite(value)):
        return value
    raise TypeError(f"{type(value).__name__} has no literal.")
