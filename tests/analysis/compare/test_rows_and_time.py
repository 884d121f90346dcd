import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk

from tests.oracle import random_case
from var_widget import RashomonSet


def test_training_rows_a_named_subset_and_a_mask_choose_their_rows(binary_set, binary_models):
    models, X, y = binary_models
    binary_set.add_subset("high", X["u"] > 0)
    for keywords, rows in [
        ({"data": "train"}, X.index[:150]),
        ({"subset": "high"}, X.index[X["u"] > 0]),
        ({"data": "train", "subset": np.arange(150) < 40}, X.index[:40]),
    ]:
        found = binary_set.compare(0, 1, **keywords).metrics.loc["acc", "a"]
        assert found == approx(models["logit"].score(X.loc[rows], y[rows]))


def test_rows_of_one_class_have_no_auc_but_all_the_rest(binary_set, binary_models):
    models, X, y = binary_models
    both = binary_set.compare(0, 1, subset=y == "low")
    assert both.metrics.loc["auc", ["a", "b"]].isna().all() and both.roc()["tpr"].isna().all()
    expected = sk.log_loss(y[y == "low"], models["logit"].predict_proba(X[y == "low"]), labels=["low", "mid"])
    assert both.metrics.loc["log_loss", "a"] == approx(expected)
    assert both.best_threshold({"tp": 1, "fp": -1})["threshold"].tolist() == [np.inf, np.inf]


def test_a_model_without_probabilities_is_ranked_by_its_decision_function(binary_set, binary_models):
    models, X, y = binary_models
    both, ridge = binary_set.compare(2, 0), models["ridge"]
    assert both.metrics.loc["auc", "a"] == approx(sk.roc_auc_score(y, ridge.decision_function(X)))
    assert np.isnan(both.metrics.loc["log_loss", "a"])
    assert both.at_threshold(0.5).loc["a", "acc"].item() == approx(ridge.score(X, y))
    assert both.lift(1).loc["a", "predicted"].item() == approx((ridge.predict(X) == "mid").mean())
    assert "ridge has no probabilities" in repr(both)


def test_rows_that_a_model_refuses_count_as_wrong_and_have_no_score(binary_models):
    models, X, y = binary_models
    whole = np.arange(len(X)) % 5 > 0
    rs = RashomonSet(models, test=(X.assign(u=X["u"].where(whole)), y))
    both = rs.compare(0, 1, time=np.arange(len(X)))
    assert both.metrics.loc["acc", ["a", "b"]].tolist() == approx(rs.column("test_acc_all")[:2])
    for key, name in zip("ab", ["logit", "tree"], strict=True):
        assert both.auc()[key] == approx(
            sk.roc_auc_score(y[whole], models[name].predict_proba(X[whole])[:, 1])
        )
    assert both.disagreeing_rows()["a_says"].isna().sum() == 80
    assert both.over_time()["rows"].sum() == 320 and "refuses 80" in both.notes[0]
    with pytest.raises(ValueError, match="refuses a missing value"):
        rs.compare(0, 1, subset=~whole)


def test_models_that_the_set_does_not_hold_can_be_compared():
    case = random_case(0)
    test, last = (case.X_test, case.y_test), len(case.trees) - 1
    found = RashomonSet(case.rset, test=test, best=1).compare(last, 1).metrics.loc["acc", ["a", "b"]]
    assert found.tolist() == approx(
        (case.predictions(case.X_test)[[last, 1]] == case.y_test.to_numpy()).mean(axis=1)
    )


DAYS = pd.Series(pd.Timestamp("2013-11-20") + pd.to_timedelta(np.arange(400) * 7 % 300, "D"))


