"""Users' tables and vectors, as pandas."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, FloatArray
from var_widget.names import listing


def is_polars(data: object) -> bool:
    return type(data).__module__.partition(".")[0] == "polars"


def has_names(X: object) -> bool:
    """Whether the columns of X are matched by name rather than by position."""
    if isinstance(X, list):
        return bool(X) and isinstance(X[0], Mapping)
    if isinstance(X, np.ndarray):
        return X.dtype.names is not None
    return isinstance(X, Mapping) or hasattr(type(X), "columns") or hasattr(X, "columns")


def as_table(X: Any, what: str, layouts: Sequence[Sequence[str]] = ()) -> pd.DataFrame:
    """X as a DataFrame with distinct text names. X itself is never changed.

    An array takes the first of `layouts` that has its width, or x0, x1, ... if none is given.
    """
    if is_polars(X) and hasattr(X, "collect"):
        X = X.collect()
    if isinstance(X, Mapping) and X and not any(map(pd.api.types.is_list_like, X.values())):
        X = [X]  # one row
    if is_polars(X) and hasattr(X, "get_columns"):
        X = {column.name: column.to_numpy() for column in X.get_columns()}
    if hasattr(type(X), "to_pandas") and has_names(X):
        X = X.to_pandas()
    if not has_names(X):
        return _from_array(X, what, layouts)
    table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
    names = pd.Index([str(name) for name in table.columns])
    if names.has_duplicates:
        repeated = listing(names[names.duplicated()].unique())
        raise ValueError(f"The {what} has more than one column named {repeated}. Rename or drop one.")
    table = table.copy(deep=False)
    table.columns = names
    return table


def _from_array(X: Any, what: str, layouts: Sequence[Sequence[str]]) -> pd.DataFrame:
    if hasattr(X, "toarray"):
        X = X.toarray()
    if isinstance(X, tuple) and X and getattr(X[0], "ndim", 0) == 2:
        raise ValueError(f"The {what} must be the table X alone, not a pair (X, y).")
    array = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
    if array.ndim != 2:
        raise ValueError(
            f"The {what} must be a table of rows and columns, not {type(X).__name__} of shape {array.shape}."
            + " For one row, pass X.iloc[[i]] or X[[i]]." * (array.ndim == 1)
        )
    width = array.shape[1]
    for names in layouts or [[f"x{j}" for j in range(width)]]:
        if len(names) == width:
            return pd.DataFrame(array, columns=list(names), copy=False).infer_objects()
    widths = " or ".join(dict.fromkeys(str(len(names)) for names in layouts))
    raise ValueError(
        f"The {what} is an array of {width} columns, but the set reads {widths}. "
        "Pass a DataFrame to match columns by name."
    )


def as_vector(values: Any, what: str) -> pd.Series:
    """One value a row, from a list, an array, a Series or a table of one column."""
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    if isinstance(values, pd.Series):
        return values
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values)
    if is_polars(values):
        values = values.to_numpy()
    array = values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(
            f"{what} must be one column of values, not {type(values).__name__} of shape {array.shape}."
        )
    return pd.Series(array).infer_objects()


def one_or_many(given: Any) -> list[Any]:
    """An argument that takes one value or several."""
    return list(given) if pd.api.types.is_list_like(given) else [given]


def paired(values: Any, index: pd.Index, what: str, rows: str) -> pd.Series:
    """`values` as a vector that is known to belong to these rows, in their order."""
    if isinstance(values, str):
        raise ValueError(f'{what} must be the values themselves. For a column of X, pass X["{values}"].')
    vector = as_vector(values, what)
    if len(vector) != len(index):
        covers = isinstance(values, pd.Series) and len(vector) > len(index) and index.isin(vector.index).all()
        raise ValueError(
            f"{what} has {len(vector):,} values, but {rows} has {len(index):,} rows."
            + " Pick those rows with .loc; a set's are in rs.test.table.index." * bool(covers)
        )
    if isinstance(values, pd.Series | pd.DataFrame) and not vector.index.equals(index):
        # A reset index says nothing about its rows, unless the other one is a shuffle of it.
        plain = pd.RangeIndex(len(index))
        was_reset = index.equals(plain) or vector.index.equals(plain)
        if not was_reset or (vector.index.isin(index).all() and index.isin(vector.index).all()):
            raise ValueError(
                f"{what} and {rows} have different row indexes, so their rows may not match. "
                "Align them with .loc, or pass .to_numpy() to pair them by position."
            )
    return vector


def as_text(value: object) -> str:
    """A category's text. 3 and 3.0 agree, since a missing value turns a column of integers into floats."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def as_numbers(values: pd.Series) -> FloatArray:
    """With NaN for a value that is missing or is no number."""
    if not pd.api.types.is_numeric_dtype(values):
        values = pd.to_numeric(values.astype(object), errors="coerce")
    return values.to_numpy(dtype=np.float64, na_value=np.nan)


