"""One row at a time: its values as a user reads and types them, and what models make of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.arrays import FloatArray, IntArray
from var_widget.core.family import Family
from var_widget.data.cuts import Cut
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes, as_text
from var_widget.names import listing, nearest, unknown
from var_widget.trees.bitsets import row_bits, unpack
from var_widget.trees.describe import conditions

MOST_OPTIONS = 50
OTHER = "other"  # stands for the values that binary columns do not name


@dataclass(frozen=True)
class Field:
    """A raw column that the models read."""

    name: str
    options: list[str] | None  # the commonest values of text; None for a number
    complete: bool = False  # whether the options are all the values that are known


def fields(family: Family, splits: Sequence[Rows]) -> list[Field]:
    """`splits` are all the set's rows, those that profiles are modelled on first."""
    found = []
    for name in _inputs(family, splits[0]):
        known = _known(family, splits, name)
        texts = None if known is None else list(dict.fromkeys(as_text(each).strip() for each in known))
        options = None if texts is None else sorted(texts[:MOST_OPTIONS])
        found.append(Field(name, options, texts is not None and len(texts) <= MOST_OPTIONS))
    return found


def _known(family: Family, splits: Sequence[Rows], name: str) -> pd.Series | None:
    """The values that a column of text is known to take, commonest first; None for a column of numbers."""
    if name not in splits[0].table.columns:
        texts = [value for value in _compared(_cuts(family, name)) if isinstance(value, str)]
        return pd.Series([*texts, OTHER], dtype=object).drop_duplicates() if texts else None
    if _is_number(splits[0].table[name]):
        return None
    column = pd.concat([rows.table[name] for rows in splits if name in rows.table.columns], ignore_index=True)
    codes = pd.factorize(column)[0]
    commonest = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    return column.dropna().drop_duplicates().iloc[commonest]


def _inputs(family: Family, rows: Rows) -> list[str]:
    if family.schema is not None:
        return list(dict.fromkeys(cut.column for cut in family.schema.cuts))
    known = {name for layout in family.layouts for name in layout}.union(family.features)
    return [name for name in rows.table.columns if name in known]


def _is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def _cuts(family: Family, column: str) -> list[Cut]:
    assert family.schema is not None, "only models of cuts read a column that the rows lack"
    return [cut for cut in family.schema.cuts if cut.column == column]


def _compared(cuts: Sequence[Cut]) -> list[float | str]:
    return [value for cut in cuts for _, value in cut.comparisons]


def one_row(rows: Rows, position: Any) -> Rows:
    if not isinstance(position, int) or not 0 <= position < len(rows):
        raise ValueError(f"There is no row {position!r}. The {rows.what} has rows 0 to {len(rows) - 1:,}.")
    return Rows(rows.table.iloc[[position]].copy(), rows.y[[position]], rows.what, part=True)


def kinds(family: Family, rows: Rows) -> IntArray:
    """A number for each row, shared by rows that no model can tell apart."""
    if family.schema is not None:
        passes = unpack(row_bits(family.schema, rows).meeting[1::2], len(rows))
        table = pd.DataFrame(np.packbits(passes, axis=0).T)
    else:
        table = rows.table[_inputs(family, rows)]
    return table.groupby(list(table.columns), sort=False, dropna=False, observed=True).ngroup().to_numpy()


def values(family: Family, row: Rows, codes: MissingCodes) -> dict[str, tuple[str, str]]:
    """For each field: what is known of the row's value, and a value to type that models read alike."""
    found = {}
    for name in _inputs(family, row):
        if name in row.table.columns:
            value = row.table[name].iloc[0]
            text = "" if pd.isna(value) else as_text(value).strip()
            lacks = codes.mask(row.table[name])[0]
            found[name] = (f"missing ({text})" if lacks and text else text or "missing"), text
        else:
            found[name] = _from_binary_columns(family, row, name)
    return found


def _from_binary_columns(family: Family, row: Rows, column: str) -> tuple[str, str]:
    assert family.schema is not None
    schema = replace(family.schema, cuts=tuple(_cuts(family, column)))
    passes, lacks = np.array(list(schema.outcomes(row)))[..., 0].T
    if lacks.all():
        return "missing", ""
    (known,) = conditions(zip(schema.cuts, passes.tolist(), strict=True), complete=[column])
    compared = _compared(schema.cuts)
    points = np.unique([value for value in compared if not isinstance(value, str) and np.isfinite(value)])
    probes: list[Any] = [*compared, OTHER]
    if not any(isinstance(value, str) for value in compared):
        between = (points[1:] + points[:-1]) / 2
        probes = np.concatenate(
            [np.floor(points), np.floor(points) + 1, points, between, points - 1]
        ).tolist()
    tried = Rows.unlabelled(pd.DataFrame({column: probes}))
    alike = np.flatnonzero((passes == np.array([each for each, _ in schema.outcomes(tried)]).T).all(axis=1))
    typed = as_text(probes[alike[0]]) if len(alike) else ""
    return known.replace(f" {column} ", " … ").removeprefix(f"{column} "), typed


def read_profile(family: Family, splits: Sequence[Rows], typed: Mapping[str, Any]) -> Rows:
    """A row from text for each field. An empty or absent one is missing, and unknown text is refused."""
    names, table = _inputs(family, splits[0]), {}
    for name in typed:
        if name not in names:
            raise ValueError(unknown("field", name, names))
    for name in names:
        text, known = str(typed.get(name, "")).strip(), _known(family, splits, name)
        table[name] = pd.Series([_number(name, text)]) if known is None else _among(known, name, text)
    return replace(Rows.unlabelled(pd.DataFrame(table)), what="profile")


def _number(name: str, text: str) -> float:
    number = pd.to_numeric(text, errors="coerce")
    if text and not np.isfinite(number):
        raise ValueError(f"{name} must be a number, or empty for a missing value, not {text!r}.")
    return float(number)


def _among(known: pd.Series, name: str, text: str) -> pd.Series:
    """The known value that reads as this text, in the column's own type, which a pipeline may depend on."""
    if not text:
        return known.iloc[:0].reindex([0])
    texts = [as_text(value).strip() for value in known]
    if text not in texts:
        hint = f" Did you mean {closest!r}?" if (closest := nearest(text, texts)) else ""
        raise ValueError(f"{name} must be one of {listing(texts)}, not {text!r}.{hint}")
    return known.iloc[[texts.index(text)]].reset_index(drop=True)


def predicted(row: Rows, family: Family) -> FloatArray:
    """The class that each model gives the row, or its value of a quantity. NaN if it refuses."""
    if family.is_quantity:
        return family.value_sum(row, np.ones(1), np.positive)
    numbered = np.arange(1, len(family.classes) + 1, dtype=np.min_scalar_type(len(family.classes)))
    return np.append(np.nan, np.arange(len(family.classes)))[family.sum_over(row, numbered[:, None])]


@dataclass(frozen=True)
class Prediction(ColumnSpec):
    """The label or the value that each model gives one row."""

    row: Rows
    name: str
    labels: tuple[str, ...] | None  # None for a quantity

    @property
    def info(self) -> ColumnInfo:
        meaning = f"The {'value' if self.labels is None else 'label'} predicted for {self.name}"
        return ColumnInfo(f"prediction[{self.name}]", "Disagreement", meaning, None, self.labels)

    def compute(self, family: Family) -> FloatArray:
        return predicted(self.row, family)


def prediction_column(family: Family, row: Rows, name: str) -> Prediction:
    return Prediction(row, name, None if family.is_quantity else tuple(map(as_text, family.classes)))
