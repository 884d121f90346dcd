import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.tree import DecisionTreeRegressor

from tests.browser.wire import Wire
from tests.kinds import made_up_rows, weighted_case
from tests.quantities import quantity_case
from tests.scorecards.test_scorecard import CARD
from var_widget import RashomonSet, VARWidget
from var_widget.report.document import SECTIONS

HOSTILE = "</pre><script>alert(1)</script>"
X, Y, WEIGHT = made_up_rows(700, 2, True, 0)
X = X.rename(columns={"a": HOSTILE}).assign(person=[f"secret-{row}" for row in range(len(X))])
Y = Y.rename("late")
SMALL = {"thresholds": {HOSTILE: [1.5, 3.5], "b": [1.5, 2.5], "c": [2.5]}, "max_tests": 4, "progress": False}
SMALL |= {"loss": "squared", "depth_budget": 3, "rashomon_bound_adder": 0.03}


@cache
def fitted():
    return RashomonSet.fit(
        X,
        Y,
        groups="g",
        exclude=["g", "person"],
        holdout=0.2,
        seed=3,
        models=["trees", "scorecards"],
        **SMALL,
    )


class Page:
    def __init__(self, w, folder, model=None):
        w.to_report(path := folder / "report.html", model)
        self.html = path.read_text(encoding="utf-8")
        self.soup = BeautifulSoup(self.html, "html.parser")

    def section(self, title):
        start = next(each for each in self.soup("h2") if each.text.endswith(title))
        blocks = []
        for block in start.find_next_siblings():
            if block.name == "h2":
                break
            blocks.append(str(block))
        return BeautifulSoup("\n".join(blocks), "html.parser")

    def rows(self, title):
        return [[cell.text for cell in row("td")] for row in self.section(title).select("tbody tr")]

    def run(self, **names):
        exec(self.soup.select_one("pre.python").text, names)
        return names["model"]


def write_note(w, model, text):
    Wire(w).ask("act", tab="models", action="note", args={"model": model, "text": text})


@pytest.mark.parametrize("kind", ["tree", "scorecard"])
def test_its_code_finds_the_same_model_even_after_saving(kind, tmp_path):
    fitted().save(tmp_path / "set.varset")
    w = VARWidget(RashomonSet.load(tmp_path / "set.varset"), threshold=0.4)
    index = int(w.models.index[w.models.column("model_type") == kind][-1])
    page = Page(w, tmp_path, index)
    assert page.run(X=X, y=Y).to_json() == w.models[index].to_json()
    assert page.soup.select_one("pre.sql").text == w.models[index].to_sql()
    with pytest.raises((AssertionError, LookupError, ValueError)):
        page.run(X=X, y=Y[::-1].set_axis(Y.index))


def test_keywords_that_hold_rows_become_names(tmp_path):
    given = {"sample_weight": WEIGHT, "groups": {"team": [f"team-{row % 2}" for row in range(len(X))]}}
    rs = RashomonSet.fit(X, Y, models="trees", exclude="person", **given, **SMALL)
    page = Page(VARWidget(rs), tmp_path, 1)
    assert "team-" not in page.section("How to reproduce it").text
    assert page.run(X=X, y=Y, **given).to_json() == rs[1].to_json()


def test_it_is_about_the_first_star_and_has_every_note_whole_as_text(tmp_path):
    w, note = VARWidget(fitted()), f"{HOSTILE}\n" + "A long reason. " * 30
    with pytest.raises(ValueError, match="Star your choice"):
        w.to_report(tmp_path / "report.html")
    assert not list(tmp_path.iterdir())
    write_note(w, 5, "Too large.")
    write_note(w, 2, note)
    page = Page(w, tmp_path)
    assert "The choice is Model 2," in page.section("Summary").text
    assert page.section("The chosen model").blockquote.text == note
    assert page.section("The runners-up").blockquote.text == "Too large."
    assert not page.soup("script")
    assert "secret-" not in page.html


def test_requirements_count_the_models_left_and_their_cost(tmp_path):
    rs = fitted()
    table = rs.metrics(["n_tests", "b_used", "expected_auc"])
    few = table[table.n_tests <= 3]
    left = few[few.b_used == 0]
    index = int(few.index[few.b_used == 1][0])
    page = Page(VARWidget(rs, filters={"n_tests": (None, 3), "b_used": (0, 0)}), tmp_path, index)
    _, first, second = page.rows("The requirements")
    assert first[:4] == ["At most 3 tests", "Yes", f"{len(few):,}", f"{few.expected_auc.max():.3f}"]
    assert first[4] == f"{table.expected_auc.max() - few.expected_auc.max():.3f}"
    assert second[:3] == ["Never uses b", "No", f"{len(left):,}"]
    assert "does not meet the requirement “Never uses b”" in page.soup.select_one(".cautions").text


def test_it_reports_the_looks_at_the_holdout_and_takes_none(tmp_path):
    fitted().save(tmp_path / "set.varset")
    w = VARWidget(rs := RashomonSet.load(tmp_path / "set.varset"))
    assert "black box" in Page(w, tmp_path, 0).section("How well it should do").text
    assert "0 looks" in Page(w, tmp_path, 0).section("The holdout").text
    assert rs.confirmations.empty
    rs.confirm(1)
    assert "1 look, but none at the chosen" in Page(w, tmp_path, 0).section("The holdout").text
    value = rs.confirm(0).loc["test_auc_all", "value"]
    page = Page(w, tmp_path, 0)
    assert page.rows("The holdout")[0][:2] == ["AUC", f"{value:.3f}"]
    assert "2 looks" in page.soup.select_one(".cautions").text
    w.threshold = 0.3
    assert not Page(w, tmp_path, 0).rows("The holdout")


