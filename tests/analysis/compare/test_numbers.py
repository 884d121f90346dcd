import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics as sk

from var_widget import RashomonSet

PAYOFF = {"tp": 5, "fp": -1.5, "fn": -2, "tn": 0.1}


def earned(actual, flagged):
    return sum(PAYOFF[("tn", "fp", "fn", "tp")[2 * a + f]] for a, f in zip(actual, flagged, strict=True))


def each_curve(duel):
    for (key, proba), (j, label) in itertools.product(
        zip("ab", duel.proba, strict=True), enumerate(duel.classes)
    ):
        yield key, label, duel.y == label, proba[:, j]


def test_metrics_agree_with_scikit_learn(duel):
    table, y, binary = duel.both.metrics, duel.y, len(duel.classes) == 2
    how = {"zero_division": 0} | ({"pos_label": duel.classes[1]} if binary else {"average": "macro"})
    for key, said, proba in zip("ab", duel.predicted, duel.proba, strict=True):
        expected = {
            "acc": sk.accuracy_score(y, said),
            "balanced_acc": sk.balanced_accuracy_score(y, said),
            "f1": sk.f1_score(y, said, **how),
            "precision": sk.precision_score(y, said, **how),
            "recall": sk.recall_score(y, said, **how),
            "auc": sk.roc_auc_score(y, proba[:, 1] if binary else proba, multi_class="ovr"),
            "log_loss": sk.log_loss(y, proba),
        }
        assert table.loc[list(expected), key].to_dict() == approx(expected)
    assert table["difference"].tolist() == approx((table["b"] - table["a"]).tolist())
    assert (table.loc["predict_seconds", ["a", "b"]] > 0).all()


def test_the_paired_test_is_mcnemars_exact_one(duel):
    a, b = (said == duel.y for said in duel.predicted)
    only_a, only_b, gap = int((a & ~b).sum()), int((b & ~a).sum()), duel.both.gap
    assert (gap.only_a, gap.only_b) == (only_a, only_b)
    assert gap.p_value == approx(binomtest(only_a, only_a + only_b).pvalue)
    assert gap.low < gap.difference == approx(b.mean() - a.mean())
    assert gap.difference < gap.high


class Reads:
    classes_ = np.array([0, 1])

    def __init__(self, column):
        self.column = column

    def predict(self, X):
        return X[self.column].to_numpy()


