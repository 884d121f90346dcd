"""A table of metrics from the bytes of a CSV, TSV, Excel or Parquet file."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

try:
    import pyarrow as pa
    import pyarrow.compute as pc
except ModuleNotFoundError as error:
    raise ImportError(
        "Reading a file needs pyarrow, which has no wheel for Windows on ARM. "
        "Read the file with pandas and pass the DataFrame, or use a Python built for x86-64."
    ) from error

from var_widget.extras import import_extra
from var_widget.sources.cells import BadTable
from var_widget.sources.delimited import Content, read_delimited
from var_widget.sources.sheet import RawData, check_shape
from var_widget.sources.workbook import read_workbook

MAX_BYTES = 2_000_000_000
MAX_EXCEL_BYTES = 200_000_000  # unzipped

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"\xfd7zXZ": "compressed with xz",
    b"BZh91AY": "compressed with bzip2",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"ARROW1": "a Feather file",
}
_ZIP = b"PK\x03\x04"
_WAY_OUT = "Save the table as CSV, TSV, .xlsx or Parquet."


def read_table(
    content: Content, filename: str, raw: RawData | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """The table in a file, whose content decides its format. `raw` is given for a table of observations.

    Its ``attrs["reading_notes"]`` tell of anything that was left out or had to be chosen.
    """
    try:
        if _starts_with(content, b"\x1f\x8b"):
            with _parsing("a gzip file"):
                content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        _check_bytes(len(content), MAX_BYTES)
        if _starts_with(content, _ZIP):
            return read_workbook(_workbook(content), raw, sheet)
        if sheet is not None:
            raise BadTable("It is not an .xlsx workbook, so it has no sheets. Leave out sheet=.")
        if _starts_with(content, b"PAR1"):
            with _parsing("a Parquet file"):
                return _read_parquet(content)
        for start, kind in _OTHER_FORMATS.items():
            if _starts_with(content, start):
                raise BadTable(f"It is {kind}. {_WAY_OUT}")
        return read_delimited(content, raw)
    except BadTable as error:
        raise ValueError(f"Cannot read {filename}. {error}") from error.__cause__


def read_path(path: Path, raw: RawData | None = None, sheet: str | None = None) -> pd.DataFrame:
    try:
        _check_bytes(path.stat().st_size, MAX_BYTES, f"Cannot read {path.name}. It has")
        # NumPy reads a large file several times as fast, but cannot read a pipe.
        content: Content = np.fromfile(path, np.uint8).data if path.is_file() else path.read_bytes()
    except OSError as error:
        raise ValueError(f"Cannot read {path.absolute()}: {error.strerror}.") from error
    return read_table(content, path.name, raw, sheet)


def sheet_sizes(content: bytes, filename: str) -> dict[str, int]:
    """The cells that each visible sheet of a workbook spans. Any other file has no sheets."""
    try:
        sheets = _workbook(content, read_only=True).worksheets if content.startswith(_ZIP) else []
    except BadTable as error:
        raise ValueError(f"Cannot read {filename}. {error}") from error.__cause__
    return {s.title: (s.max_row or 0) * (s.max_column or 0) for s in sheets if s.sheet_state == "visible"}


def _starts_with(content: Content, signature: bytes) -> bool:
    return content[: len(signature)] == signature


def _workbook(content: Content, read_only: bool = False) -> Any:
    openpyxl = import_extra("openpyxl", "excel", "Reading an .xlsx workbook")
    with _parsing("an .xlsx workbook"):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        _check_bytes(sum(part.file_size for part in parts), MAX_EXCEL_BYTES)
        return openpyxl.load_workbook(io.BytesIO(content), read_only=read_only, data_only=True)


def _check_bytes(size: int, most: int, subject: str = "It expands to at least") -> None:
    if size > most:
        raise BadTable(
            f"{subject} {size / 1e6:,.0f} MB, and the limit is {most / 1e6:,.0f} MB. "
            "Keep fewer rows or columns, or read it yourself and pass the DataFrame."
        )


@contextmanager
def _parsing(kind: str) -> Iterator[None]:
    """On a damaged file, parsers raise errors of every type."""
    try:
        yield
    except BadTable:
        raise
    except Exception as error:
        raise BadTable(f"It is damaged, or is not {kind} ({str(error)[:200]}). {_WAY_OUT}") from error


def _read_parquet(content: Content) -> pd.DataFrame:
    from pyarrow import parquet

    meta = parquet.read_metadata(pa.BufferReader(content))
    check_shape(meta.num_rows, meta.num_columns)
    parts = [meta.row_group(i).column(j) for i in range(meta.num_row_groups) for j in range(meta.num_columns)]
    _check_bytes(sum(max(part.total_uncompressed_size, 8 * part.num_values) for part in parts), MAX_BYTES)
    # As a dictionary, a long text that many rows repeat is held once. Delta encodings cannot be read so.
    deltas = {part.path_in_schema for part in parts if "BYTE_ARRAY" in "".join(part.encodings)}
    texts = {part.path_in_schema for part in parts if part.physical_type == "BYTE_ARRAY"} - deltas
    file = parquet.ParquetFile(pa.BufferReader(content), read_dictionary=list(texts))
    nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
    flat, batches, size = [name for name in file.schema_arrow.names if name not in nested], [], 0
    for batch in file.iter_batches(256 if deltas else 1 << 20, columns=flat):
        batches.append(batch)
        _check_bytes(size := size + sum(map(_full_size, batch.columns)), MAX_BYTES)
    table = pa.Table.from_batches(batches).to_pandas() if batches else pd.DataFrame()
    table.attrs = {"reading_notes": [f"Left out {name!r}, which holds lists or records." for name in nested]}
    return table


def _full_size(column: Any) -> int:
    """Its bytes, were each repeat of a text written out."""
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
