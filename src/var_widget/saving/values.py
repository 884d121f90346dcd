"""Nested values as JSON and a list of arrays, and back.

Beside JSON's own scalars and lists, every value is an object with one key, which says what it is.
"""

import datetime
from collections.abc import Callable, Mapping
from dataclasses import fields
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array

# Scalars that are stored as their text. A subclass comes before its base.
_TEXTS: dict[str, tuple[type, Callable[[str], Any]]] = {
    "float": (float, float),
    "timestamp": (datetime.datetime, pd.Timestamp),
    "date": (datetime.date, datetime.date.fromisoformat),
    "time": (datetime.time, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, pd.Timedelta),
    "period": (pd.Period, pd.Period),
    "decimal": (Decimal, Decimal),
}
_COLLECTIONS: dict[str, type] = {"tuple": tuple, "set": set, "frozenset": frozenset}


class Encoder:
    """`records` names the dataclasses that may be stored. One that occurs twice is stored once."""

    def __init__(self, records: Mapping[str, type]) -> None:
        self.arrays: list[Array] = []
        self._names = {kind: name for name, kind in records.items()}
        self._seen: dict[int, tuple[int, Any]] = {}  # holds each record, so that its id is not reused

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = value.item()
        if (
            value is None
            or isinstance(value, bool | int | str)
            or (isinstance(value, float) and np.isfinite(value))
        ):
            return value
        if isinstance(value, list):
            return [self.encode(each) for each in value]
        tag, content = self._tagged(value)
        return {tag: content}

    def _tagged(self, value: Any) -> tuple[str, Any]:
        if type(value) in self._names:
            return self._record(value)
        if value is pd.NA or value is pd.NaT:
            return "absent", str(value)
        for tag, (kind, _) in _TEXTS.items():
            if isinstance(value, kind):
                return tag, str(value)
        for tag, kind in _COLLECTIONS.items():
            if isinstance(value, kind):
                return tag, self.encode(list(value))  # type: ignore[call-overload]
        if isinstance(value, Mapping):
            return "dict", [self.encode([key, each]) for key, each in value.items()]
        if isinstance(value, pd.Interval):
            return "interval", self.encode([value.left, value.right, value.closed])
        if isinstance(value, np.ndarray):
            return self._array(value)
        return self._pandas(value)

    def _record(self, value: Any) -> tuple[str, Any]:
        if id(value) in self._seen:
            return "same", self._seen[id(value)][0]
        own = {each.name: self.encode(getattr(value, each.name)) for each in fields(value) if each.init}
        self._seen[id(value)] = len(self._seen), value
        return "record", [self._names[type(value)], own]

    def _array(self, values: Array) -> tuple[str, Any]:
        if values.dtype != object:
            self.arrays.append(values)
            return "array", len(self.arrays) - 1
        codes, distinct = np.arange(len(values)), values
        if pd.api.types.infer_dtype(values) == "string":
            codes, distinct = pd.factorize(values)
            gaps = codes < 0  # each kept as it is, since None and NaN are not the same to every model
            codes[gaps], distinct = len(distinct) + np.arange(gaps.sum()), np.append(distinct, values[gaps])
        return "objects", self.encode([codes.astype(np.min_scalar_type(len(distinct))), list(distinct)])

    def _pandas(self, value: Any) -> tuple[str, Any]:
        if isinstance(value, pd.DataFrame):
            columns = [column.array for _, column in value.items()]
            return "frame", self.encode([list(value.columns), columns, value.index])
        if isinstance(value, pd.Series):
            return "series", self.encode([value.array, value.index, value.name])
        if isinstance(value, pd.Index):
            levels = [value.get_level_values(level).array for level in range(value.nlevels)]
            return "index", self.encode([levels, list(value.names)])
        if isinstance(value, pd.Categorical):
            return "categorical", self.encode([value.codes, value.categories, value.ordered])
        if isinstance(value, pd.arrays.NumpyExtensionArray) and not isinstance(value.dtype, pd.StringDtype):
            return self._array(value.to_numpy())
        if isinstance(value, pd.api.extensions.ExtensionArray):
            plain = isinstance(value.dtype, np.dtype)  # dates and durations with no time zone
            return "typed", self.encode([np.asarray(value, None if plain else object), str(value.dtype)])
        raise TypeError(
            f"A {type(value).__name__} cannot be saved: {value!r:.80}. Turn it into text or a number."
        )


class Decoder:
    def __init__(self, records: Mapping[str, type], array: Callable[[int], Array]) -> None:
        self._records, self._array, self._seen = records, array, list[Any]()

    def decode(self, stored: Any) -> Any:
        if isinstance(stored, list):
            return [self.decode(each) for each in stored]
        if not isinstance(stored, dict):
            return stored
        [(tag, content)] = stored.items()
        if tag == "record":
            name, own = content
            self._seen.append(self._records[name](**{key: self.decode(each) for key, each in own.items()}))
            return self._seen[-1]
        if tag == "same":
            return self._seen[content]
        if tag == "array":
            return self._array(content)
        if tag in _TEXTS:
            return _TEXTS[tag][1](content)
        return _BUILDERS[tag](self.decode(content))


def _objects(codes: Array, distinct: list[Any]) -> Array:
    return np.fromiter(distinct, object, len(distinct))[codes]


def _series(values: Any, index: Any = None, name: Any = None) -> pd.Series:
    """The type is given, or pandas would turn objects into its own kind of text."""
    return pd.Series(values, index, values.dtype, name)


def _frame(names: list[Any], columns: list[Any], index: pd.Index) -> pd.DataFrame:
    table = pd.DataFrame(dict(enumerate(map(_series, columns))), pd.RangeIndex(len(index)))
    return table.set_axis(names, axis=1).set_axis(index)


def _index(levels: list[Any], names: list[Any]) -> pd.Index:
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(levels, names=names)
    return pd.Index(levels[0], levels[0].dtype, name=names[0])


def _typed(values: Any, dtype: Any) -> Any:
    # Before pandas 3, "str" is NumPy's type, which would turn a gap into the text "nan".
    return values if dtype == "str" and pd.__version__ < "3" else pd.array(values, dtype)


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    **_COLLECTIONS,
    "dict": dict,
    "absent": lambda text: pd.NaT if text == "NaT" else pd.NA,
    "interval": lambda parts: pd.Interval(*parts),
    "objects": lambda parts: _objects(*parts),
    "frame": lambda parts: _frame(*parts),
    "series": lambda parts: _series(*parts),
    "index": lambda parts: _index(*parts),
    "categorical": lambda parts: pd.Categorical.from_codes(*parts),
    "typed": lambda parts: _typed(*parts),
}
