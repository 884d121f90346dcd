"""Send rows down one tree, by whole columns at a time."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray, chunks
from var_widget.data.rows import Rows
from var_widget.data.tables import as_table
from var_widget.trees.graph import LEAF
from var_widget.trees.nodes import TreeNodes

# Above this many nodes, testing every row at every split costs more than walking.
MOST_BLENDED_RAW, MOST_BLENDED_BINARY = 23, 127
WALKED_ROWS = 1 << 13
LEVELS_A_SWEEP = 4  # between two removals of the rows that have reached a leaf


class _Signed(NamedTuple):
    sign: float
    values: Array
    name: str | None = None  # where the values are a column of the table, as it is


class _Blocks(NamedTuple):
    """`read(part)` gives some rows' signed values, with a column's at `starts[column] + row * stride`."""

    read: Callable[[slice], Array]
    starts: IntArray
    stride: int


def rows_for(tree: TreeNodes, X: Any) -> Rows:
    """X as rows. Of a row-major array, the tested columns are gathered in one pass over its memory."""
    if type(X) is not np.ndarray or X.ndim != 2 or X.dtype.kind not in "biuf" or X.flags.f_contiguous:
        return Rows.unlabelled(as_table(X, "data", tree.layouts))
    header = Rows.unlabelled(as_table(X[:0], "data", tree.layouts))
    names = pd.Index(list({tree.schema.column_for(cut, header): None for cut in tree.schema.cuts}))
    if len(tree.cut) > MOST_BLENDED_RAW and not _is_binary(tree, header):
        return Rows.unlabelled(as_table(X, "data", tree.layouts))  # a walk gathers raw columns as it goes
    wanted = header.table.columns.get_indexer(names)
    columns = np.empty((len(names), len(X)), X.dtype)
    for part in chunks(len(X), 1 << 11):
        columns[:, part] = X[part].T[wanted]
    return Rows.unlabelled(pd.DataFrame(columns.T, columns=names, copy=False))


def leaves_reached(tree: TreeNodes, rows: Rows) -> IntArray:
    most = MOST_BLENDED_BINARY if _is_binary(tree, rows) else MOST_BLENDED_RAW
    return _blend(tree, rows) if len(tree.cut) <= most else _walk(tree, rows)


def _is_binary(tree: TreeNodes, rows: Rows) -> bool:
    return any(cut.name in rows.table.columns for cut in tree.schema.cuts)


def _blend(tree: TreeNodes, rows: Rows) -> IntArray:
    """From the leaves up, each split picks between its children's answers, in bytes and without a branch."""
    passes = [passed.view(np.uint8) for passed, _ in tree.schema.outcomes(rows)]
    reached = np.empty(len(rows), np.uint8)
    for part in chunks(len(rows), 1 << 17):
        answers: dict[int, Array] = {}
        for node in reversed(range(len(tree.cut))):
            if tree.cut[node] == LEAF:
                answers[node] = np.array([node], np.uint8)
            else:
                yes, no = answers.pop(tree.yes[node]), answers.pop(tree.no[node])
                answers[node] = passes[tree.cut[node]][part] * (yes ^ no) ^ no
        reached[part] = answers[0]
    return reached


def _walk(tree: TreeNodes, rows: Rows) -> IntArray:
    """All rows go down one level at a time. A row's place is twice its node, plus one once it has passed."""
    columns, column_of_cut, limit_of_cut = _as_limits(tree, rows)
    is_leaf, nodes = tree.cut == LEAF, np.arange(len(tree.cut))
    onward = 2 * np.where(is_leaf, nodes, [tree.no, tree.yes]).T.ravel()
    read, starts, stride = _by_rows(columns, rows.table) or _by_columns(columns)
    start, limit = (np.repeat(each[tree.cut], 2) for each in (starts[column_of_cut], limit_of_cut))
    goes_on = np.repeat(~is_leaf, 2)
    reached = np.empty(len(rows), np.intp)
    for part in chunks(len(rows), WALKED_ROWS):
        block, row = read(part), np.arange(part.stop - part.start)
        place = np.zeros(len(row), np.intp)
        while len(row):
            offset = row if stride == 1 else row * stride
            for _ in range(LEVELS_A_SWEEP):
                # "wrap" never wraps here; it is NumPy's quickest way to gather.
                cell = start.take(place, mode="wrap")
                cell += offset
                place += block.take(cell, mode="wrap") <= limit.take(place, mode="wrap")
                place = onward.take(place, mode="wrap")
            left = np.flatnonzero(goes_on.take(place, mode="wrap"))
            if len(left) * 8 < len(row) * 7:
                reached[part][row] = place
                row, place = row.take(left), place.take(left)
    return reached >> 1


