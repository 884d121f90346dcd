"""The numbers of the Importance, Missing data, Groups and Disagreement tabs, against brute force."""

import json

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire
from tests.oracle import binarise, random_case
from var_widget import RashomonSet, VARWidget


class Tab:
    def __init__(self, name, source, **keywords):
        self.w = VARWidget(source, mode="dots", resolution=50, **keywords)
        self.name, self.wire = name, Wire(self.w)

    def error(self, **params):
        self.wire.ask("tab", name=self.name, params=params)
        return self.w._tab["error"]

    def data(self, **params):
        assert self.error(**params) is None
        return self.w._tab["data"]

    def act(self, action, **args):
        assert self.wire.ask("act", tab=self.name, action=action, args=args)["error"] is None
        return self.data()


def opened(name, case, **keywords):
    return Tab(name, case.rset, test=(case.X_test, case.y_test), **keywords)


def assert_spread(found, values):
    expected = np.quantile(values, np.linspace(0, 1, 5), method="inverted_cdf")
    assert_allclose([found[each] for each in ("min", "q1", "median", "q3", "max")], expected, atol=1e-12)


def training_loss(case):
    return (case.predictions(case.X_train) != case.y_train.to_numpy()).mean(axis=1)


@pytest.mark.parametrize(("seed", "data", "kind"), [(0, "train", "ratio"), (3, "test", "difference")])
def test_intervals_and_distributions_are_those_of_the_literal_switch(seed, data, kind):
    case = random_case(seed)
    tab, chosen = opened("importance", case), np.arange(0, len(case.trees), 3)
    tab.w.selected = chosen
    X, y = (case.X_train, case.y_train) if data == "train" else (case.X_test, case.y_test)
    loss, found = (
        (case.predictions(X) != y.to_numpy()).mean(axis=1),
        tab.data(data=data, kind=kind, sets=[["b", "a"]]),
    )
    assert sorted(row["features"] for row in found["features"]) == [["a"], ["a", "b"], ["b"], ["c"]]
    for row in found["features"]:
        switched = case.switched(X, y, row["features"])
        values = switched / loss if kind == "ratio" else switched - loss
        edges = np.linspace(values.min(), values.max(), 41)[1:]
        leans = values > found["neutral"] + 1e-12
        assert (row["leaning"], row["selectionLeans"]) == (leans.sum(), leans[chosen].all())
        for part, among in ((row["all"], values), (row["selection"], values[chosen])):
            ends = [among.min(), among.max()]
            assert_allclose([part["lower"], part["upper"]], ends, atol=1e-12)
            assert_allclose(values[[int(part["lowerModel"]), int(part["upperModel"])]], ends, atol=1e-12)
            below, most = np.cumsum(part["counts"]), (among[:, None] <= edges + 1e-9).sum(axis=0)
            assert ((among[:, None] < edges - 1e-9).sum(axis=0) <= below).all()
            assert (below <= most).all()
            assert below[-1] == len(among)
        tab.act("plot", color=row["features"])
        assert_allclose(tab.w.models.column(tab.w.color), values, atol=1e-12)


def test_a_sample_has_the_intervals_of_the_source_until_it_is_narrowed():
    case = random_case(0)
    tab, whole = opened("importance", case, sample=3), opened("importance", case).data()
    found = tab.data()
    assert (found["whole"], found["covers"]) == (True, len(case.trees))
    for ours, theirs in zip(found["features"], whole["features"], strict=True):
        assert (ours["all"]["lower"], ours["all"]["upper"]) == (
            theirs["all"]["lower"],
            theirs["all"]["upper"],
        )
        assert sum(ours["all"]["counts"]) == 3
    end = found["features"][0]["all"]["upperModel"]
    card = tab.data(model=end)["card"]
    assert (card["held"], int(end) in tab.w.models.index) == (False, False)
    assert card["accuracy"][0]["value"] == pytest.approx(1 - training_loss(case)[int(end)])
    assert tab.act("narrow", errors=80)["whole"] is False


