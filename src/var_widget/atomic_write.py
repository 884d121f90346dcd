"""The one way in which the package writes a file."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` when the block ends.

    If the block fails, `path` is untouched. A link is followed, and an earlier file's permissions are kept.
    """
    given = Path(path).expanduser()
    if given.exists() and not given.is_file():
        # A pipe or a device, such as /dev/stdout, holds nothing to lose and must stay what it is.
        with given.open("wb") as file:
            yield file
        return
    target = given.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(given.parent)!r} to write {given.name} in.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{str(given)!r} is read-only. Choose another name.")
    draft = target.with_name(f".var-widget-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())  # some disks report that they are full only now
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(given)
        raise
    finally:
        draft.unlink(missing_ok=True)
