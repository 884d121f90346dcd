import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet


def opened(common, rare, **keywords):
    X = pd.DataFrame({"amount": np.arange(100.0), "shop": np.arange(100) % 3})
    y = pd.Series([rare if row % 10 == 0 or row > 95 else common for row in range(100)])
    models = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, y) for depth in (1, 4)]
    return RashomonSet(models, train=(X, y), test=(X, y), **keywords), models, X, y


@pytest.mark.parametrize(
    ("common", "rare", "expected"),
    [
        ("ok", "fraud", "fraud"),
        ("good", "poor", "poor"),
        (1, 0, 1),
        (1, -1, 1),
        (True, False, True),
        ("10", "9", "10"),
        ("Yes", "no", "Yes"),
        ("TRUE", "false", "TRUE"),
        ("Y", "N", "Y"),
        ("M", "F", "F"),
    ],
)
def test_f1_is_about_the_default_positive_label(common, rare, expected):
    rs, models, X, y = opened(common, rare)
    assert rs.positive_label == expected
    scores = [f1_score(y, model.predict(X), pos_label=expected) for model in models]
    assert rs.column("test_f1_all") == pytest.approx(scores)


@pytest.mark.parametrize(("positive", "named"), [(None, "'fraud'"), ("ok", "'ok'")])
def test_descriptions_name_the_positive_label(positive, named):
    rs, *_ = opened("ok", "fraud", positive=positive, groups="shop")
    about_it = ["train_f1", "test_recall_all", "test_f1_complete", "shop_odds_gap", "test_fpr[shop=1]"]
    assert all(named in rs.info(name).description for name in about_it)
    assert f"for the label {named}" in repr(rs.compare(0, 1))
    assert named not in rs.info("test_acc_all").description