def test_the_bound_narrows_the_set_and_moves_with_its_reference_and_the_figure():
    case = random_case(0)
    tab, errors = opened("importance", case), np.rint(training_loss(case) * 80)
    tab.act("figure", features=["a"])
    assert (tab.w.x, tab.w.y) == ("a_reliance", "train_loss")
    least = int(errors.min())
    assert tab.act("narrow", errors=least + 1)["about"]["count"] == (errors <= least + 1).sum()
    values = (case.switched(case.X_train, case.y_train, ["a"]) * 80 / errors)[errors <= least + 1]
    expected = [[least / 80, (least + 1) / 80], [values.min(), values.max()]]
    assert_allclose([[guide["low"], guide["high"]] for guide in tab.w.guides], expected)
    other = int(np.flatnonzero(errors == least + 2)[0])
    assert tab.act("refer", index=str(other))["about"]["count"] == (errors <= least + 3).sum()
    empty = tab.act("narrow", errors=0)
    assert (empty["about"]["count"], empty["features"], tab.w.guides) == (0, [], [])
    tab.act("narrow", errors=None)
    assert tab.w.filters == {}
    assert "feature 'z'" in tab.error(sets=[["a", "z"]])


def test_the_figure_follows_a_loss_filter_that_is_set_elsewhere():
    case = random_case(0)
    tab, errors = opened("importance", case), np.rint(training_loss(case) * 80)
    tab.act("figure", features=["a"])
    tab.data(kind="difference")  # the figure stays one of ratios
    tab.wire.ask("tab", name="models", params={})
    ratios = case.switched(case.X_train, case.y_train, ["a"]) * 80 / errors
    for most in (errors.min() + 1, None):
        tab.w.filters = {} if most is None else {"train_loss": (None, most / 80)}
        within = errors <= (most or np.inf)
        expected = [[each[within].min(), each[within].max()] for each in (errors / 80, ratios)]
        assert_allclose([[guide["low"], guide["high"]] for guide in tab.w.guides], expected)
    tab.w.update(x="n_leaves", guides=[], filters={"train_loss": (None, errors.min() / 80)})
    assert tab.w.guides == []


def test_models_with_no_loss_are_counted_as_having_no_ratio():
    case = random_case(0, 0)
    assert opened("importance", case).data()["flawless"] == (training_loss(case) == 0).sum() > 0


@pytest.mark.parametrize(("seed", "at_least"), [(0, False), (3, True)])
def test_patterns_and_their_relatives_have_the_selections_scores(seed, at_least):
    case = random_case(seed)
    tab, chosen, lacks = opened("missing", case), np.arange(1, len(case.trees), 2), case.X_test.isna()
    tab.w.selected = chosen
    right, covered = case.predictions(case.X_test) == case.y_test.to_numpy(), case.covered(case.X_test)
    every, related = (
        tab.data(at_least=at_least, focus=focus, find_best=True)["patterns"] for focus in ([], ["b", "a"])
    )
    assert len(every) == len(lacks.drop_duplicates())
    assert [each["features"] for each in related[:3]] in (
        [["a"], ["b"], ["a", "b"]],
        [["b"], ["a"], ["a", "b"]],
    )
    for pattern in every + related:
        more = lacks[pattern["features"]].all(axis=1)
        exact = more & (lacks.sum(axis=1) == len(pattern["features"]))
        assert (pattern["exactly"], pattern["atLeast"]) == (exact.sum(), more.sum())
        rows = more if at_least else exact
        assert (pattern["scores"] is None) == (not rows.any())
        if rows.any():
            accuracy = right[chosen][:, rows].mean(axis=1)
            assert_spread(pattern["scores"]["performance"]["spread"], accuracy)
            assert_spread(pattern["scores"]["coverage"]["spread"], covered[chosen][:, rows].mean(axis=1))
            best = None
            if rows.sum() >= 20:
                best = str(tab.w.models.recommend(pattern["scores"]["performance"]["column"], models=chosen))
            assert pattern["scores"]["best"]["index"] == best


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_spreads_of_rates_and_gaps_are_fairlearns():
    case, group, chosen = random_case(0), np.array(["f", "m", "x"])[np.arange(50) % 3], np.arange(2, 20, 4)
    tab = opened("groups", case, groups={"sex": group}, min_group_size=1)
    tab.w.selected = chosen
    found, predictions = tab.data()["comparing"], case.predictions(case.X_test)[chosen]
    for each in found["groups"]:
        says, truth = predictions[:, group == each["label"]], case.y_test.to_numpy()[group == each["label"]]
        expected = {
            "acc": says == truth,
            "positive_rate": says,
            "recall": says[:, truth == 1],
            "fpr": says[:, truth == 0],
        }
        for rate, hits in expected.items():
            assert_spread(each["rates"][rate]["spread"], hits.mean(axis=1))
    measures = (
        fair.demographic_parity_difference,
        fair.equalized_odds_difference,
        fair.true_positive_rate_difference,
        fair.false_positive_rate_difference,
        fair.demographic_parity_ratio,
        fair.accuracy_score_group_min,
    )
    for gap, measure in zip(found["gaps"], measures, strict=True):
        values = np.array([measure(case.y_test, each, sensitive_features=group) for each in predictions])
        assert_spread(gap["spread"], values)
    for gap in found["gaps"]:
        tab.data(model=None)
        shown = tab.act("show_best", column=gap["column"])["card"]["index"]
        assert int(shown) == tab.w.models.recommend(gap["column"], models=chosen)