def test_its_numbers_follow_from_the_model_s_predictions(tmp_path):
    rs = fitted()
    page, rows, actual = Page(VARWidget(rs), tmp_path, 0), rs.test.table, Y[rs.test.table.index]
    said, risk = rs[0].predict(rows), rs[0].predict_proba(rows)[:, 1]
    scores = {line[0]: line[3] for line in page.rows("How well it should do")}
    assert scores["AUC"] == f"{roc_auc_score(actual, risk):.3f}"
    assert scores["Accuracy"] == f"{accuracy_score(actual, said):.1%}"

    order, start = np.argsort(risk), 0
    for _, count, predicted, seen, _ in page.rows("Calibration"):
        band, start = order[start : start + int(count)], start + int(count)
        assert [predicted, seen] == [f"{risk[band].mean():.1%}", f"{(actual.iloc[band] == 'yes').mean():.1%}"]
    assert start == len(rows)

    for group, _, accuracy, *_ in page.rows("Results by group")[:2]:
        assert accuracy.startswith(f"{(said == actual)[rows.g == int(group)].mean():.1%}")
    complete = rows.notna().all(axis=1)
    assert page.rows("Missing data")[0] == [
        "Nothing",
        str(complete.sum()),
        f"{(said == actual)[complete].mean():.1%}",
    ]

    differs = np.array([model.predict(rows) != said for model in list(rs)[1:]])
    shares = differs.mean(), differs.mean(axis=1).max(), differs.any(axis=0).mean()
    assert page.rows("decide otherwise?")[0][2:] == [f"{share:.1%}" for share in shares]


CASES = {
    "classifiers": lambda: weighted_case("classifiers").open(groups="g"),
    "three classes": lambda: weighted_case("cart", 3).open(groups="g"),
    "no test rows": lambda: weighted_case("scorecards").open(test=None, groups="g"),
    "quantity trees": lambda: quantity_case("fitted_trees").open(groups="g"),
    "regressors": lambda: quantity_case("regressors").open(groups="g"),
    "quantity scorecards": lambda: quantity_case("scorecards", True).open(groups="g"),
    "metrics": lambda: RashomonSet(pd.DataFrame({"acc": [0.7, 0.8, 0.9], "f1": [0.5, None, 0.4]})),
}


@pytest.mark.parametrize("case", CASES)
def test_every_kind_of_set_has_every_section(case, tmp_path):
    page = Page(VARWidget(CASES[case](), max_models=2), tmp_path, 1)
    assert all(page.section(title).text.strip() for title in SECTIONS)
    prose = " ".join(each.text for each in page.soup(["p", "li", "td"]))
    assert not re.search(r"could not be worked out|\bnan\b", prose)


def test_a_set_from_elsewhere_is_reproduced_from_its_saved_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    w = VARWidget(weighted_case("cart").open())
    w.save("choice.varset")
    assert Page(w, tmp_path, 3).run().to_json() == w.models[3].to_json()


@pytest.mark.parametrize("rows", [True, False])
def test_classifiers_saved_as_predictions_still_have_a_report(rows, tmp_path):
    CASES["classifiers"]().save(tmp_path / "set.varset", rows=rows)
    page = Page(VARWidget.load(tmp_path / "set.varset"), tmp_path, 0)
    assert bool(page.rows("How well it should do")) == rows


def test_the_browser_can_download_it(tmp_path):
    wire = Wire(VARWidget(CASES["metrics"]()))
    assert "Star your choice" in wire.ask("report", model="")["error"]
    assert wire.ask("report", model="2")["result"]["download"] == "model-report.html"


@pytest.mark.parametrize("least", [1, 10])
def test_a_leaf_of_very_few_rows_is_a_point_to_weigh_whatever_they_weigh(least, tmp_path):
    rows = pd.DataFrame({"x": np.arange(100.0)}), np.append(np.zeros(99), 1e6), np.full(100, 50.0)
    tree = DecisionTreeRegressor(max_depth=1, min_samples_leaf=least).fit(*rows)
    cautions = Page(VARWidget(RashomonSet([tree], train=rows)), tmp_path, 0).soup.select_one(".cautions").text
    assert ("1 leaf that holds fewer than 10 training rows (as few as 1)" in cautions) == (least == 1)


def test_a_condition_that_very_few_rows_fail_is_a_point_to_weigh(tmp_path):
    rows = pd.DataFrame({"age": [20] * 30 + [30] * 27 + [50] * 3, "city": ["Oslo", "Bern"] * 30})
    rs = RashomonSet([CARD], train=(rows, CARD.predict(rows)))  # which tests age ≤ 40
    cautions = Page(VARWidget(rs), tmp_path, 0).soup.select_one(".cautions").text
    assert "1 condition that sets apart fewer than 10 training rows (as few as 3)" in cautions


def test_a_reference_that_leads_only_in_the_second_score_is_a_point_to_weigh(tmp_path):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.normal(size=1000)})
    y = 20 * rows["x"] + np.where(np.arange(1000) % 10, 0, 100)  # whose median is 10 below its mean
    mean, median = LinearRegression().fit(rows, y), LinearRegression().fit(rows, 20 * rows["x"] + 9)
    rs = RashomonSet([mean], test=(rows, y))
    rs.add_reference("in use", median)
    cautions = Page(VARWidget(rs), tmp_path, 0).soup.select_one(".cautions").text
    assert "its MAE is worse than that of “in use”" in cautions and "R²" not in cautions


def test_with_three_classes_a_gap_names_its_class(tmp_path):
    rs = CASES["three classes"]()
    gap = rs.group_gaps(1).loc["parity_gap"]
    cells = [line[1] for line in Page(VARWidget(rs), tmp_path, 1).rows("Results by group")]
    assert f"{gap['higher']} above {gap['lower']}, for the label {gap['label']}" in cells
