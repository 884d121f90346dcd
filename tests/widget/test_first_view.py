import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire
from tests.kinds import weighted_case
from var_widget import RashomonSet, VARWidget
from var_widget.app.widget import AppWidget
from var_widget.datasets import make_loans
from var_widget.widget import advice
from var_widget.widget.reference_marks import taking_in


def stumps(signal, share=0.5, n_rows=3000):
    """A widget of stumps with references, for a label that this function of the columns decides."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 6)), columns=list("uvwxyz"))
    score = signal(X) + rng.normal(size=n_rows)
    y = pd.Series(score > np.quantile(score, 1 - share), name="late")
    train, test = (X[::2], y[::2]), (X[1::2], y[1::2])
    trees = [
        DecisionTreeClassifier(max_depth=1, max_features=2, min_samples_leaf=300, random_state=seed)
        for seed in range(30)
    ]
    w = VARWidget([tree.fit(*train) for tree in trees], train=train, test=test)
    assert w._source["lacksReferences"] and Wire(w).ask("references")["error"] is None
    return w


def models_tab(w):
    Wire(w).ask("tab", name="models", params={})
    return w._tab["data"]


def test_the_headline_names_the_target_and_the_best_models_expected_distance_from_boosting():
    w = stumps(lambda X: X.sum(axis=1))
    assert (w._source["headline"]["target"], w._source["headline"]["rows"]) == (
        "late = True",
        "50% of 3,000 rows",
    )
    behind = w.models.references.loc["boosting", "test_auc_all"] - w.models.column("expected_auc").max()
    assert w._advice["standing"]["verdict"] == f"is {behind:.3f} of AUC behind boosting"
    assert w._advice["standing"]["remark"] is None
    assert "far behind boosting" in w._advice["caution"] and not w._source["lacksReferences"]


def test_a_lead_within_noise_is_not_claimed():
    w = stumps(lambda X: 2.0 * (X["u"] > 0), n_rows=1400)  # one split is all there is to find
    ours, theirs = w.models.column("expected_auc").max(), w.models.references.loc["boosting", "test_auc_all"]
    assert ours - theirs > 0.001
    assert w._advice["standing"] == {
        "who": "The best",
        "verdict": "cannot be told from boosting",
        "remark": f"expected AUC {ours:.3f} against {theirs:.3f}",
    }
    w.filters = {"u_used": (None, 0)}
    behind = theirs - w.models.metrics().query("u_used == 0")["expected_auc"].max()
    assert w._advice["standing"]["who"] == "The best shown"
    assert w._advice["standing"]["verdict"] == f"is {behind:.3f} of AUC behind boosting"


def test_a_shortfall_within_noise_is_given_with_its_doubt():
    w = stumps(lambda X: 2.0 * (X["u"] > 0) + 0.3 * X["v"], n_rows=1400)  # a stump misses what v adds
    behind = w.models.references.loc["boosting", "test_auc_all"] - w.models.column("expected_auc").max()
    assert behind > 0.01
    assert w._advice["standing"] == {
        "who": "The best",
        "verdict": f"is {behind:.3f} of AUC behind boosting",
        "remark": "which could be noise",
    }


def test_the_users_own_reference_takes_the_place_of_boosting():
    rs = stumps(lambda X: 2.0 * X["u"]).models
    X = rs.train.table
    rs.add_reference("in use", DecisionTreeClassifier(max_depth=1).fit(X, X["z"] > 0))
    w = VARWidget(rs)
    assert w._advice["standing"]["verdict"].endswith("of AUC ahead of in use")
    assert models_tab(w)["details"]["outlook"]["benchmark"] == "in use"


def test_a_default_fit_lists_kinds_in_viridis_and_folds_away_its_routine_notes():
    rs = RashomonSet.fit(*make_loans(300), max_tests=3, thresholds=["credit_score <= 650", "income <= 50000"])
    w = VARWidget(rs)
    assert (w.colormap, VARWidget(rs, colormap="blue_red").colormap) == ("viridis", "blue_red")
    assert models_tab(w)["columns"] == ["model_type", "expected_auc", "test_auc_all", "n_tests"]
    assert rs.notes and (w._source["notes"], w._source["routineNotes"]) == ([], list(rs.notes))


def test_a_lucky_model_on_noise_does_not_beat_the_constant():
    w = stumps(lambda X: 0)
    assert w.models.column("test_auc_all").max() > 0.5
    assert "No model is clearly better than a constant" in w._advice["caution"]


def test_models_that_never_predict_a_rare_class_ask_for_a_threshold():
    w = stumps(lambda X: 4.0 * (X["u"] > 0.5), share=0.05)
    assert "predicts False for every test row" in w._advice["caution"]
    w.threshold = float(w._advice["caution"].split()[-1].rstrip("."))
    assert "every test row" not in str(w._advice["caution"])


def test_requirements_read_as_sentences_with_the_models_left_and_their_cost():
    rs = weighted_case("cart").open()
    filters = {"n_tests": (None, 8), "a_used": (None, 0), "depth": None, "test_auc_all": (0.5, 0.99)}
    w, table = VARWidget(rs, filters=filters), rs.metrics()
    small = table[table["n_tests"] <= 8]
    blind = small[small["a_used"] == 0]
    left = blind[blind["test_auc_all"].between(0.5, 0.99)]
    assert [(each["requirement"], each["left"]) for each in w._counts["histograms"]] == [
        ("At most 8 tests", len(small)),
        ("Never uses a", len(blind)),
        ("Depth", None),
        ("Test AUC is from 0.5 to 0.99", len(left)),
    ]
    cost = table["expected_acc"].max() - left["expected_acc"].max()
    assert w._advice["cost"] == f"They cost {cost:.3f} of expected accuracy."


def test_a_large_set_is_estimated_only_when_asked(monkeypatch):
    monkeypatch.setattr(advice, "MOST_UNASKED", 10)
    w = VARWidget(weighted_case("cart").open(), filters={"n_tests": (None, 1)})
    assert w._advice["deferred"] and w._advice["cost"] is None
    Wire(w).ask("estimate")
    assert not w._advice["deferred"] and w._advice["cost"].startswith("They cost")


def test_references_are_marked_on_every_plot_that_has_their_columns():
    case = weighted_case("cart")
    w = VARWidget(case.open(), pinned=[{"y": "train_auc"}, {"y": "n_leaves"}])
    w.models.add_reference("mine", case.classifiers()[0])
    w.threshold = 0.4
    own = w.models.references.loc["mine"]
    assert w._marks["references"] == [{"name": "mine", "x": own[w.x], "y": own[w.y]}]
    assert [[mark["y"] for mark in pin["marks"]["references"]] for pin in w._pins] == [[own["train_auc"]], []]


def test_the_view_takes_in_near_references_but_is_not_squashed_by_far_ones():
    marks = [{"name": "far", "x": 0.5, "y": 0.5}, {"name": "near", "x": 0.73, "y": 0.8}]
    assert np.ravel(taking_in([(0.68, 0.74), (0.74, 0.79)], marks)) == approx([0.68, 0.74, 0.74, 0.8])
    spans, at = [(0.68, 0.81), (0.7, 0.86)], {"x": 0.5, "y": 0.5}
    assert (
        taking_in(spans, [{"name": "constant", **at}]) == spans != taking_in(spans, [{"name": "mine", **at}])
    )


@pytest.mark.parametrize(("share", "x"), [(0.5, "test_acc_all"), (0.1, "test_balanced_acc_all")])
def test_a_fit_for_scores_opens_on_accuracy_against_auc(share, x):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 2)), columns=["u", "v"])
    y = pd.Series(X["u"] + X["v"] > np.quantile(X["u"] + X["v"], 1 - share), name="late")
    w = VARWidget(RashomonSet.fit(X, y, loss="squared", depth_budget=2))
    assert (w.x, w.y, w.color) == (x, "test_auc_all", "n_tests")
    assert w._source["headline"]["target"] == "late = True" and w._marks["yAxis"]["title"] == "Test AUC"


@pytest.mark.parametrize(
    ("target", "given", "expected"),
    [
        (lambda X: np.digitize(X.sum(axis=1), [-1, 1]), {}, 'depth_budget=4, loss="squared"'),
        (lambda X: X.sum(axis=1) > 0, {"models": "scorecards", "max_tests": 3}, "max_tests=20"),
        (lambda X: X.sum(axis=1) > 0, {"loss": "error"}, 'depth_budget=4, loss="squared"'),
        (lambda X: X.sum(axis=1), {}, "depth_budget=4"),
        (
            lambda X: X.sum(axis=1) > 2.5,
            {"models": ["trees", "scorecards"], "max_tests": 1, "threshold": 0.1},
            'depth_budget=4, loss="squared", models=["trees", "scorecards"], threshold=0.1',
        ),
    ],
)
def test_the_advice_on_a_fit_gives_better_models_of_the_same_kinds(target, given, expected):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 4)), columns=list("wxyz"))
    given = {"depth_budget": 3, "loss": "squared"} | given
    before = RashomonSet.fit(X, target(X), **given)
    assert VARWidget(before)._advice["caution"].endswith(f"Fit again with {expected}.")
    after = RashomonSet.fit(X, target(X), **given | eval(f"dict({expected})"))
    score = "test_auc_all" if "test_auc_all" in after.columns else "test_r2_all"
    assert after.column(score).max() > before.column(score).max()
    assert [type(each) for each in (after[0], after[len(after) - 1])] == [
        type(each) for each in (before[0], before[len(before) - 1])
    ]


def test_the_app_gives_its_advice_as_a_command_line():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 4)), columns=list("wxyz"))
    rs = RashomonSet.fit(X, np.digitize(X.sum(axis=1), [-1, 1]), depth_budget=3, loss="squared", max_tests=20)
    w = AppWidget(rs)
    assert w._advice["caution"].endswith('Fit again with --depth-budget 4 --loss "squared".')
    assert w._source["notes"][0].startswith("--max-tests has no effect")
