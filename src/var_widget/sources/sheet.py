"""A file's rows of cells as a table: which name the columns, and which are models."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np
import pandas as pd

from var_widget.data.column_names import INDEX_COLUMNS, NAME_COLUMNS, bare, direction
from var_widget.data.tables import as_text
from var_widget.sources.cells import MISSING, BadTable, ColumnReader, is_number

HEAD_ROWS, MAX_COLUMNS, MAX_CELLS = 200, 10_000, 200_000_000
_STATISTICS = {name: name for name in ("sum", "mean", "median", "min", "max", "std", "count")}
_STATISTICS |= {"average": "mean", "avg": "mean", "sd": "std", "stdev": "std", "stddev": "std"}

Row = Sequence[str]


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


@dataclass(frozen=True)
class RawData:
    """What is known beforehand of a table whose rows are observations rather than models."""

    target: str | None  # None for a first look, at which any column may stay text
    missing: tuple[str, ...] = ()  # further words for a missing value, in lower case
    excluded: tuple[str, ...] = ()  # columns that may stay text if they cannot be read
    text: tuple[str, ...] = ()  # columns that are text whatever they hold

    def is_in(self, row: Row) -> bool:
        return self.target is not None and any(same_name(cell, self.target) for cell in row)


def check_shape(n_rows: int, n_columns: int, most_cells: int = MAX_CELLS) -> None:
    if n_columns > MAX_COLUMNS or n_rows * n_columns > most_cells:
        raise BadTable(
            f"It has {n_rows:,} rows of {n_columns:,} columns, and the limits are {most_cells:,} cells and "
            f"{MAX_COLUMNS:,} columns. Keep fewer, or read it yourself and pass the DataFrame."
        )


def find_header(rows: Sequence[Row], raw: RawData | None, notes: list[str]) -> tuple[list[str], int]:
    """The columns' names, and the first row of data, among a file's first rows, which are equally long."""
    filled = [sum(map(bool, row)) for row in rows]
    numeric = [i for i, row in enumerate(rows) if any(map(is_number, row)) and not row[0].startswith("# ")]
    if not numeric and raw is None:
        raise BadTable("It has no rows of numbers. It needs a header, then a row of metrics for each model.")
    usual = median_low([filled[i] for i in numeric] or [0])
    first = next((i for i in numeric if filled[i] >= usual), len(rows))
    above = [i for i in range(first) if i not in numeric and 2 * filled[i] >= usual - 1]
    # The values of observations may all be words, and their names numbers.
    named = [i for i, row in enumerate(rows) if raw and raw.is_in(row) and 2 * filled[i] > max(filled)]
    if named:
        row = rows[named[0]]
        recurs = [any(each[j] == cell and each != row for each in rows) for j, cell in enumerate(row)]
        is_data = named[0] > first or all(recurs) or (named[0] in numeric and len(named) > 1 and any(recurs))
        above = [] if is_data else named[:1]
    header = max(above, key=lambda i: _merit(rows[i], usual), default=-1)
    if header < 0 or (len(rows[0]) > 1 and not _merit(rows[header], len(rows[0]))[0]):
        found = _shown(rows[[*named, *numeric, 0][0] if header < 0 else header])
        raise BadTable(f"No line above {found} names the columns. Add a header whose names are not numbers.")
    names, start = list(rows[header]), header + 1
    for upper in (header - 1, header):
        pair = rows[max(upper, 0) : upper + 2]
        scores = len(pair) == 2 and upper == header and _merit(pair[1], 0)[2] == filled[upper + 1]
        unclear = scores or _repeats(names[1:], blanks=True)
        if len(pair) == 2 and unclear and not {upper, upper + 1} & set(numeric):
            # The name of a group, such as Train, holds until the next one.
            groups = pd.Series(pair[0]).where(lambda cells: cells != "").ffill().fillna("")
            parts = zip(groups, *pair, strict=True)
            joined = [
                f"{key}_{low}" if key and low not in ("", top) else low or top for key, top, low in parts
            ]
            if any(map(_repeats, pair)) and not _repeats(joined):
                names, start = joined, upper + 2
    if start + 1 < len(rows) and start not in numeric:
        row, below = rows[start : start + 2]
        words = [is_number(below[j]) for j, cell in enumerate(row) if cell.lower() not in MISSING]
        units = len(words) >= max(1, sum(map(is_number, below)) * bool(row[0]))
        if start > 1 and not any(name and cell for name, cell in zip(names, row, strict=True)):
            # Under two rows of names, pandas writes the name of the index on a third.
            names, start = [name or cell for name, cell in zip(names, row, strict=True)], start + 1
        elif not "".join(row).strip("-–—:") or (units and all(words)):  # a failed run would have a name
            notes.append(f"Left out the row {_shown(row)} under the header, which holds no number.")
            start += 1
    if start >= len(rows):
        raise BadTable("It has a header but no rows.")
    return [" ".join(name.split()) for name in names], start


def _merit(row: Row, width: int) -> tuple[int, bool, int]:
    """How much a row is like a header: its distinct names, that it is no comment, and its familiar names."""
    familiar = sum(bool(bare(cell) and (direction(cell) or bare(cell) in NAME_COLUMNS)) for cell in row)
    distinct, comment = len(set(map(str.lower, row[1:])) - MISSING), row[0].startswith(("#", "```"))
    return min(distinct, width - 1) if comment else distinct, not comment, familiar


def _repeats(row: Row, blanks: bool = False) -> bool:
    return len(set(row) - {""}) < (len(row) if blanks else sum(map(bool, row)))


def _shown(row: Row) -> str:
    return repr(", ".join(filter(None, row))[:60])


def typed_table(names: Row, cells: pd.DataFrame, reader: ColumnReader, raw: RawData | None) -> pd.DataFrame:
    """A table from the cells under the header. They are stripped text or numbers, and null where empty."""
    empty = np.ones(len(cells), bool)
    header = np.full(len(cells), all(dtype.kind == "O" for dtype in cells.dtypes))  # written again
    for j, name in enumerate(names):
        empty = empty & cells[j].isna().to_numpy() if empty.any() else empty
        header = header & cells[j].isin([name or None]).to_numpy() if header.any() else header
    cells = _without_end(names, cells[~(empty | header)] if (empty | header).any() else cells, reader.notes)
    kept = [(name, cells[j]) for j, name in enumerate(names) if name or cells[j].notna().any()]
    values = [reader.read(*each) if raw is None else _feature(*each, reader, raw) for each in kept]
    table = pd.DataFrame(dict(enumerate(values)), copy=False)
    table.index = pd.RangeIndex(len(table))
    table.columns = pd.Index([name or f"Unnamed: {j}" for j, (name, _) in enumerate(kept)])
    table.attrs = {"reading_notes": reader.notes, "text_is_read": True}
    return table


def _feature(name: str, cells: pd.Series, reader: ColumnReader, raw: RawData) -> pd.Series:
    if cells.dtype.kind == "O" and raw.missing:
        cells = cells.mask(cells.astype(str).str.lower().isin(raw.missing))
    try:
        if name not in raw.text and (values := reader.read(name, cells)).dtype.kind != "O":
            return values
    except BadTable as error:
        if raw.target is not None and not any(same_name(name, each) for each in raw.excluded):
            raise BadTable(f"{error} See also missing_values= and exclude=.") from None
    # The fit reads a categorical as text, even if its values look like numbers.
    return cells.astype(object).map(as_text, na_action="ignore").astype("category")


def _without_end(names: Row, cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Without the totals, statistics and remarks under the table."""
    end = [[as_text(cell) if pd.notna(cell) else "" for cell in row] for row in cells[1:].tail(20).to_numpy()]
    for start in range(-len(end), 0):
        if all(_ends_table(row, names, cells[:start]) for row in end[start:][::-1]):
            notes += [f"Left out the row {_shown(row)} at the end of the table." for row in end[start:]]
            return cells[:start]
    return cells


