import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk

from tests.kinds import weighted_case
from var_widget import RashomonSet

PAYOFF = {"tp": 5, "fp": -2, "fn": -1}


@pytest.mark.parametrize("n_classes", [2, 3])
def test_weighted_metrics_and_curves_are_scikit_learns(n_classes):
    case = weighted_case("classifiers", n_classes)
    rs, (X, y, w) = case.open(), case.later
    rs.add_data("later", X, y, w)
    both = rs.compare(0, 2, data="later")
    for key, model in (("a", rs[0]), ("b", rs[2])):
        said, proba, by = model.predict(X), model.predict_proba(X), {"sample_weight": w}
        is_class = pd.get_dummies(y).to_numpy()
        columns = 1 if n_classes == 2 else slice(None)
        average = {"pos_label": "yes"} if n_classes == 2 else {"average": "macro"}
        expected = {
            "acc": sk.accuracy_score(y, said, **by),
            "f1": sk.f1_score(y, said, **average, **by),
            "auc": sk.roc_auc_score(is_class[:, columns], proba[:, columns], **by),
            "average_precision": sk.average_precision_score(is_class[:, columns], proba[:, columns], **by),
            "brier": sk.brier_score_loss(y, proba, **by),
            "log_loss": sk.log_loss(y, proba, **by),
        }
        assert both.metrics[key][list(expected)].to_dict() == approx(expected)
        curve = sk.roc_curve(y == both.label, proba[:, -1], drop_intermediate=False, **by)
        assert approx(np.array(curve)) == both.roc().loc[key, ["fpr", "tpr", "threshold"]].to_numpy().T


@pytest.mark.parametrize("kind", ["classifiers", "cart"])
def test_whole_weights_give_what_repeated_rows_do(kind):
    case = weighted_case(kind)
    models, (X, y, _) = getattr(case, kind)()[:3], case.test
    weight = np.random.default_rng(0).integers(0, 4, len(y))
    again = np.repeat(np.arange(len(y)), weight)
    weighted = RashomonSet(models, test=(X, y, weight)).compare(0, 2, time="c")
    repeated = RashomonSet(models, test=(X.iloc[again], y.iloc[again])).compare(0, 2, time="c")
    tables = [
        lambda both: both.metrics.drop(index="predict_seconds"),
        lambda both: both.lift(4),
        lambda both: both.dual_lift(4),
        lambda both: both.at_threshold([0.3, 0.6]),
        lambda both: both.profit(PAYOFF),
        lambda both: both.best_threshold(PAYOFF),
        lambda both: both.blend(),
        lambda both: both.over_time(periods=3),
    ]
    for table in tables + [lambda both: both.rules] * (kind == "cart"):
        pd.testing.assert_frame_equal(table(weighted), table(repeated), check_dtype=False)
    assert weighted.gap.difference == approx(repeated.gap.difference)


def test_the_gap_does_not_depend_on_the_unit_of_the_weights():
    case = weighted_case("classifiers")
    models, (X, y, _) = case.classifiers(), case.test
    plain, heavy = (RashomonSet(models, test=(X, y, w)).compare(0, 1).gap for w in (None, [1000.0] * len(y)))
    assert plain.only_a != plain.only_b
    assert (heavy.low, heavy.high, heavy.p_value) == approx((plain.low, plain.high, plain.p_value))


def test_the_weighted_interval_is_as_wide_as_a_bootstrap_says():
    case, rng = weighted_case("classifiers"), np.random.default_rng(0)
    models, (X, y, _) = case.classifiers(), case.test
    drawn = rng.integers(len(y), size=3000)
    X, y, w = X.iloc[drawn], y.iloc[drawn].to_numpy(), rng.lognormal(0, 0.8, 3000)
    rs = RashomonSet(models, test=(X, y, w))
    gap, wins = rs.compare(0, 1).gap, 1.0 * (rs[1].predict(X) == y) - (rs[0].predict(X) == y)
    spread = np.std([np.average(wins[at], weights=w[at]) for at in rng.integers(3000, size=(1000, 3000))])
    assert gap.high - gap.low == approx(2 * 1.96 * spread, rel=0.08)
