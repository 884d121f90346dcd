"""Tables of many missing patterns, against each model's own predictions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.audit import assert_best_is_the_recommended
from var_widget import RashomonSet
from var_widget.core.family import Family
from var_widget.trees import subsets


@pytest.fixture(scope="module", params=["trees", "boosting"])
def gappy(request):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(700, 9))).add_prefix("x")
    y = (X.sum(axis=1) > 0).to_numpy()
    X = X.mask(rng.random(X.shape) < 0.15)
    kinds = {
        "trees": lambda size: DecisionTreeClassifier(max_depth=size, random_state=0),
        "boosting": lambda size: HistGradientBoostingClassifier(max_iter=size),
    }
    models = [kinds[request.param](size).fit(X, y) for size in (1, 6, 3, 2)]
    return RashomonSet(models, test=(X, y)), X, np.array([model.predict(X) == y for model in models])


@pytest.mark.parametrize("models", [None, [0, 2, 3]])
@pytest.mark.parametrize("at_least", [False, True])
def test_many_patterns_in_several_batches_have_their_own_rows_scores(gappy, at_least, models, monkeypatch):
    monkeypatch.setattr(subsets, "BATCH_BYTES", 200)
    (rs, X, right), held = gappy, np.array(models or range(4))
    table, lacks = rs.missing_patterns(at_least=at_least, models=models), X.isna().to_numpy()
    assert len(table) == len(np.unique(lacks, axis=0)) > 100
    for row in table.itertuples():
        wanted = X.columns.isin(row.features)
        rows = ((lacks >= wanted) if at_least else (lacks == wanted)).all(axis=1)
        accuracy = right[held][:, rows].mean(axis=1)
        assert row.rows == rows.sum()
        assert_best_is_the_recommended(rs, row.best_model, f"test_acc[{row.Index}]", rows.sum(), models)
        assert_allclose(
            [row.acc_min, row.acc_mean, row.acc_max], [accuracy.min(), accuracy.mean(), accuracy.max()]
        )


@pytest.mark.parametrize("covered", [False, True])
def test_a_familys_own_tally_of_subsets_equals_the_plain_one(gappy, covered):
    rs, parts = gappy[0], [np.arange(0, 700, 2), np.array([699]), np.arange(63, 128)]
    asked = rs._table.rows, rs._table.rows.is_class(2), parts
    plain = list(Family.tally_subsets(rs._table.family, *asked, covered=covered))
    assert_array_equal(list(rs._table.family.tally_subsets(*asked, covered=covered)), plain)