@pytest.mark.parametrize(
    "time",
    [
        DAYS,
        DAYS.dt.strftime("%Y-%m"),
        DAYS.dt.date,
        DAYS.dt.to_period("M"),
        DAYS.dt.tz_localize("Asia/Tokyo"),
    ],
)
def test_dates_in_any_form_give_monthly_means(binary_models, time):
    models, X, y = binary_models
    rs = RashomonSet(models, test=(X.assign(when=time.array), y), positive="mid")
    table = pd.DataFrame({"a": models["logit"].predict_proba(X)[:, 1], "actual": (y == "mid").to_numpy()})
    expected = table.groupby(DAYS.dt.to_period("M").rename("time")).mean()
    for both in (rs.compare(0, 1, time="when"), rs.compare(0, 1, time=time)):
        pd.testing.assert_frame_equal(both.over_time()[["a", "actual"]], expected)


@pytest.mark.parametrize("time", [DAYS, DAYS.dt.day, pd.cut(DAYS.dt.day, 3, labels=["early", "mid", "late"])])
def test_rows_with_no_time_come_last(binary_set, time):
    table = binary_set.compare(0, 1).over_time(time.mask(np.arange(400) < 9))
    assert table.index.isna().tolist() == [False] * (len(table) - 1) + [True]
    assert (table["rows"].iloc[-1], table["rows"].sum()) == (9, 400)


def test_times_for_a_subset_may_be_given_for_the_split_or_for_the_subset(binary_set):
    some, time = np.arange(400) % 4 == 0, np.arange(400) // 100
    both = binary_set.compare(0, 1, subset=some)
    assert both.over_time(time)["rows"].tolist() == both.over_time(time[some])["rows"].tolist() == [25] * 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rs: rs.compare(0, 9), "Model 9 is not in the set"),
        (lambda rs: rs.compare(0, 1, data="valid"), "'train' or 'test'"),
        (lambda rs: rs.compare(0, 1, subset="old"), "no subset 'old'"),
        (lambda rs: rs.compare(0, 1, subset=np.zeros(400, bool)), "no rows"),
        (lambda rs: rs.compare(0, 1, label="high"), "labels are 'low', 'mid'"),
        (lambda rs: rs.compare(0, 1, time="uu"), "Did you mean 'u'"),
        (lambda rs: rs.compare(0, 1, time=[1, 2]), "2 values"),
        (lambda rs: rs.compare(0, 1, time=["01/02/2013"] * 400), "pd.to_datetime"),
        (lambda rs: rs.compare(0, 1).over_time(), "needs a time"),
        (lambda rs: rs.compare(0, 1).lift(0), "from 1 to 100"),
        (lambda rs: rs.compare(0, 1).blend([2]), "from 0"),
        (lambda rs: rs.compare(0, 1).at_threshold("half"), "must be a number"),
        (lambda rs: rs.compare(0, 1).disagreeing_rows(99), "no rule 99"),
        (lambda rs: rs.compare(0, 1).profit({"tpp": 1}), "Did you mean 'tp'"),
        (lambda rs: rs.add_payoff({"tp": np.nan}), "must be a number"),
        (lambda rs: rs.add_payoff([1, 2, 3]), "A payoff is"),
        (lambda rs: rs.add_payoff({"tp": 1}, "test_acc_all"), "another name"),
    ],
)
def test_bad_input_names_its_cause(binary_set, call, message):
    with pytest.raises(ValueError, match=message):
        call(binary_set)


def test_a_set_with_a_payoff_column_pickles(binary_set, binary_models):
    models, X, y = binary_models
    binary_set.add_payoff({"tp": 2})
    expected = [2 * ((model.predict(X) == "mid") & (y == "mid")).sum() for model in models.values()]
    assert pickle.loads(pickle.dumps(binary_set)).column("payoff").tolist() == expected


def test_names_stay_text_in_the_html_form(binary_models):
    models, X, y = binary_models
    html = (
        RashomonSet({"<b>x</b>": models["logit"], "y": models["tree"]}, test=(X, y))
        .compare(0, 1)
        ._repr_html_()
    )
    assert "&lt;b&gt;x" in html and "<b>" not in html
