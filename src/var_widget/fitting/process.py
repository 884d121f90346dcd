"""Run an engine in a process of its own, since it can crash, hang, print and remember settings."""

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

import psutil

T = TypeVar("T")

SMALLER = (
    "Lower depth_budget or the Rashomon bound, raise regularization, or use fewer tests (n_estimators=)."
)
# An engine holds the GIL, so it cannot notice that we are gone. This does, when its input closes.
_GUARD = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 9)"


@dataclass
class Run:
    """The limits and the progress line of one fit."""

    time_limit: float  # seconds
    memory_limit: float  # GB
    show: Callable[[str], None]
    started: float = field(default_factory=time.monotonic)
    stage: str = ""

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def begin(self, stage: str) -> None:
        self.stage = stage
        self.tick()

    def tick(self, gigabytes: float = 0.0) -> None:
        """Show that work goes on, and stop it at a limit."""
        self.show(
            f"{self.stage.capitalize()}: {self.seconds:.0f} s" + f", {gigabytes:.1f} GB" * (gigabytes >= 0.1)
        )
        if self.seconds > self.time_limit:
            raise TimeoutError(
                f"The fit reached time_limit={self.time_limit:g} seconds while {self.stage}. Raise it, or "
                f"make the job smaller. {SMALLER}"
            )
        if gigabytes > self.memory_limit:
            raise MemoryError(
                f"The fit reached memory_limit={self.memory_limit:.3g} GB while {self.stage}. Raise it, or "
                f"make the job smaller. {SMALLER}"
            )

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(*arguments)` in a new process. Nameless files carry the data, so none is left behind."""
        with TemporaryFile() as job, TemporaryFile() as result:
            pickle.dump(sys.path, job)
            pickle.dump((function, arguments), job, pickle.HIGHEST_PROTOCOL)
            job.seek(0)
            with (
                _started([str(Path(__file__).with_name("child.py"))], job, result, PIPE) as child,
                _started(["-I", "-S", "-c", _GUARD, str(child.pid)], PIPE, DEVNULL, DEVNULL),
            ):
                errors = self._watch(child).decode(errors="replace")
            if child.returncode or not result.seek(0, os.SEEK_END):
                raise self._failure(child.returncode, errors)
            result.seek(0)
            return pickle.load(result)

    def _watch(self, child: Popen[bytes]) -> bytes:
        """What the child wrote to standard error, once it has ended."""
        while True:
            with suppress(TimeoutExpired):
                return child.communicate(timeout=0.05)[1]
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(child.pid)
                # In a Windows virtual environment, python.exe only launches the real process.
                family = [process, *process.children()] if psutil.WINDOWS else [process]
                self.tick(sum(each.memory_info().rss for each in family) / 1e9)

    def _failure(self, code: int, errors: str) -> Exception:
        """Only a lack of memory calls for a smaller job."""
        printed, raised, cause = errors.strip().rpartition("\0")
        if not raised:
            cause = ": ".join(filter(None, [_ending(code), " ".join(cause.splitlines()[-5:])]))
        failure: Exception
        if code == -9:
            failure = MemoryError(
                f"The fit's process was killed while {self.stage}, most likely for want of memory. {SMALLER}"
            )
        elif cause.startswith("MemoryError") or "bad_alloc" in cause:
            detail = cause.removeprefix("MemoryError:").strip().rstrip(".")
            failure = MemoryError(
                f"The fit stopped for want of memory while {self.stage}. {detail and detail + '. '}{SMALLER}"
            )
        else:
            failure = RuntimeError(
                f"The fit's process {'failed' if raised else 'crashed'} while {self.stage} ({cause}). "
                "Another engine= may work."
            )
        if raised:
            failure.__cause__ = ChildProcessError(printed)
        return failure


def _ending(code: int) -> str:
    """An exit code in words. Windows gives a crash a code that is documented in hexadecimal."""
    if code < 0:
        return f"signal {-code}, {signal.strsignal(-code)}"
    return f"exit code {code:#x}" if code > 255 else f"exit code {code}"


@contextmanager
def _started(arguments: list[str], *streams: IO[bytes] | int) -> Iterator[Popen[bytes]]:
    """A Python process that does not outlive the block. Ctrl-C reaches only us, and we end it."""
    stdin, stdout, stderr = streams
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, *arguments]
    with Popen(
        command, stdin=stdin, stdout=stdout, stderr=stderr, env=environment, start_new_session=True
    ) as new:
        try:
            yield new
        finally:
            new.kill()
            new.wait()
