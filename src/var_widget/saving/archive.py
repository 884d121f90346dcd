"""The file: a zip archive of one JSON document and the arrays that it refers to."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import psutil

from var_widget.arrays import Array
from var_widget.atomic_write import replacing
from var_widget.saving.records import RECORDS
from var_widget.saving.values import Decoder, Encoder

FORMAT, VERSION = "var-widget set", 1
SUFFIX = ".varset"
DOCUMENT = "set.json"
MOST_DOCUMENT_BYTES = 1 << 30

File = str | os.PathLike[str] | BinaryIO


class NotASavedSet(ValueError):
    """A file that cannot be opened, with a message that says why."""


def write(file: File, content: Any) -> None:
    encoder = Encoder(RECORDS)
    document = json.dumps({"format": FORMAT, "version": VERSION, "content": encoder.encode(content)})
    with (
        _target(file) as target,
        zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(DOCUMENT, document)
        for number, array in enumerate(encoder.arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


@contextmanager
def _target(file: File) -> Iterator[BinaryIO]:
    if isinstance(file, str | os.PathLike):
        with replacing(file) as opened:
            yield opened
    else:
        yield file


def is_saved_set(file: File) -> bool:
    """By its content, whatever its name."""
    if not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return DOCUMENT in archive.namelist()


@contextmanager
def reading(file: File) -> Iterator[Any]:
    """Gives the file's content. Whatever then fails for want of sound content is reported as damage."""
    is_path = isinstance(file, str | os.PathLike)
    source = Path(file).expanduser() if isinstance(file, str | os.PathLike) else file
    name = repr(str(file)) if is_path else "The file"
    if isinstance(source, Path) and not source.is_file():
        raise FileNotFoundError(f"There is no file {name}.")
    try:
        if not is_saved_set(source):
            raise NotASavedSet(
                f"{name} is not a set that var-widget saved, or its end is cut off. "
                "To open a table of metrics, "
                "use RashomonSet(path)."
            )
        with zipfile.ZipFile(source) as archive:
            content = _content(archive, name)
        yield content
    except NotASavedSet:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        RecursionError,
    ) as error:
        raise NotASavedSet(f"{name} is damaged ({type(error).__name__}: {error}). Save it again.") from error


def _content(archive: zipfile.ZipFile, name: str) -> Any:
    size, free = sum(member.file_size for member in archive.infolist()), psutil.virtual_memory().available
    if size > free or archive.getinfo(DOCUMENT).file_size > MOST_DOCUMENT_BYTES:
        raise NotASavedSet(
            f"{name} is too large to open: it unpacks to {size / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB of "
            "memory are free. Save it with rows=False."
        )
    document = json.loads(archive.read(DOCUMENT))
    if document.get("format") != FORMAT:
        raise NotASavedSet(f"{name} is not a set that var-widget saved.")
    if document["version"] > VERSION:
        raise NotASavedSet(
            f"{name} has format version {document['version']}, and this var-widget reads up to version "
            f"{VERSION}. Upgrade var-widget."
        )

    def array(number: int) -> Array:
        with archive.open(f"{number}.npy") as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # the checksum is compared only at the end
        return values

    return Decoder(RECORDS, array).decode(document["content"])
