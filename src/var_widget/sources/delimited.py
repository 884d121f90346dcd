"""Find the table in a CSV or TSV file, for Arrow to parse."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from var_widget.arrays import chunks
from var_widget.data.column_names import direction
from var_widget.sources.cells import MEASUREMENT, BadTable, ColumnReader, decimal_marks, is_number
from var_widget.sources.sheet import HEAD_ROWS, RawData, check_shape, find_header, typed_table

SEPARATORS = "\t;|,"  # on a tie the comma loses, since it also occurs within numbers and names
BLOCK_BYTES = 1 << 22

Content = bytes | memoryview  # of a file
Record = tuple[int, list[str]]  # the line where it starts, and its cells


def read_delimited(content: Content, raw: RawData | None) -> pd.DataFrame:
    from pyarrow import csv as arrow

    notes: list[str] = []
    content = _as_utf_8(content, notes)
    text = str(content[:BLOCK_BYTES], errors="ignore")  # the start, where the layout shows
    if "\0" in text or re.match(r'\s*(<[?!a-zA-Z][^>\n]*>\s*<|\[\s*[{\[]|\{\s*")', text):
        raise BadTable("It is not text of rows: it holds NUL bytes, HTML, XML or JSON. Save it as CSV.")

    declared = re.match(r'"?sep=(.)"?[\r\n]', text)  # Excel's way to name the separator
    heads = [
        (sep, _head(content, sep, 1 + bool(declared))) for sep in (declared[1] if declared else SEPARATORS)
    ]
    separator, head = max(heads, key=lambda each: _fit(each[1]))
    if not head:
        raise BadTable("It is empty.")
    check_shape(0, longest := max(len(cells) for _, cells in head))
    names, start = find_header([cells + [""] * (longest - len(cells)) for _, cells in head], raw, notes)
    rows, width = [cells for _, cells in head[start:]], len(head[start - 1][1])
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    if not any(any(row[min(usual, width) :]) for row in (names, *rows)):
        width = usual  # a separator ends only the header, or only the rows
    rows = [row for row in rows if len(row) == width]
    quoted = any(b'"' in bytes(content[part]) for part in chunks(len(content)))
    lines, remarks = partial(_records, content, separator, head[start][0]), dict[str, str]()
    if f'{separator} "' in text:  # Arrow takes a quote after a space for text
        content = re.sub(rf'("[^"]*")|(?<=[{separator}]) +(?=")'.encode(), rb"\1", content)

    def skip(row: Any) -> str:
        remarks[row.text] = f"Left out the line {row.text[:60]!r}."
        return "skip" if _is_remark(row.text.split(separator)) else "error"

    def parse(types: list[Any]) -> Any:
        kinds = {str(j): kind for j, kind in enumerate(types)}
        try:
            return arrow.read_csv(
                pa.BufferReader(content),
                arrow.ReadOptions(
                    column_names=list(kinds), skip_rows=head[start][0] - 1, block_size=BLOCK_BYTES
                ),
                arrow.ParseOptions(delimiter=separator, newlines_in_values=quoted, invalid_row_handler=skip),
                arrow.ConvertOptions(column_types=kinds, null_values=[""], strings_can_be_null=True),
            )
        except pa.ArrowInvalid as error:
            if pa.float64() in types:  # a column does not go on as it started
                return parse([pa.large_string()] * width)
            _check_lines(lines(strict=True), width, separator)
            raise BadTable(f"It is damaged ({str(error)[:200]}).") from error

    def place(row: int) -> str:
        return f"Line {next(islice((line for line, cells in lines() if len(cells) == width), row, None)):,}"

    table = parse([_likely_type(names[j], [row[j] for row in rows]) for j in range(width)])
    check_shape(*table.shape)
    notes += [note for line, note in remarks.items() if any(map(str.isalnum, line))][:3]
    if quoted and any(pc.any(pc.match_substring(each, "\n")).as_py() for each in _texts(*table.columns)):
        _check_lines(lines(strict=True), width, separator)  # Arrow lets an open quote swallow the rows below
    marks = decimal_marks(cell for row in rows for cell in row[:50])
    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        cells = pd.DataFrame(dict(enumerate(threads.map(_stripped, table.columns))), copy=False)
    reader = ColumnReader(place, notes, marks, separator != ";", observations=raw is not None)
    return typed_table(names[:width], cells, reader, raw)


def _as_utf_8(content: Content, notes: list[str]) -> Content:
    if np.frombuffer(content, np.uint8).max(initial=0) < 128:
        return content
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(bytes(content), user_encodings=["utf-8", "windows-1252"])
    if "utf" not in (encoding := decoded.original_encoding or "utf-8"):
        notes.append(f"It was read as {encoding}. If letters look wrong, save it as UTF-8.")
    return (decoded.unicode_markup or "").encode()


def _records(content: Content, separator: str, first_line: int, strict: bool = False) -> Iterator[Record]:
    lines = islice(io.TextIOWrapper(pa.BufferReader(content), "utf-8", newline=""), first_line - 1, None)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), first_line
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = first_line + reader.line_num
    except csv.Error as error:
        raise BadTable(f"Line {line:,} has a quote that is not closed, or too long a cell.") from error


def _head(content: Content, separator: str, first_line: int) -> list[Record]:
    return list(
        islice((each for each in _records(content, separator, first_line) if any(each[1])), HEAD_ROWS)
    )


def _fit(head: list[Record]) -> tuple[int, int]:
    """How well a separator does: the rows that it cuts into equally many cells, then the cells' numbers."""
    widths = Counter(len(cells) for _, cells in head)
    count, width = max(((count, width) for width, count in widths.items()), default=(0, 1))
    return count * (width > 1), sum(is_number(cell) for _, cells in head for cell in cells[:50])


