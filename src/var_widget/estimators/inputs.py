"""Which columns a model was fitted on, and so what it must be given."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from var_widget.data.tables import has_names
from var_widget.estimators.anatomy import first_step
from var_widget.estimators.model import Estimator, Feed, ModelFailure
from var_widget.estimators.native import library_of
from var_widget.names import listing

# What LightGBM, an EBM and CatBoost call the columns of an array.
MADE_UP = ("Column_{}", "feature_{:04}", "{}")
# Where the models that have no feature_names_in_ keep their names.
NAMES_IN = {"catboost": "feature_names_", "xgboost": "feature_names", "lightgbm": "feature_name"}


@dataclass(frozen=True)
class Inputs:
    """What a model remembers of the table that it was fitted on."""

    names: tuple[str, ...] | None
    width: int | None
    is_made_up: bool = False  # the names are those that a library gives an array's columns
    is_respelt: bool = False  # spaces have become underscores

    @classmethod
    def of(cls, estimator: Any) -> "Inputs":
        """Those of the model, or of the first step inside it that knows them."""
        width = None
        while estimator is not None:
            width = width or getattr(estimator, "n_features_in_", None) or None  # CatBoost says 0 once loaded
            if names := _own_names(estimator):
                made_up = any(all(n == form.format(j) for j, n in enumerate(names)) for form in MADE_UP)
                return cls(names, len(names), made_up, library_of(estimator) == "lightgbm")
            estimator = first_step(estimator)
        return cls(None, width)

    def feed(self, columns: tuple[str, ...], X: Any, label: str) -> Feed:
        """What to give the model from the user's `X`, whose columns these are."""
        if self.names and not self.is_made_up:
            return Feed(self._spelt_as(columns, label), "frame", self.names)
        if self.names and set(self.names) <= set(columns):
            if len(self.names) == len(columns) and self.names != columns:
                raise ValueError(
                    f"Cannot tell whether {label} was fitted on an array or on columns named "
                    f"{listing(self.names)}, which the data has in another order. Give the columns names "
                    "of your own and refit it, or pass X as an array in the order that it was fitted on."
                )
            return Feed(self.names, "frame", self.names)
        if self.width is not None and self.width != len(columns):
            raise ValueError(
                f"The data has {len(columns):,} columns, but {label} was fitted on {self.width:,} that had "
                "no names. Pass exactly those columns, or fit it on a DataFrame so that they can be matched "
                "by name."
            )
        if hasattr(X, "toarray"):
            return Feed(columns, "sparse", columns)
        return Feed(columns, "frame" if self.width is None and has_names(X) else "array", columns)

    def _spelt_as(self, columns: tuple[str, ...], label: str) -> tuple[str, ...]:
        spellings: dict[str, list[str]] = {}
        for name in columns:
            spellings.setdefault(spaceless(name), []).append(name)
        found = []
        for name in self.names or ():
            alike = spellings.get(name, [name])
            if len(alike) > 1 and self.is_respelt:
                raise ValueError(
                    f"Cannot tell which of the columns {listing(alike)} {label} was fitted on, because "
                    "LightGBM writes spaces as underscores. Drop or rename the other one."
                )
            found.append(name if name in alike else alike[0])
        return tuple(found)


def spaceless(name: str) -> str:
    """A column's name as LightGBM keeps it."""
    return re.sub(r"\s", "_", name)


def _own_names(estimator: Any) -> tuple[str, ...] | None:
    names = getattr(estimator, "feature_names_in_", None)
    if names is None and (attribute := NAMES_IN.get(library_of(estimator))):
        names = getattr(estimator, attribute, None)
    return None if names is None else tuple(map(str, names() if callable(names) else names))


def settled(model: Estimator, table: pd.DataFrame) -> Estimator:
    """A model that names no columns itself, checked against the names that a model inside it knows.

    A wrapper of the user's own may pick columns by name, or hand the table on as it comes. So where the
    inner names are in another order than the table's, it is tried both ways.
    """
    columns = model.feed.columns
    for inner in map(Inputs.of, _parts(model.estimator)):
        if inner.names is None or inner.is_made_up:
            continue
        feed = inner.feed(columns, table, model.label)
        if set(feed.columns) <= set(columns) and feed.columns != columns:
            break
    else:
        return model
    by_name = replace(model, feed=feed, layouts=(columns, feed.columns))
    as_given, as_fitted = _answers(model, table), _answers(by_name, table)
    if as_fitted is None:
        return model
    if as_given is None:
        return by_name
    if not np.allclose(as_given, as_fitted, equal_nan=True):
        raise ValueError(
            f"Cannot tell which columns {model.label} expects. A model inside it was fitted on "
            f"{listing(feed.columns)}, the data has {listing(columns)}, and the order changes its "
            "predictions. Pass X with the columns that it was fitted on, in that order, or list them in its "
            "feature_names_in_ (for a pipeline, in that of its first step)."
        )
    return model


def _answers(model: Estimator, table: pd.DataFrame) -> Any:
    try:
        if hasattr(model, "predict_proba"):
            return model.predict_proba(table.copy())
        return model.classify(model.intake(table).copy())
    except ModelFailure:
        return None


def _parts(value: Any, depth: int = 5) -> Iterator[Any]:
    """The models and transformers that an object holds. Of a long list, such as a forest's, the first few."""
    if isinstance(value, Mapping | list | tuple):
        held = list(islice(value.values() if isinstance(value, Mapping) else value, 8))
    elif hasattr(type(value), "predict") or hasattr(type(value), "fit"):
        yield value
        held = list(getattr(value, "__dict__", {}).values())
    else:
        return
    for each in held if depth else ():
        if not isinstance(each, str | int | float | np.ndarray | None):
            yield from _parts(each, depth - 1)
