"""One scorecard, against arithmetic by hand, and its exports against itself."""

import csv
import io
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sqlglot
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.inspection import permutation_importance
from sklearn.metrics import get_scorer

from tests.scorecards.cases import random_card
from tests.trees.cases import LABELS, schema_of, table
from var_widget import Scorecard, Tree
from var_widget.scorecards.describe import scorecard_data

STORED = Path(__file__).with_name("scorecard_version_1.json").read_text(encoding="utf-8")
CARD = Scorecard.from_json(STORED)
PEOPLE = pd.DataFrame(
    {"age": [20, 30, 50, -7, 50], "city": ["Oslo", "Bern", "Oslo", "Oslo", None]}, index=list("abcde")
)
TOTALS = np.array([4, 2, -3, -1, 0])


def test_a_card_of_version_1_predicts_as_its_numbers_say():
    assert_array_equal(CARD.total_points(PEOPLE), TOTALS)
    assert_allclose(CARD.predict_proba(PEOPLE)[:, 1], expit(TOTALS / 2 - 1))
    assert CARD.predict(PEOPLE).tolist() == ["unpaid", "unpaid", "repaid", "repaid", "repaid"]
    assert_array_equal(CARD.predict(PEOPLE.to_numpy()), CARD.predict(PEOPLE))
    assert json.loads(CARD.to_json()) == json.loads(STORED)


def test_a_card_reads_as_its_lines_and_only_the_totals_that_can_occur():
    assert CARD.points.to_numpy().tolist() == [
        ["age", "age ≤ 22.5", 5],
        ["age", "age ≤ 40 or missing", 2],
        ["city", 'city = "Oslo"', -3],
    ]
    assert CARD.risks.index.tolist() == [-3, -1, 0, 2, 4, 7]  # not 5, since whoever is under 22 is under 40
    assert "Predicts unpaid if the total is 2 or more, and otherwise repaid." in CARD.rules()
    assert "Predicts unpaid at every total." in CARD.with_threshold(0.01, "unpaid").rules()


def test_the_rules_say_or_missing_on_every_line_that_takes_a_gap_or_on_none():
    cuts = tuple(cut.sending_missing(True) for cut in CARD.schema.cuts)
    card = replace(CARD, schema=replace(CARD.schema, cuts=cuts))
    lines = replace(card, complete=frozenset({"age"})).rules().splitlines()
    assert lines[1] == " +2 IF age ≤ 40 or missing"
    assert lines[-1].endswith("meets only the conditions that say so.")
    lines = replace(card, complete=frozenset(cut.column for cut in cuts)).rules().splitlines()
    assert lines[1] == " +2 IF age ≤ 40"
    assert "age ≤ 40" in lines[-1]


def test_a_card_names_the_outcome_whose_risk_it_gives_and_writes_a_negative_total_as_its_lines_do():
    lenient = CARD.with_threshold(expit(-1 / 2 - 1) - 0.01, "unpaid")
    assert scorecard_data(lenient, "loan")["outcome"] == "loan = unpaid"
    assert "if the total is −1 or more" in scorecard_data(lenient)["rule"][2]
    assert "if the total is -1 or more" in lenient.rules()


def test_reasons_are_true_of_the_row_and_come_costliest_first():
    reasons = CARD.explain(PEOPLE)[["condition", "points"]]
    assert [(*key, *line) for key, line in zip(reasons.index, reasons.to_numpy(), strict=True)] == [
        ("a", 1, "age ≤ 22.5", 5),
        ("a", 2, "age ≤ 40", 2),
        ("b", 1, 'city ≠ "Oslo"', 3),
        ("b", 2, "age ≤ 40", 2),
        ("d", 1, "age is missing", 2),
        ("e", 1, "city is missing", 3),
    ]
    in_favour = CARD.explain(PEOPLE, "repaid")["points"].groupby("row").sum()
    assert_array_equal(in_favour, 7 - TOTALS)


@pytest.mark.parametrize("label", ["repaid", "unpaid"])
@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 0.7, 1])
def test_a_threshold_on_either_label_follows_the_probabilities(label, threshold):
    scores = CARD.predict_proba(PEOPLE)[:, list(CARD.classes_).index(label)]
    assert_array_equal(CARD.with_threshold(threshold, label).predict(PEOPLE) == label, scores >= threshold)


def test_a_card_works_in_scikit_learns_tools():
    y = CARD.predict(PEOPLE)
    assert CARD.score(PEOPLE, y) == get_scorer("roc_auc")(CARD, PEOPLE, y) == 1
    assert permutation_importance(CARD, PEOPLE, y, random_state=0).importances_mean[0] > 0


@pytest.mark.parametrize("seed", range(12))
def test_every_export_of_a_random_card_agrees_with_it(seed):
    rng = np.random.default_rng(seed)
    X, card = table(rng, 100), random_card(rng, schema_of(seed % 4 > 0), LABELS[seed % 5][:2], 1 + seed)
    module = {}
    exec(card.to_python(), module)
    text = csv.DictReader(io.StringIO(X.astype({"single": float}).to_csv(index=False)))
    for rows in (X.to_dict("records"), list(text)):
        assert list(map(module["predict"], rows)) == card.predict(X).tolist()
        assert list(map(module["points"], rows)) == card.total_points(X).tolist()
        assert_allclose(list(map(module["risk"], rows)), card.predict_proba(X)[:, card.positive])
    for copy in (Scorecard.from_json(card.to_json()), pickle.loads(pickle.dumps(card))):
        assert_array_equal(copy.predict(X), card.predict(X))
        assert_array_equal(copy.predict_proba(X), card.predict_proba(X))
    assert set(card.total_points(X)) <= set(card.risks.index)
    costs = card.explain(X)["points"].groupby("row").sum().reindex(X.index, fill_value=0)
    assert_array_equal(costs, card.total_points(X) - card.points["points"].clip(upper=0).sum())


@pytest.mark.parametrize("dialect", ["tsql", "bigquery", "snowflake", "spark"])
@pytest.mark.parametrize("output", ["label", "points", "risk"])
def test_sql_parses_in_the_databases_that_cannot_be_run_here(dialect, output):
    parsed = sqlglot.parse_one(f"SELECT {CARD.to_sql(dialect=dialect, output=output)} FROM t", dialect)
    assert {column.name for column in parsed.find_all(sqlglot.exp.Column)} == {"age", "city"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "Upgrade var-widget"),
        ({"points": [5, 2]}, "for each test"),
        ({"points": [5, 2, 0.5]}, "wrong type"),
        ({"points": [5, 2, 10**9]}, "points in all"),
        ({"slope": -1}, "above 0"),
        ({"positive": 2}, "0 or 1"),
        ({"classes": ["a", "b", "c"]}, "two classes"),
    ],
)
def test_damaged_json_is_refused_with_the_cause(change, message):
    with pytest.raises(ValueError, match=message):
        Scorecard.from_json(json.dumps(json.loads(STORED) | change))


def test_a_tree_is_not_read_from_a_cards_json():
    with pytest.raises(ValueError, match="not a tree"):
        Tree.from_json(STORED)
