"""Weighted scores, scores from probabilities, thresholds and added data, model by model."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from tests.kinds import KINDS, TWO_CLASS_KINDS, some_models, weighted_case
from var_widget import RashomonSet

CASES = [(kind, n_classes) for kind in KINDS for n_classes in ([2] if kind in TWO_CLASS_KINDS else [2, 3])]


def expected_scores(model, X, y, w, positive):
    predicted, proba, labels = model.predict(X), model.predict_proba(X), model.classes_
    # scikit-learn checks numbers much faster than text.
    code = {label: number for number, label in enumerate(labels)}.get
    y, predicted, positive = np.array([*map(code, y)]), np.array([*map(code, predicted)]), code(positive)
    labels = np.arange(len(labels))
    own = {"sample_weight": w, "zero_division": 0}
    own |= {"pos_label": positive, "average": "binary"} if len(labels) == 2 else {"average": "macro"}
    truth = np.asarray(y)[:, None] == labels
    ranked = (y == positive, proba[:, list(labels).index(positive)]) if len(labels) == 2 else (truth, proba)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, predicted, **own)
    return {
        "acc": metrics.accuracy_score(y, predicted, sample_weight=w),
        "loss": metrics.zero_one_loss(y, predicted, sample_weight=w),
        "balanced_acc": metrics.balanced_accuracy_score(y, predicted, sample_weight=w),
        "f1": f1,
        "precision": precision,
        "recall": recall,
        "auc": metrics.roc_auc_score(*ranked, sample_weight=w),
        "average_precision": metrics.average_precision_score(*ranked, sample_weight=w),
        "brier": metrics.brier_score_loss(y, proba, sample_weight=w, labels=labels),
        "log_loss": metrics.log_loss(y, proba, sample_weight=w, labels=labels),
    }


def assert_scores(rs, pattern, split):
    for index in some_models(rs):
        expected = expected_scores(rs[index], *split, rs.positive_label)
        found = {name: rs.column(pattern.format(name))[index] for name in expected}
        assert found == pytest.approx(expected, abs=1e-10), index


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize(("kind", "n_classes"), CASES)
def test_every_score_equals_scikit_learns(kind, n_classes, weighted):
    case = weighted_case(kind, n_classes, weighted)
    rs = case.open()
    rs.add_data("march", *case.later)
    assert_scores(rs, "train_{}", case.train)
    assert_scores(rs, "test_{}_all", case.test)
    assert_scores(rs, "march_{}", case.later)


@pytest.mark.parametrize("kind", KINDS)
def test_a_few_models_get_the_scores_that_they_have_among_all(kind):
    rs, names = weighted_case(kind).open(), ["test_auc_all", "test_brier_all", "test_f1_all", "a_reliance"]
    few = rs.metrics(names, models=[len(rs) - 1])
    assert_allclose(few.iloc[0], rs.metrics(names).iloc[-1], rtol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_scores_on_a_subset_are_those_of_its_rows(kind):
    case = weighted_case(kind)
    rs, mask = case.open(), np.arange(len(case.test[1])) % 3 > 0
    rs.add_subset("most", mask)
    assert_scores(rs, "test_{}[most]", [part[mask] for part in case.test])


@pytest.mark.parametrize("threshold", [0, 0.25, 0.5, 0.8, 1])
@pytest.mark.parametrize("kind", KINDS)
def test_at_a_threshold_every_model_and_score_follows_its_probabilities(kind, threshold):
    case = weighted_case(kind)
    own = case.open()
    rs, (X, y, w) = own.with_threshold(threshold), case.test
    column = list(own[0].classes_).index(own.positive_label)
    for index in some_models(rs):
        flagged = own[index].predict_proba(X)[:, column] >= threshold
        assert_array_equal(rs[index].predict(X) == rs.positive_label, flagged)
        assert_array_equal(rs.votes(models=[index])[rs.positive_label], flagged)
        right = np.average(flagged == (y == rs.positive_label), weights=w)
        assert rs.column("test_acc_all")[index] == pytest.approx(right)
    assert_array_equal(rs.column("test_auc_all"), own.column("test_auc_all"))
    assert_array_equal(rs.with_threshold(None).column("test_acc_all"), own.column("test_acc_all"))
    assert (own.threshold, rs.threshold) == (None, threshold)


@pytest.mark.parametrize("threshold", [None, 0.3])
@pytest.mark.parametrize("kind", KINDS)
def test_weighted_reliance_lets_each_row_pick_another_by_its_weight(kind, threshold):
    case = weighted_case(kind)
    rs, (X, y, w) = case.open().with_threshold(threshold), case.test
    receiver, donor = np.nonzero(~np.eye(len(X), dtype=bool))
    pairs = X.iloc[receiver].reset_index(drop=True).assign(a=X["a"].to_numpy()[donor])
    share = w[receiver] / w.sum() * w[donor] / (w.sum() - w[receiver])
    rise, ratio = (rs.reliance("a", data="test", kind=each) for each in ("difference", "ratio"))
    for index in some_models(rs):
        # With so few rows, even the estimate for other classifiers takes in every pair.
        switched = share @ (rs[index].predict(pairs) != y.to_numpy()[receiver])
        loss = np.average(rs[index].predict(X) != y, weights=w)
        assert (rise[index], ratio[index]) == pytest.approx((switched - loss, switched / loss), abs=1e-10)
    assert (ratio[rs.column("a_used") == 0] == 1).all()
    ends = rs.mcr(data="test").loc["a"]
    assert (ends["lower"], ends["upper"]) == pytest.approx((ratio.min(), ratio.max()))


@pytest.mark.parametrize("kind", KINDS)
def test_weighted_gaps_equal_fairlearns_on_each_dataset(kind):
    case = weighted_case(kind)
    rs = case.open(groups="g", min_group_size=1)
    rs.add_data("march", *case.later)
    for prefix, (X, y, w) in (("", case.test), ("march_", case.later), ("train_", case.train)):
        for index in some_models(rs)[[0, -1]]:
            given = y == rs.positive_label, rs[index].predict(X) == rs.positive_label
            for gap, theirs in (
                ("parity", fair.demographic_parity_difference),
                ("odds", fair.equalized_odds_difference),
            ):
                expected = theirs(*given, sensitive_features=X["g"], sample_weight=w)
                assert rs.column(f"{prefix}g_{gap}_gap")[index] == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_whole_weights_give_what_repeating_the_rows_gives(kind):
    case = weighted_case(kind)
    (X, y, _), payoff = case.test, {"tp": 5, "fp": -1.5}
    times = np.random.default_rng(0).integers(1, 4, len(y))
    again = np.repeat(np.arange(len(y)), times)
    weighted, repeated = case.open(test=(X, y, times)), case.open(test=(X.iloc[again], y.iloc[again]))
    for rs in (weighted, repeated):
        rs.add_payoff(payoff)
    # A repeated row is more evidence than a heavy one, so the expected values differ.
    names = [name for name in weighted.columns if name in repeated.columns and "expected_" not in name]
    assert {"payoff", "test_coverage", "disagreement", "test_acc_complete"} <= set(names)
    pd.testing.assert_frame_equal(weighted.metrics(names), repeated.metrics(names))
    pd.testing.assert_series_equal(weighted.multiplicity(), repeated.multiplicity())
    tables = [
        rs.missing_patterns().drop(columns=["rows", "best_model"]).sort_index() for rs in (weighted, repeated)
    ]
    pd.testing.assert_frame_equal(*tables)


def test_a_model_that_refuses_rows_is_never_flattered_by_it():
    case = weighted_case("classifiers", weighted=False)
    (X, y, _), complete = case.test, case.train[0].notna().all(axis=1)
    strict = LogisticRegression().fit(case.train[0][complete], case.train[1][complete])
    whole = X.notna().all(axis=1)
    gaps, clean = RashomonSet([strict], test=(X, y)), RashomonSet([strict], test=(X[whole], y[whole]))
    for rs in (gaps, clean):
        rs.add_payoff({"tp": 5, "fp": -1})
    for name in ("test_fpr_all", "test_brier_all", "test_log_loss_all"):
        assert gaps.column(name) > clean.column(name)
    for name in ("payoff", "test_precision_all", "test_f1_all", "test_auc_all"):
        assert gaps.column(name) < clean.column(name)
    negatives = y != gaps.positive_label
    errors = (strict.predict(X[whole & negatives]) == gaps.positive_label).sum() + (~whole & negatives).sum()
    assert gaps.column("test_fpr_all")[0] == errors / negatives.sum()


def test_a_model_with_no_probabilities_has_no_auc_and_takes_no_threshold():
    case = weighted_case("classifiers")
    models = [
        make_pipeline(SimpleImputer(), each).fit(*case.train[:2])
        for each in (LinearSVC(), LogisticRegression())
    ]
    rs = RashomonSet(models, test=case.test)
    assert np.isnan(rs.column("test_auc_all")).tolist() == [True, False]
    with pytest.raises(ValueError, match=r"model 0 \(LinearSVC\) has no predict_proba"):
        rs.with_threshold(0.3)


def test_added_data_is_replaced_whole_and_a_failure_changes_nothing():
    case = weighted_case("enumerated")
    rs = case.open()
    rs.add_data("march", *case.later)
    rs.add_payoff({"tp": 1}, data="march")
    before = rs.metrics()
    with pytest.raises(ValueError, match="The march data has no column 'a'"):
        rs.add_data("march", case.test[0].drop(columns="a"), case.test[1])
    with pytest.raises(ValueError, match="finite numbers of at least 0"):
        rs.add_data("march", *case.test[:2], -case.test[2])
    pd.testing.assert_frame_equal(rs.metrics(), before)
    rs.add_data("march", *case.test)
    assert_array_equal(rs.column("march_auc"), rs.column("test_auc_all"))
    assert "payoff" not in rs.columns


def test_the_test_rows_cannot_be_assigned():
    case = weighted_case("enumerated")
    with pytest.raises(AttributeError, match="add_data"):
        case.open().test = case.later
    with pytest.raises(ValueError, match="kept for the rows"):
        case.open().add_data("test", *case.later)


def test_reading_a_column_defines_none():
    rs = weighted_case("enumerated").open(groups="g")
    before = rs.columns
    for name in ("test_auc[g=1]", "test_acc[without=a]", "a_reliance[test]", "train_g_odds_gap", "g_used"):
        assert len(rs.column(name)) == len(rs)
    assert rs.columns == before


@pytest.mark.parametrize("threshold", [-0.1, 2, "0.5", True, np.nan])
def test_a_threshold_is_a_number_from_0_to_1(threshold):
    with pytest.raises(ValueError, match="from 0 to 1"):
        weighted_case("enumerated").open().with_threshold(threshold)
