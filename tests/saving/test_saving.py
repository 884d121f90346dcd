"""A saved set or widget comes back as it was, and a bad file is refused with its cause."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from tests.browser.wire import Wire
from tests.kinds import some_models, weighted_case
from tests.quantities import quantity_case
from var_widget import RashomonSet, VARWidget
from var_widget.datasets import make_loans
from var_widget.rashomon import table_of
from var_widget.saving.values import Decoder, Encoder
from var_widget.titles import title


def again(saved, **keywords):
    file = io.BytesIO()
    saved.save(file, rows=keywords.pop("rows", True))
    return type(saved).load(file, **keywords)


def worked_on(case, **keywords):
    rs = case.open(groups="g", **keywords)
    rs.add_data("march", *case.later)
    rs.add_column("mine", [f"text {i % 3}" for i in range(len(rs))])
    rs.add_subset("some", np.arange(len(rs.test.table)) % 2 == 0)
    rs.add_payoff({"tp": 5, "fp": -1})
    rs.add_monotonicity("a")
    rs.add_reference("forest", case.classifiers()[2])
    return rs


def plain_columns(rs):
    """Expected values are left to one test, since each takes a second."""
    return [
        name
        for name in rs.columns
        if not name.startswith("expected_") and not name.endswith(("_change", "_degraded"))
    ]


@pytest.mark.parametrize("kind", ["enumerated", "cart", "mixed", "mixed_cards"])
def test_a_set_comes_back_with_its_columns_models_and_references(kind):
    case = weighted_case(kind)
    rs = worked_on(case, sample=30 if kind == "enumerated" else None).with_threshold(0.4)
    loaded = again(rs)
    assert (loaded.columns, loaded.summary, loaded.threshold) == (rs.columns, rs.summary, 0.4)
    pd.testing.assert_frame_equal(loaded.metrics(plain_columns(rs)), rs.metrics(plain_columns(rs)))
    pd.testing.assert_frame_equal(loaded.references, rs.references)
    pd.testing.assert_frame_equal(loaded.test.table, rs.test.table)
    for index in rs.index[some_models(rs)]:
        assert_array_equal(loaded[index].predict(case.test[0]), rs[index].predict(case.test[0]))
    assert_array_equal(
        loaded.with_threshold(None).column("test_f1_all"), rs.with_threshold(None).column("test_f1_all")
    )


@pytest.mark.parametrize("kind", ["mixed", "fitted_trees", "scorecards"])
def test_a_set_of_a_quantity_comes_back_twice(kind):
    rs = quantity_case(kind).open()
    names = ["test_r2_all", "train_mae", "a_reliance", "n_features", "expected_r2"]
    pd.testing.assert_frame_equal(again(again(rs)).metrics(names), rs.metrics(names))


@pytest.mark.parametrize("case", [weighted_case("classifiers"), quantity_case("regressors")])
def test_a_model_answers_for_other_rows_once_it_is_handed_in(case):
    models = dict(zip("abc", getattr(case, case.kind)(), strict=True))
    rs = RashomonSet(models, train=case.train, test=case.test)
    with pytest.raises(ValueError, match="hand the model in again"):
        again(rs).add_data("march", *case.later)
    with pytest.raises(ValueError, match="'a' does not predict as the one that was saved"):
        again(rs, models={"a": models["c"]})
    pd.testing.assert_frame_equal(
        again(rs, models=models).partial_dependence("a"), rs.partial_dependence("a")
    )


def test_a_model_that_is_handed_in_still_gets_the_columns_that_it_ignores():
    X, y, _ = quantity_case("regressors").train
    model = make_pipeline(make_column_transformer((SimpleImputer(), ["a"])), LinearRegression()).fit(X, y)
    loaded, other = again(RashomonSet([model], test=(X, y)), models=[model]), X.assign(a=X["a"] + 0.1)
    assert loaded[0].predict(other) == pytest.approx(model.predict(other))


@pytest.mark.parametrize("kind", ["enumerated", "mixed"])
def test_without_rows_the_file_holds_none_and_keeps_what_was_computed(kind):
    case = weighted_case(kind)
    train, test = ((X.assign(secret="row-of-a-person"), y, w) for X, y, w in (case.train, case.test))
    rs, file = case.open(train=train, test=test), io.BytesIO()
    computed = rs.metrics(["test_acc_all", "test_auc_all", "n_leaves", "a_used", "a_reliance"])
    rs.save(file, rows=False)
    stored = zipfile.ZipFile(file).read("set.json")
    assert b"row-of-a-person" not in stored and b'"record": ["rows"' not in stored
    loaded = RashomonSet.load(file)
    pd.testing.assert_frame_equal(loaded.metrics(list(computed)), computed)
    titles = [title(table_of(loaded).registry[name]) for name in computed]
    assert titles == ["Test accuracy", "Test AUC", "Number of leaves", "Uses a", "Reliance on a"]
    assert loaded.test is None and "test_recall_all" not in loaded.columns
    assert_array_equal(loaded[5].predict_proba(test[0]), rs[5].predict_proba(test[0]))


def test_without_rows_a_fit_opens_on_its_first_view_and_ranks_by_expected_scores():
    rs = RashomonSet.fit(*make_loans(300), max_tests=3, thresholds=["credit_score <= 650", "income <= 50000"])
    loaded = VARWidget(again(again(rs, rows=False), rows=False), resolution=50)
    assert (loaded.x, loaded.y, loaded.color) == table_of(rs).default_view()
    Wire(loaded).ask("tab", name="models", params={})
    shown = loaded._tab["data"]
    assert shown["sort"] == "column:expected_auc"
    assert shown["rows"][0]["model"] == rs.recommend()


def test_a_widget_comes_back_as_it_was_left():
    w = VARWidget(weighted_case("enumerated").open(), resolution=50, x="n_leaves", pinned=[{"y": "depth"}])
    wire = Wire(w)
    w.selected = list(range(20))
    w.update(filters={"n_leaves": (None, 3)}, threshold=0.3)
    wire.ask("act", tab="models", action="note", args={"model": 7, "text": "Simple, and fair."})
    wire.ask("tab", name="importance", params={"kind": "difference"})
    loaded = again(w)
    for name in ("x", "filters", "pinned", "threshold"):
        assert getattr(loaded, name) == getattr(w, name)
    assert_array_equal(loaded.selected, w.selected)
    assert loaded.shortlist["note"].to_dict() == {7: "Simple, and fair."}
    Wire(loaded).ask("tab", name="importance", params={})
    assert loaded._tab["params"]["kind"] == "difference"
    loaded.filters = {}
    assert loaded.selected.tolist() == list(range(20))


def test_a_table_of_metrics_keeps_its_ids_and_directions():
    table = pd.DataFrame({"id": [7, 3, 11], "name": ["a", None, "c"], "log_loss": [-0.3, -0.5, -0.4]})
    loaded = again(VARWidget(table, resolution=50)).models
    pd.testing.assert_frame_equal(loaded.metrics(), RashomonSet(table).metrics())
    assert loaded.info("log_loss").better == "higher"


def test_every_type_of_column_comes_back():
    table = pd.DataFrame(
        {
            "text": ["a", None, "b"],
            "objects": pd.Series(["a", 1, None], dtype=object),
            "nullable": pd.array([1, None, 3], "Int64"),
            "flags": pd.array([True, None, False], "boolean"),
            "single": np.float32([0.1, np.nan, np.inf]),
            "category": pd.Categorical(["low", "high", None], ["low", "high"], ordered=True),
            "bins": pd.cut([1, 5, 9], 2),
            "date": pd.to_datetime(["2026-01-01", None, "2026-03-01"]),
            "zoned": pd.to_datetime(["2026-01-01", None, "2026-03-01"]).tz_localize("Europe/Paris"),
        }
    ).set_axis(pd.MultiIndex.from_arrays([[3, 1, 2], list("xyz")], names=["n", None]))
    encoder = Encoder({})
    stored = json.loads(json.dumps(encoder.encode(table), allow_nan=False))
    pd.testing.assert_frame_equal(Decoder({}, encoder.arrays.__getitem__).decode(stored), table)


SAVED = Path(__file__).with_name("set_version_1.varset")


def test_a_file_of_format_version_1_opens_whole():
    w = VARWidget.load(SAVED)
    rs, (X, y) = w.models, make_loans(400)
    X_test = rs.test.table
    pd.testing.assert_frame_equal(X_test, X.loc[X_test.index], check_dtype=False, check_column_type=False)
    assert set(rs.column("model_type")) == {"tree", "scorecard"}
    for index in rs.index[[0, -1]]:
        accuracy = rs.metrics("test_acc_all", [index]).iloc[0, 0]
        assert accuracy == pytest.approx((rs[index].predict(X_test) == y[X_test.index]).mean())
    assert list(rs.references.index) == ["constant", "linear", "boosting"]
    assert rs.metrics(["region_odds_gap", "payoff", "march_auc", "expected_auc"]).notna().all().all()
    assert (w.selected.tolist(), w.shortlist["note"].tolist()) == ([0], ["The one."])
    assert len(rs.confirmations) > 0


def rewritten(change):
    file = io.BytesIO()
    with zipfile.ZipFile(SAVED) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return file.getvalue()


def pickled_array():
    file = io.BytesIO()
    np.save(file, np.array([print], object))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"acc,f1\n0.5,0.4\n", "not a set that var-widget saved"),
        (lambda: SAVED.read_bytes()[:-500], "cut off"),
        (lambda: SAVED.read_bytes()[:3000] + bytes(40) + SAVED.read_bytes()[3040:], "damaged"),
        (
            lambda: rewritten(lambda _, data: data.replace(b'"version": 1,', b'"version": 2,', 1)),
            "version 2.*Upgrade",
        ),
        (lambda: rewritten(lambda _, data: data.replace(b'["forest"', b'["os.system"')), "damaged"),
        (
            lambda: rewritten(lambda name, data: pickled_array() if name == "0.npy" else data),
            "damaged.*allow_pickle",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(ValueError, match=message):
        RashomonSet.load(io.BytesIO(content()))


def test_a_file_too_large_for_the_memory_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 1000}))
    with pytest.raises(ValueError, match="too large to open"):
        RashomonSet.load(SAVED)
