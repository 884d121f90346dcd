"""Verdicts on a pair that may have been picked from the set."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from tests.fairness.known import USUAL, Reads, known_set
from tests.kinds import weighted_case
from var_widget import RashomonSet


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


def informed_and_blind(share):
    """Model 0 reads the one column that matters, and model 1 reads noise."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    score = X[:, 0] + rng.normal(size=len(X))
    y = score > np.quantile(score, 1 - share)
    models = [LogisticRegression().fit(X[::2] * keep, y[::2]) for keep in ([1, 0], [0, 1])]
    return RashomonSet(models, test=(X[1::2], y[1::2])), X[1::2], y[1::2]


def test_seldom_predicting_a_rare_class_does_not_win_the_verdict():
    rs, X, y = informed_and_blind(0.05)
    rs = rs.with_threshold(0.1)
    both = rs.compare(0, 1)
    assert both.differences.loc["acc", "winner"] == "b"
    lead = np.subtract(*(balanced_accuracy_score(y, rs[each].predict(X)) for each in (0, 1)))
    assert (
        both.verdict == f"A leads in balanced accuracy by {100 * lead:.0f} points, which is more than noise."
    )


def test_the_verdict_adds_auc_where_accuracy_cannot_see_the_difference():
    both = informed_and_blind(0.3)[0].with_threshold(0.999).compare(0, 1)
    assert both.verdict.startswith("A and B are equally accurate on these rows. A leads in AUC by")
    assert both.verdict in repr(both)


def test_a_blend_predicts_from_the_sets_threshold():
    rs, X, y = informed_and_blind(0.05)
    a, b = (rs[each].predict_proba(X)[:, 1] for each in (0, 1))
    right = [(((1 - weight) * a + weight * b >= 0.06) == y).mean() for weight in (0, 0.4, 1)]
    assert rs.with_threshold(0.06).compare(0, 1).blend([0, 0.4, 1])["acc"].tolist() == pytest.approx(right)


@pytest.mark.parametrize("keywords", [{}, {"data": "train"}, {"subset": "g=1"}])
def test_differences_are_those_of_the_metrics_even_for_a_model_that_is_not_held(keywords):
    rs = weighted_case("enumerated").open(groups="g", sample=5)
    other = next(index for index in range(rs.total) if index not in rs)
    both = rs.compare(rs.index[-1], other, **keywords)
    shared = ["acc", "auc"], ["a", "b", "difference"]
    assert both.differences.loc[shared].to_numpy() == pytest.approx(both.metrics.loc[shared].to_numpy())
    assert ("g_parity_gap" in both.differences.index) == ("subset" not in keywords)