def test_groups_of_three_classes_follow_a_grouping_that_is_given_again():
    case = random_case(3)
    tab, right = opened("groups", case), case.predictions(case.X_test) == case.y_test.to_numpy()
    assert (tab.data()["grouping"], tab.data()["offered"]) == (None, ["a", "b", "c"])
    for size in (10, 30):
        tab.w.models.add_groups("late", np.arange(50) >= size)
        assert_spread(
            tab.data()["comparing"]["groups"][0]["rates"]["acc"]["spread"], right[:, :size].mean(axis=1)
        )
    tab.w.models.add_subset("few", np.arange(50) < 5)
    assert [each["rows"] for each in tab.data(grouping="")["comparing"]["groups"]] == [5]


@pytest.mark.parametrize("seed", [2, 3])
def test_contested_rows_and_one_rows_predictions_equal_a_count_over_the_trees(seed):
    case = random_case(seed)
    tab, chosen = opened("disagreement", case), np.arange(0, len(case.trees), 2)
    tab.w.selected = chosen
    every, rs = case.predictions(case.X_test), tab.w.models
    counts, found = (every[chosen, :, None] == case.classes).sum(axis=0), tab.data()["found"]
    differs = every[chosen] != every[rs.column("objective").argmin()]
    assert found["summary"]["ambiguity"] == differs.any(axis=0).mean()
    assert found["summary"]["discrepancy"] == differs.mean(axis=1).max()
    assert found["summary"]["contested"] == (counts.max(axis=1) < len(chosen)).sum()
    assert max(found["rows"][0]["votes"]) == counts.max(axis=1).min()
    assert all(each["votes"] == counts[each["row"]].tolist() for each in found["rows"])
    row = found["rows"][0]["row"]
    scores = tab.data(row=row)["found"]["case"]["scores"]
    theirs = [rs[i].predict_proba(case.X_test[row : row + 1])[0, scores["label"]] for i in chosen[:40]]
    assert scores["min"] <= min(theirs) <= max(theirs) <= scores["max"]
    assert sum(scores["counts"]) == len(chosen)
    tab.act("color")
    assert rs.column(tab.w.color).tolist() == every[:, row].astype(str).tolist()
    tab.act("select_class", label=1)
    assert_array_equal(tab.w.selected, chosen[every[chosen, row] == case.classes[1]])


def test_a_profile_started_from_binary_columns_is_predicted_as_its_row():
    case = random_case(0)
    tab = Tab("disagreement", case.rset, test=(binarise(case.X_train), case.y_train))
    every = case.predictions(case.X_train)
    for row in range(6):
        tab.data(row=row, profile=None)
        assert tab.act("edit")["found"]["case"]["votes"][1] == every[:, row].sum()
    typed = case.predictions(pd.DataFrame({"a": [2.0], "b": [np.nan], "c": [4.0]}))
    assert tab.data(profile={"a": "2", "b": "", "c": " 4"})["found"]["case"]["votes"][1] == typed.sum()
    assert "a must be a number" in tab.error(profile={"a": "two"})
    assert "no row 80" in tab.error(profile=None, row=80)