def numbers_or_text(values: pd.Series) -> pd.Series:
    """Numbers wherever every value is one, durations in seconds, and anything else as text."""
    if isinstance(values.dtype, pd.CategoricalDtype) and values.cat.categories.dtype.kind in "iuf":
        return values.astype(np.float64)
    if values.dtype == object:
        kind = pd.api.types.infer_dtype(values.dropna())
        if kind in ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"):
            return pd.to_numeric(
                values.where(values.notna(), np.nan).map(float) if values.hasnans else values
            )
        if kind == "timedelta":
            values = pd.to_timedelta(values)
        elif kind != "string":
            return values.map(_setting)
    if values.dtype.kind == "m":
        return values.dt.total_seconds()
    if values.dtype.kind == "M":
        return values.astype(str).where(values.notna())
    return values


def _setting(value: Any) -> str | None:
    """None is a setting like any other, as in class_weight=None. NaN is a setting that does not apply."""
    if value is not None and pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    return " ".join(as_text(value).split())


@dataclass(frozen=True)
class MissingCodes:
    """Values that stand for "missing", in every column or in named ones."""

    everywhere: tuple[Any, ...] = ()
    by_column: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)

    @classmethod
    def read(cls, missing_values: Any) -> "MissingCodes":
        if isinstance(missing_values, Mapping):
            return cls((), {str(name): _codes(codes) for name, codes in missing_values.items()})
        return cls(_codes(missing_values))

    def of(self, column: str) -> tuple[Any, ...]:
        return self.by_column.get(column, self.everywhere)

    def held_in(self, table: pd.DataFrame) -> "MissingCodes":
        """With what the codes became in its float32 columns, for copies of them that lose that type."""
        single = (str(name) for name, dtype in table.dtypes.items() if _is_float32(dtype))
        more = {
            name: float32_lookalikes(_numeric_codes(tuple(map(as_text, self.of(name))))) for name in single
        }
        longer = {name: (*self.of(name), *codes) for name, codes in more.items() if codes}
        return MissingCodes(self.everywhere, {**self.by_column, **longer})

    def mask(self, values: pd.Series) -> BoolArray:
        """Which values of a named column are missing: NaN, None or a code."""
        missing = values.isna().to_numpy(dtype=bool)
        codes = self.of(str(values.name))
        if not codes:
            return missing
        texts = tuple(map(as_text, codes))
        if pd.api.types.is_numeric_dtype(values):
            return missing | _among_numbers(values, texts)
        places, distinct = pd.factorize(values)
        each = pd.Series(np.asarray(distinct, object), dtype=object)
        is_code = each.isin([*codes, *texts]) | _among_numbers(pd.to_numeric(each, errors="coerce"), texts)
        return missing | np.append(is_code, False)[places]


def _as_float32(code: float) -> float:
    return float(np.float32(code)) if abs(code) <= float(np.finfo(np.float32).max) else code


def float32_lookalikes(codes: Sequence[float]) -> tuple[float, ...]:
    """The whole numbers that a float32 rounds some codes to: 99999999 becomes 100000000.

    They mean "missing" only in a float32 column, since in any other they may be real values.
    """
    rounded = (form for form in map(_as_float32, codes) if form not in codes)
    return tuple(dict.fromkeys(form for form in rounded if form.is_integer() and abs(form) < 2**53))


def with_float32(codes: Iterable[float]) -> tuple[float, ...]:
    """The codes, and what they become in data that was once float32, where no real value looks the same."""
    own = tuple(codes)
    forms, lookalikes = (form for code in own for form in (code, _as_float32(code))), float32_lookalikes(own)
    return tuple(dict.fromkeys(form for form in forms if form not in lookalikes))


def _is_float32(dtype: Any) -> bool:
    return getattr(dtype, "numpy_dtype", dtype) == np.float32


@lru_cache  # since every column asks, each time that it is read
def _numeric_codes(texts: tuple[str, ...]) -> tuple[float, ...]:
    return with_float32(pd.to_numeric(pd.Series(texts), errors="coerce").dropna().astype(float))


def _among_numbers(values: pd.Series, texts: tuple[str, ...]) -> BoolArray:
    # In the column's own precision, since a float32 cannot hold 99999999.
    precision = np.float32 if _is_float32(values.dtype) else np.float64
    numbers, found = values.to_numpy(dtype=precision, na_value=np.nan), np.zeros(len(values), bool)
    for code in _numeric_codes(texts):
        if abs(code) <= float(np.finfo(precision).max) or np.isinf(code):
            found |= numbers == precision(code)
    return found


def _codes(given: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    codes = one_or_many(given)
    if any(map(pd.api.types.is_list_like, codes)):
        raise ValueError(
            f"missing_values= takes a list of values, or a dict of them by column, not {given!r}."
        )
    return tuple(plain(code) for code in codes if not pd.isna(code))


def plain(value: Any) -> Any:
    """A NumPy scalar as Python's own."""
    return value.item() if isinstance(value, np.generic) else value
