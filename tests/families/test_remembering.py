"""A table of predictions answers as each model's own `predict` does."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score

from tests import kinds, quantities
from var_widget import RashomonSet
from var_widget.analysis.expected import halved_errors
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.ranking import auc
from var_widget.core.remembering import remembering
from var_widget.families import leaf_sums
from var_widget.rashomon import table_of


def few(rs, count):
    some = np.unique(np.linspace(0, len(rs) - 1, count).astype(int))
    return remembering(table_of(rs).family.take(some)), [rs[int(index)] for index in rs.index[some]]


@pytest.fixture(autouse=True)
def one_word_at_a_time(monkeypatch):
    monkeypatch.setattr(leaf_sums, "REACHED_AT_ONCE", 1)


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize("kind", kinds.KINDS)
def test_it_counts_the_rows_that_each_model_gets_right(kind, count):
    rs = kinds.weighted_case(kind, weighted=count == 1).open().with_threshold(0.35)
    (family, models), rows = few(rs, count), rs.test
    mask = np.arange(len(rows)) % 3 > 0
    right = np.array([model.predict(rows.table) == family.classes[rows.y] for model in models])
    assert family.tally(rows, rows.is_class(2) & mask) == pytest.approx(right @ (rows.weights() * mask))


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize("kind", ["classifiers", "trees", "mixed_cards"])
def test_it_ranks_some_rows_as_each_models_probabilities_do(kind, count):
    rs = kinds.weighted_case(kind).open()
    (family, models), rows = few(rs, count), rs.test
    mask = np.arange(len(rows)) % 3 > 0
    scores = [model.predict_proba(rows.table)[mask, 1] for model in models]
    wanted = [roc_auc_score(rows.y[mask], each, sample_weight=rows.weight[mask]) for each in scores]
    assert Scorer(rows, 1, mask).ranking(family, auc) == pytest.approx(wanted)


@pytest.mark.parametrize("count", [1, 7])
@pytest.mark.parametrize("kind", quantities.KINDS)
def test_one_pass_sums_each_models_residuals_on_every_half_of_every_group(kind, count, monkeypatch):
    monkeypatch.setattr(halved_errors, "CELLS_AT_ONCE", 1)
    rs = quantities.quantity_case(kind, True).open()
    (family, models), rows = few(rs, count), rs.test
    assert len(rows) > 64  # so there are several blocks
    masks = np.arange(len(rows)) % 3 == np.arange(2)[:, None]
    halves = np.random.default_rng(0).random((5, len(rows))) < 0.5
    signed = np.array([rows.target - model.predict(rows.table) for model in models])
    wanted = np.einsum("hr,gr,r,kmr->hgkm", halves, masks, rows.weight, [signed, abs(signed), signed**2])
    found = halved_errors.sums_on_halves(family, [Scorer(rows, None, mask) for mask in masks], halves)
    assert found == pytest.approx(wanted)


def test_a_refused_row_spoils_only_the_halves_that_hold_it():
    X = pd.DataFrame({"x": np.arange(8.0)})
    test = X.mask(X == 2), X.x + 1
    rs = RashomonSet([LinearRegression().fit(X, X.x)], test=test)
    halves = np.arange(8) % 2 == np.arange(2)[:, None]
    found = halved_errors.sums_on_halves(table_of(rs).family, [Scorer(rs.test, None)], halves)
    assert np.isnan(found[0]).all()
    assert found[1] == pytest.approx(4)