def test_values_of_rows_are_sent_only_while_the_user_shows_them():
    case = random_case(0)
    X = (case.X_test + 0.012345).set_axis([f"name{i}" for i in range(50)])
    tab = Tab("disagreement", case.rset, test=(X, case.y_test.to_numpy()))
    for shown in (False, True, False):
        sent = json.dumps(tab.data(values=shown, row=3))
        assert (".012345" in sent, "name3" in sent) == (shown, False)


def test_the_switch_keeps_one_model_for_each_way_of_predicting():
    case = random_case(0)
    every = np.hstack([case.predictions(case.X_train), case.predictions(case.X_test)])
    tab = opened("disagreement", case)
    assert tab.act("simplest", on=True)["about"]["count"] == len(np.unique(every, axis=0)) < len(every)
    assert tab.act("simplest", on=False)["about"]["count"] == len(every)


def test_other_classifiers_get_every_tab_and_estimates_only_on_demand():
    case = random_case(0)
    train, test = (case.X_train, case.y_train), (case.X_test, case.y_test)
    models = [LogisticRegression(C=0.01), LogisticRegression(), DecisionTreeClassifier(max_depth=2)]
    rs = RashomonSet([each.fit(*train) for each in models], train=train, test=test, groups="b")
    importance = Tab("importance", rs)
    assert importance.data()["waiting"]
    first = importance.data(estimated=["train"], model="1")["features"][0]
    assert first["all"]["upper"] == rs.reliance(first["features"]).max()
    fates = Tab("missing", rs).data(without=["a"])["whatIf"]["fates"]
    assert fates[2]["models"] >= 2  # a linear model with no imputer refuses a blank
    right = models[2].predict(case.X_test) == case.y_test
    group = Tab("groups", rs, selected=[2]).data()["comparing"]["groups"][0]
    assert group["rates"]["acc"]["own"]["value"] == right[case.X_test["b"] == 0].mean()
    tab, row = Tab("disagreement", rs), pd.DataFrame({"a": [3.0], "b": [2.0], "c": [1.0]})
    found = tab.data(profile={"a": "3", "b": "2", "c": "1"}, values=True)["found"]["case"]
    assert found["votes"][1] == sum(each.predict(row)[0] for each in models)
    assert found["scores"]["max"] == pytest.approx(max(each.predict_proba(row)[0, 1] for each in models))
    assert sum(tab.data(profile={"a": "3"})["found"]["case"]["votes"]) == 1  # the others refuse gaps


@pytest.mark.parametrize("name", ["importance", "missing", "groups", "disagreement"])
def test_a_filter_that_hides_every_model_is_an_empty_state(name):
    found = opened(name, random_case(0), groups="a", filters={"n_leaves": (99, None)}).data()
    assert found.get("about", {"count": found.get("shown")})["count"] == 0


@pytest.mark.parametrize("source", ["fitted trees", "pipelines"])
def test_a_profile_takes_text_categories_and_booleans(source):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"job": rng.choice(["cook", "nurse"], 200), "town": pd.Categorical(rng.choice(["n", "s"], 200))}
    )
    X["owner"] = rng.random(200) < 0.5
    y = (X.job == "cook").astype(int) + (X.town == "n") + X.owner + rng.normal(0, 0.5, 200) > 1.5
    if source == "pipelines":
        steps = (
            (make_column_transformer((OneHotEncoder(), list(X))), LogisticRegression(C=c)) for c in (0.01, 1)
        )
        rs = RashomonSet([make_pipeline(*each).fit(X, y) for each in steps], train=(X, y))
    else:
        rs = RashomonSet.fit(
            X, y, test_size=None, depth_budget=4, regularization=0.02, rashomon_bound_adder=0.1
        )
    tab = Tab("disagreement", rs)
    for row in X.drop_duplicates().index.tolist():
        tab.data(row=row, profile=None)
        found = tab.act("edit")["found"]
        assert found["case"]["votes"][1] == round(rs.votes().iloc[row, 1] * len(rs))
    assert {"name": "job", "options": ["cook", "nurse"], "complete": True} in found["fields"]
    assert "town must be one of" in tab.error(profile={"job": "cook", "town": "w", "owner": "True"})