def _by_columns(columns: list[_Signed]) -> _Blocks:
    block = np.empty((len(columns), WALKED_ROWS))

    def read(part: slice) -> Array:
        for into, (sign, values, _) in zip(block, columns, strict=True):
            np.multiply(values[part], sign, out=into[: part.stop - part.start])
        return block

    return _Blocks(read, np.arange(len(columns)) * WALKED_ROWS, 1)


def _by_rows(columns: list[_Signed], table: pd.DataFrame) -> _Blocks | None:
    """For a row-major table of mostly tested columns, which takes longer to transpose than to walk."""
    width, kind = table.shape[1], columns[0].values.dtype
    in_place = all(each.name is not None and each.values.strides[0] > kind.itemsize for each in columns)
    if not in_place or width > 2 * len(columns) or (table.dtypes != kind).any():
        return None
    whole, block = table.to_numpy(), np.empty((2, WALKED_ROWS, width), "f4" if kind == "f4" else "f8")

    def read(part: slice) -> Array:
        plain, negated = block[:, : part.stop - part.start]
        plain[:] = whole[part]
        np.negative(plain, out=negated)
        return block

    places = table.columns.get_indexer(pd.Index([each.name for each in columns]))
    return _Blocks(read, places + [block[0].size * (each.sign < 0) for each in columns], width)


def _as_limits(tree: TreeNodes, rows: Rows) -> tuple[list[_Signed], IntArray, Array]:
    """Every cut as `sign * values <= limit`, so that the thresholds of a column share its values."""
    schema, cuts = tree.schema, tree.schema.cuts
    columns, places = list[_Signed](), dict[tuple[str, float], int]()
    column_of_cut, limits, others = np.empty(len(cuts), np.intp), np.full(len(cuts), -1.0), []
    numbers, names = dict[str, tuple[Array, str | None]](), set(rows.table.columns)
    for position, cut in enumerate(cuts):
        (operator, value), *more = cut.comparisons
        by_threshold = cut.column in names and cut.name not in names and cut.feature not in rows.hidden
        is_limit = operator[0] in "<>" and not (more or cut.missing_passes)
        if not (is_limit and by_threshold) or (len(operator) == 1 and np.isinf(value)):
            others.append(position)
            continue
        sign = 1.0 if operator[0] == "<" else -1.0
        if cut.column not in numbers:
            given = rows.table[cut.column]
            ready = isinstance(given.dtype, np.dtype) and given.dtype.kind in "biuf"
            as_it_is = ready and not tree.failing_codes(cut)
            numbers[cut.column] = (
                (given.to_numpy(), cut.column) if as_it_is else (schema.numbers(cut, rows), None)
            )
        if places.setdefault((cut.column, sign), len(columns)) == len(columns):
            columns.append(_Signed(sign, *numbers[cut.column]))
        column_of_cut[position], limit = places[cut.column, sign], sign * float(value)
        limits[position] = limit if "=" in operator else np.nextafter(limit, -np.inf)
    outcomes = replace(schema, cuts=tuple(cuts[position] for position in others)).outcomes(rows)
    for position, (passed, _) in zip(others, outcomes, strict=True):
        column_of_cut[position] = len(columns)
        columns.append(_Signed(-1.0, passed))
    return columns, column_of_cut, limits
