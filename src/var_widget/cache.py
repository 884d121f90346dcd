"""Everything that is kept only to save work, under one memory budget for the whole process."""

import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

BUDGET = 1 << 30  # bytes
LEAST_BYTES = 1 << 10  # what any entry counts for, so that small ones cannot pile up without end


@dataclass(eq=False)
class _Entry:
    key: Hashable
    value: Any
    owner: "weakref.ref[Cache]"


class _Ledger:
    """The sizes of all entries, least recently used first. It refers to them weakly, so keeps none alive."""

    def __init__(self) -> None:
        self.sizes = OrderedDict[weakref.ref[_Entry], int]()
        self.bytes = 0
        self.reserves = weakref.WeakKeyDictionary[Cache, int]()
        # A notebook can run widget messages and cells on different threads.
        self.lock = threading.RLock()
        # The garbage collector can run at any moment, so it only reports here.
        self._freed: list[weakref.ref[_Entry]] = []

    def add(self, entry: _Entry, size: int) -> None:
        while self._freed:
            self.bytes -= self.sizes.pop(self._freed.pop(), 0)
        self.sizes[weakref.ref(entry, self._freed.append)] = size
        self.bytes += size
        if self.bytes > BUDGET:
            self._shrink(max([BUDGET, *self.reserves.values()]))

    def _shrink(self, budget: int) -> None:
        # The newest entry stays even if it is over the budget alone, since it is in use.
        while self.bytes > budget and len(self.sizes) > 1:
            oldest, size = self.sizes.popitem(last=False)
            self.bytes -= size
            if (entry := oldest()) and (cache := entry.owner()):
                cache.forget(entry.key)


class Cache:
    """One object's share of the budget. Its entries are freed with it, and are left out of its pickle.

    Any entry may be dropped to make room for another, so it must be possible to compute it again.
    `reserve` raises the budget to that many bytes for as long as this cache lives.
    """

    def __init__(self, reserve: int = 0) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._reserve = reserve
        if reserve:
            with _ledger.lock:
                _ledger.reserves[self] = reserve

    def __reduce__(self) -> tuple[Any, ...]:
        return Cache, (self._reserve,)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value kept under this key, which is computed first if there is none."""
        with _ledger.lock:
            if entry := self._entries.get(key):
                if (used := weakref.ref(entry)) in _ledger.sizes:
                    _ledger.sizes.move_to_end(used)
                return entry.value
        return self.put(key, compute())

    def peek(self, key: Hashable) -> Any:
        """The value kept under this key, or None."""
        with _ledger.lock:
            return self.get(key, lambda: None) if key in self._entries else None

    def put(self, key: Hashable, value: T) -> T:
        with _ledger.lock:
            entry = self._entries[key] = _Entry(key, value, weakref.ref(self))
            _ledger.add(entry, max(LEAST_BYTES, size_of(value)))
        return value

    def forget(self, key: Hashable) -> None:
        self._entries.pop(key, None)


def size_of(value: Any) -> int:
    """The bytes of the arrays in a value. An object that hides its arrays can report them as `nbytes`."""
    if isinstance(value, np.ndarray) or hasattr(value, "nbytes"):
        return int(value.nbytes)
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    if is_dataclass(value):
        return sum(size_of(getattr(value, each.name)) for each in fields(value))
    return 0


_ledger = _Ledger()
