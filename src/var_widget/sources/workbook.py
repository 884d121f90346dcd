"""Find the table in an Excel workbook."""

import re
from datetime import timedelta
from typing import Any

import pandas as pd

from var_widget.data.tables import as_text
from var_widget.names import listing, unknown
from var_widget.sources.cells import BadTable, ColumnReader, decimal_marks, is_number
from var_widget.sources.sheet import HEAD_ROWS, RawData, check_shape, find_header, same_name, typed_table

MAX_EXCEL_CELLS = 5_000_000


def read_workbook(book: Any, raw: RawData | None, sheet: str | None) -> pd.DataFrame:
    known = book.worksheets
    sheets = [s for s in known if (same_name(s.title, str(sheet)) if sheet else s.sheet_state == "visible")]
    if not sheets:
        raise BadTable(unknown("sheet", sheet, [each.title for each in known]))
    grids = {each.title: grid for each in sheets if (grid := _grid(each))}
    if not grids:
        raise BadTable("It is empty.")
    heads = {title: [[*map(as_text, row)] for row in [*grids[title].values()][:HEAD_ROWS]] for title in grids}
    marked = raw.is_in if raw else lambda row: any(map(is_number, row))
    sizes = {key: len(grids[key]) * len(head[0]) for key, head in heads.items() if any(map(marked, head))}
    title = next(iter(sizes or grids))
    if sizes and sizes[title] < max(sizes.values()):  # the first may be a cover
        raise BadTable(f"The table may be on sheet {listing(sizes)}. Name one with sheet=, or save it alone.")
    notes = [f"Read sheet {title!r}, of {listing(grids)}."] * (len(grids) > 1)
    try:
        names, start = find_header(heads[title], raw, notes)
        rows = pd.DataFrame.from_dict(grids[title], "index", object)[start:]
        cells = rows.mask(rows == "").infer_objects()
        marks = decimal_marks(cell for cell in cells[:HEAD_ROWS].to_numpy().flat if isinstance(cell, str))
        for j in cells.columns[cells.dtypes == "O"] if marks == {","} else ():
            # A true 1.234 among text with decimal commas must not be taken for 1234.
            cells[j] = cells[j].map(lambda v: str(v).replace(".", ",") if type(v) is float else v, "ignore")
        table = typed_table(names, cells, ColumnReader("Row {:,}".format, notes, marks, True, bool(raw)), raw)
    except BadTable as error:
        raise BadTable(f"In sheet {title!r}: {error}") from None
    if empty := listing(table.columns[table.isna().all()]):
        table.attrs["reading_notes"].append(f"Column {empty} is empty, or its formulas were never computed.")
    return table


def _grid(sheet: Any) -> dict[int, list[Any]]:
    """The rows that hold something, by their numbers."""
    check_shape(sheet.max_row, sheet.max_column, MAX_EXCEL_CELLS)
    rows = [list(map(_value, row)) for row in sheet.iter_rows()]
    for merged in sheet.merged_cells.ranges:
        value = rows[merged.min_row - 1][merged.min_col - 1]
        for row, column in merged.cells:
            if column == merged.min_col or not isinstance(value, str):  # text across columns is a heading
                rows[row - 1][column - 1] = value
    return {number: row for number, row in enumerate(rows, 1) if any(cell != "" for cell in row)}


def _value(cell: Any) -> float | str:
    value = cell.value.total_seconds() if isinstance(cell.value, timedelta) else cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # a ZIP code, as the sheet shows it
    return (
        value
        if type(value) in (int, float)
        else ""
        if value is None
        else str(value).removesuffix(" 00:00:00").strip()
    )
