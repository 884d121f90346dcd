"""Verdicts on a pair that may have been picked from the set."""

import pytest

from tests.fairness.known import USUAL, Reads, known_set
from tests.kinds import weighted_case


def test_the_luckiest_of_many_equals_does_not_beat_the_unluckiest():
    for seed in range(2):
        rs = known_set([USUAL] * 100, 400, seed)
        scores = rs.column("test_acc_all")
        both = rs.compare(scores.argmin(), scores.argmax())
        assert both.gap.p_value < 0.01
        assert not both.gap.significant and "could be noise" in both.gap.verdict
        assert both.differences["winner"].isna().all()


def test_real_differences_in_accuracy_auc_and_gaps_are_found():
    rs = known_set([USUAL] * 30 + [(0.3, 0.0)], 3000, 0, 100)
    rs.add_reference("in use", Reads("m1"))
    for given in (0, "in use"):
        both = rs.compare(given, 30)
        table = both.differences
        assert table["winner"].to_dict() == {"acc": "a", "auc": "a", "g_parity_gap": "b", "g_odds_gap": "b"}
        truths = [-0.1, -0.1, -0.2, -0.2]
        assert ((table["low"] < truths) & (truths < table["high"])).all()
        assert both.gap.significant


@pytest.mark.parametrize("keywords", [{}, {"data": "train"}, {"subset": "g=1"}])
def test_differences_are_those_of_the_metrics_even_for_a_model_that_is_not_held(keywords):
    rs = weighted_case("enumerated").open(groups="g", sample=5)
    other = next(index for index in range(rs.total) if index not in rs)
    both = rs.compare(rs.index[-1], other, **keywords)
    shared = ["acc", "auc"], ["a", "b", "difference"]
    assert both.differences.loc[shared].to_numpy() == pytest.approx(both.metrics.loc[shared].to_numpy())
    assert ("g_parity_gap" in both.differences.index) == ("subset" not in keywords)