def _ends_table(row: Row, names: Row, body: pd.DataFrame) -> bool:
    """Whether a row proves to be unlike those above. "mean" can also be an imputer or an ensemble."""
    j, label = next((j, cell) for j, cell in enumerate(row) if cell)
    is_total, statistic = bare(label) in ("total", "totals", "grandtotal"), _STATISTICS.get(bare(label))
    if not (is_total or statistic) and (len(row) == 1 or any(row[j + 1 :])):
        return False
    above = [as_text(cell) for cell in body[j].tail(1000).dropna()]
    if is_total or label in above:
        return label not in above
    if statistic is None:  # a footer has no values, and more words than any name
        return label.count(" ") > max(cell.count(" ") for cell in [" " * (label[0] != "#"), *above])
    if all(map(str.isdecimal, above)) and (bare(names[j]) in INDEX_COLUMNS or len({*above}) == len(body) > 3):
        return True  # a word under the models' numbers
    agree = []
    for k in (k for k, cell in enumerate(row) if is_number(cell)):
        written = pd.concat([body[k].astype(str), pd.Series([row[k]])]).str.replace(",", ".").str.rstrip(" %")
        numbers = pd.to_numeric(written, errors="coerce")
        rounding = 0.51 * 10.0 ** -min(9, len(written.iloc[-1].partition(".")[2]))
        # Spreadsheets and NumPy differ on whether a spread divides by n or by n - 1.
        results = [numbers[:-1].agg(statistic), *[numbers[:-1].std(ddof=0)] * (statistic == "std")]
        if numbers[:-1].nunique() > 1:
            agree.append(any(abs(result - numbers.iloc[-1]) <= rounding for result in results))
    return 2 * sum(agree) > len(agree)
