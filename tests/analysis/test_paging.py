import numpy as np
import pandas as pd
import pytest

from var_widget.analysis import paging

SIZE = 20_000
COLUMNS = {
    "distinct": lambda rng: rng.random(SIZE),
    "heavy ties": lambda rng: rng.integers(-2, 3, SIZE).astype(np.int32),
    "some ties": lambda rng: rng.integers(0, 900, SIZE) / 7,
    "constant": lambda rng: np.zeros(SIZE),
    "sorted": lambda rng: np.arange(SIZE) // 3 * 1.0,
    "not finite": lambda rng: rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0], SIZE),
    "mostly NaN": lambda rng: np.where(rng.random(SIZE) < 0.999, np.nan, rng.random(SIZE)),
    "all NaN": lambda rng: np.full(SIZE, np.nan),
}


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("margin", [4.0, 0.0])  # with no margin, the sample often misses the page
def test_a_page_is_that_slice_of_a_stable_sort(monkeypatch, kind, descending, margin):
    for name, value in {"SAMPLE": 256, "PASS_CHUNK": 1500, "MARGIN": margin}.items():
        monkeypatch.setattr(paging, name, value)
    rng = np.random.default_rng(0)
    column = COLUMNS[kind](rng)
    for among in (None, np.flatnonzero(rng.random(SIZE) < 0.4)):
        values = pd.Series(column) if among is None else pd.Series(column).iloc[among]
        ordered = values.sort_values(ascending=not descending, kind="stable")
        changes = np.flatnonzero(np.diff(pd.factorize(ordered)[0]))[:6]
        for start in [0, len(values) - 7, len(values) + 5, *changes, *rng.integers(len(values), size=6)]:
            for rows in (10, 1200):
                found = paging.sorted_page(column, start, start + rows, descending=descending, among=among)
                assert found.tolist() == ordered.index[start : start + rows].tolist()


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("descending", [False, True])
def test_a_rank_is_the_place_in_a_stable_sort(kind, descending):
    rng = np.random.default_rng(0)
    column = COLUMNS[kind](rng)
    for among in (None, np.flatnonzero(rng.random(SIZE) < 0.4)):
        values = pd.Series(column) if among is None else pd.Series(column).iloc[among]
        ordered = values.sort_values(ascending=not descending, kind="stable").index
        for rank in [0, len(values) - 1, *rng.integers(len(values), size=10)]:
            assert paging.rank_of(column, ordered[rank], descending=descending, among=among) == rank
