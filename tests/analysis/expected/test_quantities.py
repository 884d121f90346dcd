"""Intervals for models of a quantity."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from tests.quantities import KINDS, quantity_case
from var_widget import RashomonSet
from var_widget.core.value_table import tabulated
from var_widget.rashomon import table_of


@pytest.mark.parametrize("kind", KINDS)
def test_a_table_of_predictions_gives_each_models_own_residuals(kind):
    rs = quantity_case(kind, True).open()
    rows, some = rs.test, np.arange(0, len(rs), 1 + len(rs) // 7)
    mask = np.arange(len(rows)) % 3 > 0
    found = tabulated(table_of(rs).family.take(some), rows).residual_sum(rows, "absolute", mask)
    errors = [abs(rows.target - rs[int(index)].predict(rows.table)) for index in rs.index[some]]
    assert found == pytest.approx(np.array(errors) @ (rows.weights() * mask))


def test_an_interval_allows_for_huge_errors_that_the_test_rows_lack():
    def incomes(n_rows, seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({"years": rng.normal(size=n_rows)})
        return X, X["years"] + rng.normal(size=n_rows) + 30 * (rng.random(n_rows) < 0.002)

    train, true, held = incomes(2400, 0), np.sqrt(1 + 0.002 * 30**2), []
    source = table_of(RashomonSet([Ridge().fit(*train)], train=train, test=incomes(20_000, 1))).as_source()
    for start in range(0, 12_000, 300):
        rows = source.test.only(np.arange(start, start + 300))
        _, _, low, high = RashomonSet(replace(source, test=rows)).estimate(0, "test_rmse_all").iloc[0]
        held.append(low <= true <= high)
    assert np.mean(held) >= 0.9  # over half of these samples have no huge error
