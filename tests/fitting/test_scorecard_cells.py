"""The sums in each cell of a set of tests, against pandas."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from var_widget.fitting.scorecard_cells import FEWEST_TO_SHARE, MOST_COUNTED, cells_in_batches


@pytest.mark.parametrize("n_rows", [500, 2 * FEWEST_TO_SHARE])
@pytest.mark.parametrize("size", [1, 4, 9, MOST_COUNTED + 2])
def test_every_set_gets_the_sums_of_its_own_rows(n_rows, size):
    rng = np.random.default_rng(size)
    passes = np.repeat(rng.random((6, n_rows)), 4, axis=0) < rng.random((24, 1))
    weight = rng.random(n_rows) * (rng.random(n_rows) < 0.9)
    values = np.array([weight, weight * (rng.random(n_rows) < 0.3)])
    sets = np.unique([np.sort(rng.choice(24, size, replace=False)) for _ in range(10)], axis=0)
    seen = []
    for batch, design, sums in cells_in_batches(passes, sets, values):
        for tests, cells, own in zip(batch, design, sums.transpose(1, 2, 0), strict=True):
            bit, held = 1 << np.arange(size), own[:, 0] > 0
            expected = pd.DataFrame(values.T).groupby(bit @ passes[tests]).sum()
            expected = expected[expected[0] > 0]
            assert (bit @ cells[:, held]).tolist() == expected.index.tolist()
            assert_allclose(own[held], expected)
            assert not own[~held].any()
            seen.append(tests.tolist())
    assert sorted(seen) == sets.tolist()
