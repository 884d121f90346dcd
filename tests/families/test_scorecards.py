"""The family's quick answers, against its cards one by one. tests/kinds.py has the rest."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score

from tests.kinds import made_up_rows
from tests.quantities import quantity_case
from tests.scorecards.cases import quantile_cuts, random_card
from var_widget import RashomonSet
from var_widget.data.rows import read_rows
from var_widget.data.schema import Schema
from var_widget.families import scorecards as family
from var_widget.families.listed_scorecards import ListedScorecards
from var_widget.rashomon import table_of
from var_widget.scorecards import cards as arrays
from var_widget.trees.bitsets import pack

X, y, _ = made_up_rows(150, 2, False, 3)


@pytest.fixture(params=[10, 100], ids=["small points", "totals beyond a byte"])
def listed(request, monkeypatch):
    """Cards for either class, with cutoffs of their own, worked through in several tiles."""
    monkeypatch.setattr(arrays, "ROWS_AT_ONCE", 64)
    monkeypatch.setattr(arrays, "TOTALS_AT_ONCE", 150)
    monkeypatch.setattr(arrays, "MANY_CARDS", 3)
    monkeypatch.setattr(arrays, "MANY_ROWS", 20)
    monkeypatch.setattr(family, "TOTALS_AT_ONCE", 150)
    rng = np.random.default_rng(0)
    cuts = (cut.sending_missing(i % 3 == 0) for i, cut in enumerate(quantile_cuts(X[["a", "b", "c"]], 3)))
    schema = Schema(tuple(cuts), inputs=tuple(X))
    cards = [random_card(rng, schema, ["no", "yes"], 1 + i % 7, request.param) for i in range(14)]
    return cards, RashomonSet(cards, train=(X, y), test=(X, y))


def test_listed_cards_keep_their_own_rules_and_scores(listed):
    cards, rs = listed
    assert [card.points["points"].tolist() for card in rs] == [each.line_points.tolist() for each in cards]
    assert set(rs.column("model_type")) == {"scorecard"}
    assert_array_equal(rs.column("n_tests"), [len(card.points) for card in cards])
    assert_array_equal(rs.column("n_features"), [card.points["feature"].nunique() for card in cards])
    assert_allclose(rs.column("train_acc"), [card.score(X, y) for card in cards])
    assert_allclose(rs.column("train_auc"), [roc_auc_score(y, card.predict_proba(X)[:, 1]) for card in cards])


def test_a_card_covers_the_rows_that_have_all_its_features(listed):
    cards, rs = listed
    covered = [X[card.points["feature"]].notna().all(axis=1).mean() for card in cards]
    assert_allclose(rs.column("test_coverage"), covered)


@pytest.mark.parametrize("features", [["a"], ["b", "c"]])
def test_reliance_is_that_of_every_pair_of_rows(listed, features):
    cards, rs = listed
    receiver, donor = np.nonzero(~np.eye(len(X), dtype=bool))
    pairs = X.iloc[receiver].assign(**{name: X[name].to_numpy()[donor] for name in features})
    truth = y.to_numpy()[receiver]
    rises = [card.score(X, y) - (card.predict(pairs) == truth).mean() for card in cards]
    assert_allclose(rs.reliance(features, kind="difference"), rises, atol=1e-12)


def test_the_effect_of_two_features_is_that_of_altered_rows(listed):
    cards, rs = listed
    found = rs.partial_dependence(["a", "b"], response="proba")
    for a, b in itertools.product([0.0, 2.0, 5.0], repeat=2):
        expected = np.mean([card.predict_proba(X.assign(a=a, b=b))[:, 1] for card in cards])
        assert found.loc[(a, b), "mean"] == pytest.approx(expected)


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize("weight", [None, np.arange(150) / 8], ids=["plain", "weighted"])
def test_flips_are_the_decisions_that_change_when_a_feature_is_hidden(listed, label, weight):
    cards = [card for card in listed[0] if card.positive == 0]
    rows = read_rows((X, y, weight), "data", cards[0].classes_)
    said = np.array([[card.predict(each) for card in cards] for each in (X, X.assign(a=np.nan))])
    before, after = said == cards[0].classes_[label]
    found = ListedScorecards(cards, {}).flips(rows, rows.hiding(["a"]), label)
    assert found.any()
    assert_array_equal(found, (after & ~before) @ rows.weights())


@pytest.mark.parametrize("weighted", [False, True])
def test_a_histogram_of_merged_rows_is_that_of_each_row(monkeypatch, weighted):
    monkeypatch.setattr(arrays, "ROWS_AT_ONCE", 64)
    monkeypatch.setattr(arrays, "MANY_CARDS", 3)
    monkeypatch.setattr(arrays, "MANY_ROWS", 5)
    rng = np.random.default_rng(0)
    passes, group = rng.random((30, 700)) < 0.3, rng.integers(-1, 2, 700)
    tests, points = rng.integers(30, size=(40, 4)), rng.integers(-3, 4, (40, 4))
    cards, weight = arrays.Cards(tests, points, np.zeros(40), np.ones(40)), rng.integers(9, size=700) / 4
    expected = np.zeros((40, 2, cards.span))
    for card, totals in enumerate((passes[tests] * points[..., None]).sum(axis=1)):
        at = group[group >= 0], totals[group >= 0] - cards.lowest[card]
        np.add.at(expected[card], at, weight[group >= 0] if weighted else 1)
    assert_array_equal(cards.histogram(pack(passes), group, weight if weighted else None), expected)


def test_cards_of_a_quantity_answer_by_kind_of_row_as_they_would_by_row():
    case = quantity_case("scorecards")
    rs = case.open()
    cards, rows = table_of(rs).family, table_of(rs).train
    values = np.array([card.predict(case.train[0]) for card in rs])
    assert len(np.unique(values, axis=1).T) < len(rows)
    weight = np.random.default_rng(0).random(len(rows))
    np.testing.assert_allclose(cards.value_sum(rows, weight, np.square), values**2 @ weight)
    found, some = cards.value_range(rows, np.array([0, 2, 3])), values[[0, 2, 3]]
    np.testing.assert_allclose([found.low, found.mean, found.high], [some.min(0), some.mean(0), some.max(0)])
