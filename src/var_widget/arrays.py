"""Array types, and arithmetic over millions of models without large temporaries."""

from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
BoolArray = NDArray[np.bool_]
IntArray = NDArray[np.integer[Any]]
FloatArray = NDArray[np.float64]
Positions = IntArray  # ascending places in the order of a set's index, which are not model indices

CHUNK = 1 << 15  # elements whose temporaries stay in the processor's cache


def chunks(length: int, size: int = CHUNK) -> Iterator[slice]:
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def by_chunks(length: int, dtype: Any, part: Callable[[slice], Array]) -> Array:
    """An array of which `part` gives each chunk."""
    out = np.empty(length, dtype)
    for chunk in chunks(length):
        out[chunk] = part(chunk)
    return out


def look_up(table: Array, codes: Array) -> Array:
    """`table[codes]`, without NumPy's 64-bit copy of all the codes."""
    return by_chunks(len(codes), table.dtype, lambda chunk: table.take(codes[chunk]))


def count_codes(codes: Array, size: int, among: Positions | None = None) -> Array:
    """How many models, of all or of those given, have each code."""
    counts = np.zeros(size, np.int64)
    for chunk in chunks(len(codes if among is None else among)):
        np.add.at(counts, codes[chunk] if among is None else codes.take(among[chunk]), 1)
    return counts


def finite_range(values: Array) -> tuple[float, float] | None:
    """The least and greatest finite value, if there is one."""
    ends = []
    for chunk in chunks(len(values)):
        part = values[chunk]
        if not np.isfinite([part.min(), part.max()]).all():
            part = part[np.isfinite(part)]
        if len(part):
            ends += [float(part.min()), float(part.max())]
    return (min(ends), max(ends)) if ends else None


def per_model(formula: Callable[..., Array], *counts: Array) -> FloatArray:
    """`formula(*counts)` in floating point, a chunk of models at a time."""
    return by_chunks(len(counts[0]), float, lambda part: formula(*(c[part].astype(float) for c in counts)))


def ratio(top: ArrayLike, bottom: ArrayLike, undefined: float = np.nan) -> FloatArray:
    """top / bottom, or `undefined` where bottom is zero."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = np.divide(top, bottom)
    zero = np.equal(bottom, 0)
    return np.where(zero, undefined, quotient) if zero.any() else quotient


def on_grid(values: FloatArray, largest_sum: float) -> FloatArray:
    """The values as multiples of one power of two, so that sums up to `largest_sum` have no rounding."""
    step = np.ldexp(1.0, int(np.frexp(largest_sum)[1]) - 52)
    return np.rint(values / step) * step


def ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """The concatenation of `arange(start, start + length)` for each pair, in the type of `starts`."""
    ends = np.cumsum(lengths)
    result = np.repeat((starts - (ends - lengths)).astype(starts.dtype), lengths)
    result += np.arange(len(result), dtype=result.dtype)
    return result


def digest(mask: BoolArray) -> bytes:
    """A short key that stands for a mask in a cache."""
    return sha256(np.packbits(mask).data).digest()


def offsets(lengths: IntArray) -> IntArray:
    """Where each run starts when they are laid end to end, and then their total."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def distinct_columns(table: Iterable[Array], n_values: int = 2) -> tuple[IntArray, IntArray]:
    """A code for each column that equal columns share, and one column for each code.

    The table is a mask, or has whole numbers from a range of `n_values`.
    """
    import pandas as pd  # only here, since the fitting process loads this module and needs no pandas

    codes, period = np.zeros(1, np.int64), max(1, 28 // max(1, n_values - 1).bit_length())
    for number, row in enumerate(table, 1):
        codes = n_values * codes + row
        if number % period == 0:  # before the codes can overflow
            codes = pd.factorize(codes)[0]
    codes = pd.factorize(codes)[0]
    return codes, examples(codes)


def examples(codes: IntArray) -> IntArray:
    """A position at which each code occurs."""
    found = np.zeros(int(codes.max(initial=-1)) + 1, np.intp)
    found[codes] = np.arange(len(codes))
    return found