def test_the_interval_holds_the_true_gap_95_times_in_100():
    rng, n, repeats = np.random.default_rng(0), 200, 400
    outcome = rng.choice(4, n * repeats, p=[0.2, 0.05, 0.1, 0.65])  # neither, only a, only b, both
    X = pd.DataFrame({"a": outcome % 2, "b": outcome // 2})
    rs = RashomonSet([Reads("a"), Reads("b")], test=(X, np.ones(len(X), int)))
    gaps = [rs.compare(0, 1, subset=np.arange(len(X)) // n == i).gap for i in range(repeats)]
    assert 0.925 < np.mean([gap.low <= 0.05 <= gap.high for gap in gaps]) < 0.98
    said = np.array(["more than noise" in gap.verdict for gap in gaps])
    exact = np.array([gap.p_value < 0.05 and gap.low * gap.high > 0 for gap in gaps])
    # With only two models there is nothing to pick, so the verdict should be near the exact test's.
    assert not (said & ~exact).any() and said.sum() > 0.8 * exact.sum()


def test_roc_curves_and_thresholds_agree_with_scikit_learn(duel):
    for key, label, actual, score in each_curve(duel):
        fpr, tpr, thresholds = sk.roc_curve(actual, score, drop_intermediate=False)
        roc = duel.both.roc(label=label).loc[key]
        assert roc.to_numpy() == approx(np.column_stack([thresholds, fpr, tpr]))
        assert duel.both.auc(label=label)[key] == approx(sk.auc(fpr, tpr))
        for at in (0.37, roc["threshold"].iloc[len(roc) // 2]):
            found, flagged = duel.both.at_threshold(at, label=label).loc[key].iloc[0], score >= at - 1e-12
            assert (
                found[["tn", "fp", "fn", "tp"]].tolist()
                == sk.confusion_matrix(actual, flagged).ravel().tolist()
            )
            assert found["f1"] == approx(sk.f1_score(actual, flagged))
            assert found["acc"] == approx((actual == flagged).mean())


@pytest.mark.parametrize("bins", [1, 3, 10])
def test_lift_bins_hold_every_row_and_never_split_a_tie(duel, bins):
    for key, label, actual, score in each_curve(duel):
        table = duel.both.lift(bins, label=label).loc[key]
        assert len(table) <= bins and table["rows"].sum() == len(score)
        for row in table.itertuples():
            inside = (score >= row.low - 1e-12) & (score <= row.high + 1e-12)
            assert (row.rows, row.predicted, row.actual) == approx(
                (inside.sum(), score[inside].mean(), actual[inside].mean())
            )


def test_lift_of_untied_scores_is_scikit_learns_calibration_curve(binary_set, binary_models):
    from sklearn.calibration import calibration_curve

    models, X, y = binary_models
    expected = calibration_curve(
        y == "mid", models["logit"].predict_proba(X)[:, 1], n_bins=8, strategy="quantile"
    )
    table = binary_set.compare(0, 1).lift(8).loc["a"]
    assert approx(np.array(expected)) == table[["actual", "predicted"]].to_numpy().T


def test_dual_lift_bins_rows_by_the_difference_of_scores(duel):
    a, b = (proba[:, -1] for proba in duel.proba)
    table = duel.both.dual_lift(4)
    assert table["rows"].sum() == len(a) and table["low"].is_monotonic_increasing
    for row in table.itertuples():
        inside = (b - a >= row.low - 1e-9) & (b - a <= row.high + 1e-9)
        actual = (duel.y == duel.classes[-1])[inside].mean()
        assert (row.rows, row.a, row.b, row.actual) == approx(
            (inside.sum(), a[inside].mean(), b[inside].mean(), actual)
        )


def test_no_result_depends_on_the_order_of_the_rows(duel):
    def results(order):
        both = duel.open_set((duel.X.iloc[order], duel.y[order])).compare(duel.a, duel.b, time=order % 7)
        tables = [
            both.metrics.drop("predict_seconds"),
            both.lift(3),
            both.dual_lift(3),
            both.roc(),
            both.rules,
        ]
        return [*tables, both.profit(PAYOFF), both.over_time(periods=3), both.blend()]

    rows = np.arange(len(duel.y))
    for order in (np.argsort(duel.y, kind="stable"), np.random.default_rng(0).permutation(rows)):
        for shuffled, plain in zip(results(order), results(rows), strict=True):
            pd.testing.assert_frame_equal(shuffled, plain, check_exact=True)


def test_the_best_threshold_earns_the_most_of_any(duel):
    for key, label, actual, score in each_curve(duel):
        profits = [earned(actual, score >= at) for at in [np.inf, *np.unique(score)[::-1]]]
        assert duel.both.profit(PAYOFF, label=label).loc[key]["profit"].tolist() == approx(profits)
        best = duel.both.best_threshold(PAYOFF, label=label).loc[key]
        assert best["profit"] == approx(max(profits)) == earned(actual, score >= best["threshold"] - 1e-12)
        assert best["as_predicted"] == approx(earned(actual, duel.predicted["ab".index(key)] == label))


def test_the_payoff_column_is_each_models_total(duel):
    rs, label, some = duel.open_set((duel.X, duel.y)), duel.classes[0], np.arange(len(duel.y)) % 3 > 0
    rs.add_payoff([[0.1, -1.5], [-2, 5]], "gain", label=label, subset=some)
    models = rs.index[:: max(1, len(rs) // 20)]
    expected = [earned(duel.y[some] == label, rs[i].predict(duel.X[some]) == label) for i in models]
    assert rs.column("gain")[models].tolist() == [round(each, 1) for each in expected]


def test_a_blend_predicts_the_class_of_highest_mean_score(duel):
    table, (a, b) = duel.both.blend(), duel.proba
    assert table["acc"].iloc[[0, -1]].tolist() == approx([(said == duel.y).mean() for said in duel.predicted])
    for weight in (0.31, 0.77):
        said = duel.classes[((1 - weight) * a + weight * b).argmax(axis=1)]
        assert duel.both.blend(weight)["acc"].item() == approx((said == duel.y).mean())
