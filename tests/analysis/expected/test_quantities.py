"""Intervals for models of a quantity."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from tests.fairness.known import known_set
from var_widget import RashomonSet
from var_widget.rashomon import table_of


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


def test_two_gaps_differ_by_no_more_than_a_gap_can_be():
    rs = known_set([(0.5, 0.0)] * 20, 400, 0)
    rs.add_groups("g", np.arange(400) % 8)
    ends = rs.compare(0, 1).differences.loc["g_odds_gap", ["low", "high"]]
    assert ends.tolist() == [-1, 1]
