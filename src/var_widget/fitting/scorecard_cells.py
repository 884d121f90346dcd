"""Sum the rows in each cell that a set of tests makes. On a large table, this is most of the search."""

from collections.abc import Iterator

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks

MOST_COUNTED = 20  # tests whose every possible cell gets a counter
CELLS_AT_ONCE = 1 << 14  # sets times cells, so that a batch stays in the processor's cache
ROWS_BETWEEN_REPORTS = 1 << 24  # sets times rows
FEWEST_TO_SHARE = 1 << 15  # rows, from which it pays to read them once for several sets
ROWS_IN_A_CELL = 4  # at least, on average, in a table of cells that several sets share


def cells_in_batches(
    passes: BoolArray, sets: IntArray, values: FloatArray
) -> Iterator[tuple[IntArray, FloatArray, FloatArray]]:
    """Every set once, a few at a time: the sets, whether their cells pass each test, and the cells' sums.

    `passes` is [test, row] and `values` is [value, row], of which the first is a weight. A batch is
    [set, line], [set, line, cell] and [value, set, cell]. Sets with fewer cells are padded with empty ones.
    """
    size, n_rows = sets.shape[1], passes.shape[1]
    at_once = max(1, min(CELLS_AT_ONCE // min(1 << size, n_rows), ROWS_BETWEEN_REPORTS // n_rows))
    room = min(MOST_COUNTED, (n_rows // ROWS_IN_A_CELL).bit_length() - 1)
    if n_rows < FEWEST_TO_SHARE or room <= size:
        for part in chunks(len(sets), at_once):
            yield sets[part], *_padded([_cells(passes[tests], values) for tests in sets[part]], size)
        return
    # The cells of a group's tests together stand for the rows, exactly, and are far fewer.
    for tests, group in _groups(sets, room):
        codes, sums = _cells(passes[tests], values)
        shared = _passed(codes, len(tests))
        for own, design, cells in cells_in_batches(shared, tests.searchsorted(group), sums):
            yield tests[own], design, cells


def _groups(sets: IntArray, room: int) -> Iterator[tuple[IntArray, IntArray]]:
    """Gather sets that make at most `room` tests between them. Gives each group's tests and its sets."""
    while len(sets):
        taken, inside = np.zeros(sets.max() + 1, bool), np.zeros(len(sets), bool)
        taken[sets[0]] = True
        for left in range(room - sets.shape[1], -1, -1):
            new = ~taken[sets]
            lacking = new.sum(axis=1)
            inside = lacking == 0
            # Take the test that is most wanted by the sets that are nearest to being inside.
            wish = new * ((lacking <= left) * 0.25**lacking)[:, None]
            if not wish.any():
                break
            taken[np.bincount(sets.ravel(), wish.ravel()).argmax()] = True
        yield np.unique(sets[inside]), sets[inside]
        sets = sets[~inside]


def _bits(n_tests: int) -> Array:
    return (1 << np.arange(n_tests)).astype(np.min_scalar_type((1 << n_tests) - 1))[:, None]


def _passed(codes: Array, n_tests: int) -> BoolArray:
    """[..., test, cell], from the cells' codes."""
    bit = _bits(n_tests)
    return np.asarray(codes.astype(bit.dtype)[..., None, :] & bit > 0)


def _cells(passes: BoolArray, values: FloatArray) -> tuple[IntArray, FloatArray]:
    """The code of each cell that has weight, with a bit for each test, and [value, cell] its sums."""
    cell = np.bitwise_or.reduce(passes * _bits(len(passes)), axis=0).astype(np.intp)
    codes = None
    if len(passes) > MOST_COUNTED:
        codes, cell = np.unique(cell, return_inverse=True)
    sums = [np.bincount(cell, each) for each in values]
    held = np.flatnonzero(sums[0])
    return held if codes is None else codes[held], np.array([each[held] for each in sums])


def _padded(found: list[tuple[IntArray, FloatArray]], size: int) -> tuple[FloatArray, FloatArray]:
    longest = max(len(codes) for codes, _ in found)
    patterns, sums = (
        np.zeros((len(found), longest), np.intp),
        np.zeros((len(found[0][1]), len(found), longest)),
    )
    for number, (codes, own) in enumerate(found):
        patterns[number, : len(codes)], sums[:, number, : len(codes)] = codes, own
    return _passed(patterns, size).astype(float), sums
