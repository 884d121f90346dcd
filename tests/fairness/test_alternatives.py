"""The search for a less discriminatory model, where the answer is known."""

import numpy as np
import pytest

from tests.fairness.known import USUAL, Reads, known_set
from tests.kinds import weighted_case

FAIRER, COSTLY = (0.18, 0.0), (0.3, 0.0)


@pytest.mark.parametrize("n_train", [0, 3000])
def test_among_equals_the_luckiest_is_not_called_fairer(n_train):
    flattered = 0
    for seed in range(3):
        rs = known_set([USUAL] * 30, 500, seed, n_train)
        found, gaps = rs.less_discriminatory(0, "g_parity_gap", tolerance=0.1), rs.column("g_parity_gap")
        flattered += gaps.min() < gaps[0] - 0.04
        assert found.answer != "yes"
        assert all(row.low <= 0 <= row.high for row in found.differences.itertuples())
    assert flattered


@pytest.mark.parametrize("gap", ["g_parity_gap", None, "g_impact_ratio"])
def test_a_fairer_model_of_equal_accuracy_is_found_among_costly_ones(gap):
    rs = known_set([USUAL] * 20 + [COSTLY] * 5 + [FAIRER], 5000, 0, 5000)
    found = rs.less_discriminatory(0, gap)
    assert (found.answer, found.model) == ("yes", 25)
    assert found.verdict.startswith("Yes. Model 25 is fairer")
    truths = [1 - 0.4 / 0.6 if gap == "g_impact_ratio" else -0.2, 0.02]
    for (column, row), truth in zip(found.differences.iterrows(), truths, strict=True):
        assert [row.a, row.b] == pytest.approx(rs.column(column)[[0, 25]])
        assert row.low < truth < row.high
    assert rs.less_discriminatory(0, gap, models=range(25)).answer != "yes"


def test_fairness_that_costs_more_than_the_tolerance_is_no_alternative():
    rs = known_set([USUAL, COSTLY], 3000, 0)
    found = rs.less_discriminatory(0)
    assert (found.answer, found.model) == ("none", None)
    assert rs.less_discriminatory(0, tolerance=0.15).answer == "yes"


def test_a_sure_gain_at_an_unsure_cost_is_no_yes():
    found = known_set([USUAL, (0.2, 0.0)], 1000, 1).less_discriminatory(0, "g_parity_gap", tolerance=0.02)
    assert (found.answer, found.model) == ("cannot tell", 1)
    assert "is fairer, but may not be within 2 points" in found.verdict


def test_the_given_model_can_be_a_reference():
    rs = known_set([USUAL, FAIRER, COSTLY], 5000, 0, 100)
    rs.add_reference("in use", Reads("m0"))
    assert rs.less_discriminatory("in use").model == 1
    assert rs.less_discriminatory("in use").answer == "yes"


def test_with_a_rare_class_a_model_that_never_predicts_it_is_no_alternative():
    rs = known_set([(0.1, 0.1), USUAL], 20_000, 0)
    kept = (rs.test.y == 0) | (np.arange(20_000) % 20 == 0)
    rs.add_data("rare", rs.test.table[kept].assign(m1=0), rs.test.y[kept])
    assert rs.less_discriminatory(0, "rare_g_odds_gap", score="acc").answer == "yes"
    assert rs.less_discriminatory(0, "rare_g_odds_gap").answer == "none"


def test_too_few_rows_cannot_tell_and_bad_input_is_refused():
    rs = weighted_case("mixed").open(groups="g", min_group_size=60)
    found = rs.less_discriminatory(0)
    assert (found.answer, found.model) == ("cannot tell", None)
    assert "too few rows" in repr(found)
    for keywords, message in (
        ({"gap": "test_acc_all"}, "is no gap between groups"),
        ({"gap": "train_g_odds_gap"}, "fitted to the training rows"),
        ({"tolerance": 1}, "such as 0.01 for one point"),
        ({"score": "accuracy"}, "There is no score"),
    ):
        with pytest.raises(ValueError, match=message):
            rs.less_discriminatory(0, **keywords)