def _likely_type(name: str, first_cells: list[str]) -> Any:
    """The quickest type for a long column that loses nothing of how labels are written."""
    measured = r"-?\d+\.\d{4,}|0\.\d+" if direction(name) else MEASUREMENT
    if len(first_cells) > 100 and any(re.fullmatch(measured, cell) for cell in first_cells):
        return pa.float64()
    repeats = len(set(first_cells)) < len(first_cells) - 150
    return pa.dictionary(pa.int32(), pa.string()) if repeats else pa.large_string()


def _texts(*columns: Any) -> Iterator[Any]:
    """The arrays of text that the columns are made of."""
    chunks = (chunk for column in columns if column.type != pa.float64() for chunk in column.chunks)
    return (getattr(chunk, "dictionary", chunk) for chunk in chunks)


def _stripped(column: Any) -> pd.Series:
    # As signed bytes, all that may be a space is at most " ". That rules most columns out at a glance.
    spaced = (
        each for each in _texts(column) if np.frombuffer(each.buffers()[2], np.int8).min(initial=33) <= 32
    )
    if any(pc.utf8_trim_whitespace(each) != each for each in spaced):
        column = pc.utf8_trim_whitespace(column.cast(pa.large_string()))
        column = pc.if_else(pc.equal(column, ""), None, column)
    return column.to_pandas()


def _check_lines(records: Iterator[Record], width: int, separator: str) -> None:
    for line, cells in records:
        if cells and len(cells) != width and not _is_remark(cells):
            raise BadTable(
                f"Line {line:,} has {len(cells):,} cells, but the header has {width:,}. Give each row a cell "
                f"for each column, and put quotes around a value that holds {separator!r}: {str(cells)[:80]}"
            ) from None


def _is_remark(cells: list[str]) -> bool:
    """Of a line with too few or too many cells: whether it is blank, a comment, or words such as a footer."""
    first, rest = cells[0].strip(), "".join(cells[1:]).strip()
    return first.startswith(("# ", "```")) or (not rest and re.fullmatch(r"|#.*|\D.* .+", first) is not None)
