"""Gaps between groups: which groups enter them, and what they are measured from."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.kinds import some_models, weighted_case
from var_widget import RashomonSet
from var_widget.analysis.gaps import MEASURES, from_rates, measures_for
from var_widget.rashomon import table_of

GROUP = np.repeat(["a", "b", "c", "tiny"], [30, 26, 20, 4])


def by_hand(says, y, w, least, rate):
    """Each group's rate for one class, where it rests on enough rows."""
    base = {"positive_rate": np.ones(len(y), bool), "recall": y, "fpr": ~y}[rate] & (w > 0)
    masks = {name: base & (name == GROUP) for name in np.unique(GROUP)}
    return {name: np.average(says[m], weights=w[m]) for name, m in masks.items() if m.sum() >= least}


@pytest.mark.parametrize("reference", [None, "b"])
@pytest.mark.parametrize(("kind", "n_classes"), [("enumerated", 2), ("mixed", 2), ("cart", 3)])
def test_gaps_are_among_the_groups_whose_rates_rest_on_enough_rows(kind, n_classes, reference):
    case = weighted_case(kind, n_classes)
    rs, (X, y, w) = case.open(), case.test
    labels = [rs.positive_label] if n_classes == 2 else y.unique()
    says = {index: rs[index].predict(X) for index in some_models(rs)}
    for least in (1, 8, 12, 20, 27):
        rs.add_groups("g", GROUP, min_group_size=least, reference=reference)
        for name in ("parity_gap", "odds_gap", "tpr_gap", "fpr_gap", "impact_ratio"):
            for index, said in says.items():
                pairs = [
                    (rates[one], rates[other])
                    for label in labels
                    for rate in MEASURES[name]
                    for rates in [by_hand(said == label, (y == label).to_numpy(), w, least, rate)]
                    for one in rates
                    for other in rates
                    if one != other and reference in (None, one)
                ]
                if name == "impact_ratio":
                    expected = min((min(pair) / max(pair) for pair in pairs if max(pair)), default=np.nan)
                else:
                    expected = max((abs(one - other) for one, other in pairs), default=np.nan)
                assert_allclose(rs.column(f"g_{name}")[index], expected, atol=1e-12)


def test_the_impact_ratio_is_fairlearns_and_small_groups_are_left_out_by_default():
    case = weighted_case("cart")
    rs, (X, y, w), large = case.open(groups={"g": GROUP}), case.test, np.isin(GROUP, ["a", "b"])
    assert (w[GROUP == "c"] > 0).sum() < 20
    for index in some_models(rs):
        given = (y == rs.positive_label)[large], (rs[index].predict(X) == rs.positive_label)[large]
        by = {"sensitive_features": GROUP[large], "sample_weight": w[large]}
        assert_allclose(rs.column("g_impact_ratio")[index], fair.demographic_parity_ratio(*given, **by))
        assert_allclose(rs.column("g_worst_acc")[index], fair.accuracy_score_group_min(*given, **by))


@pytest.mark.parametrize("least", [0, 1, 20])
def test_a_perfect_classifier_has_no_gap_in_error_rates(least):
    X = pd.DataFrame({"x": [0, 1] * 50 + [0] * 30, "g": ["a"] * 50 + ["b"] * 50 + ["no positives"] * 30})
    models = [DecisionTreeClassifier().fit(X[["x"]], X.x), DummyClassifier().fit(X[["x"]], X.x)]
    rs = RashomonSet(models, test=(X, X.x), groups="g", min_group_size=least)
    found = rs.metrics(["g_odds_gap", "g_tpr_gap", "g_fpr_gap", "g_impact_ratio"])
    assert_array_equal(found, [[0, 0, 0, 0], [0, 0, 0, np.nan]])


def test_later_data_is_grouped_on_the_same_terms():
    case = weighted_case("cart")
    rs = case.open(min_group_size=1)
    rs.add_groups("g", min_group_size=1000)
    rs.add_groups("h", "g")
    rs.add_data("march", *case.later)
    assert np.isnan(rs.column("march_g_odds_gap")).all()
    assert np.isfinite(rs.column("march_h_odds_gap")).all()


def test_a_measure_follows_from_the_rates_of_its_contrasts():
    rs = weighted_case("cart", 3).open(groups={"g": GROUP}, min_group_size=5)
    table = table_of(rs)
    for name in measures_for(table.dataset().whole):
        rates = {
            each: each.rates(table.family) for each in table.registry[f"g_{name}"].contrasts(table.family)
        }
        assert_allclose(from_rates(name, rates), rs.column(f"g_{name}"), atol=1e-12)


def test_bad_terms_are_refused_and_change_nothing():
    rs = weighted_case("cart").open()
    with pytest.raises(ValueError, match=r"There is no group 'tinny'\. Did you mean 'tiny'"):
        rs.add_groups("g", GROUP, reference="tinny")
    with pytest.raises(ValueError, match="min_group_size= must be a whole number"):
        rs.add_groups("g", GROUP, min_group_size=0.1)
    assert "g_odds_gap" not in rs.columns
