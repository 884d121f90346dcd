"""Groups, missing patterns, model class reliance and disagreement."""

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from numpy.testing import assert_allclose, assert_array_equal

from tests.analysis.test_columns import opened, some
from tests.audit import assert_best_is_the_recommended
from tests.oracle import FEATURES, SEEDS, random_case
from var_widget import RashomonSet
from var_widget.analysis.spread import spread


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", [0, 7])
def test_gaps_equal_fairlearns_and_missing_values_are_a_group(seed):
    case = random_case(seed)
    group = pd.Series(np.random.default_rng(seed).choice(["f", "m", None], 50), case.y_test.index, name="sex")
    rs, predictions = opened(case, groups=group, min_group_size=1), case.predictions(case.X_test)
    assert list(rs._table.dataset().subsets) == ["sex=f", "sex=m", "sex=(missing)"]
    for i in some(rs, 4):
        row, given = rs.metrics(models=[i]).iloc[0], (case.y_test, predictions[i])
        by = {"sensitive_features": group.fillna("?")}
        assert row["sex_parity_gap"] == pytest.approx(fair.demographic_parity_difference(*given, **by))
        assert row["sex_odds_gap"] == pytest.approx(fair.equalized_odds_difference(*given, **by))
        assert row["sex_tpr_gap"] == pytest.approx(fair.true_positive_rate_difference(*given, **by))
        assert row["sex_fpr_gap"] == pytest.approx(fair.false_positive_rate_difference(*given, **by))
        assert row["sex_worst_acc"] == pytest.approx(fair.accuracy_score_group_min(*given, **by))
        assert row["test_acc[sex=(missing)]"] == (predictions[i] == case.y_test)[group.isna()].mean()


def test_with_more_classes_a_gap_is_that_of_the_worst_class():
    case, group = random_case(3), np.arange(50) % 2
    says = case.predictions(case.X_test)[:, :, None] == case.classes
    expected = np.abs(says[:, group == 0].mean(axis=1) - says[:, group == 1].mean(axis=1)).max(axis=1)
    assert_allclose(opened(case, groups=group).column("group_parity_gap"), expected)


def test_groups_can_name_a_column_and_subsets_fall_back_on_training_rows():
    case = random_case(0)
    assert list(opened(case, groups=["a"])._table.dataset().subsets)[:2] == ["a=0", "a=1"]
    rs, mask = RashomonSet(case.rset), case.X_train["b"] > 2
    rs.add_subset("big", mask)
    right = case.predictions(case.X_train) == case.y_train.to_numpy()
    assert_allclose(rs.column("train_acc[big]"), right[:, mask].mean(axis=1))


@pytest.mark.parametrize("at_least", [False, True])
@pytest.mark.parametrize("seed", [0, 3])
def test_each_missing_pattern_has_its_rows_spread_and_best_model(seed, at_least):
    case = random_case(seed)
    rs, lacks = opened(case), case.X_test.isna()
    right, covered = case.predictions(case.X_test) == case.y_test.to_numpy(), case.covered(case.X_test)
    table = rs.missing_patterns(at_least=at_least)
    assert len(table) == len(lacks.drop_duplicates())
    for name, row in table.iterrows():
        rows = lacks[list(row.features)].all(axis=1) & (at_least | (lacks.sum(axis=1) == len(row.features)))
        accuracy, coverage = right[:, rows].mean(axis=1), covered[:, rows].mean(axis=1)
        assert row.rows == rows.sum()
        assert_best_is_the_recommended(rs, row.best_model, f"test_acc[{name}]", rows.sum())
        for prefix, values in (("acc", accuracy), ("coverage", coverage)):
            found = [row[f"{prefix}_{each}"] for each in ("min", "mean", "max")]
            assert_allclose(found, [values.min(), values.mean(), values.max()])
            assert_allclose(rs.column(f"test_{prefix}[{name}]"), values)


def test_without_a_feature_models_fare_as_if_every_row_missed_it():
    case = random_case(1)
    rs, blanked = opened(case), case.X_test.assign(b=np.nan, c=np.nan)
    assert_allclose(rs.column("test_coverage[without=b+c]"), case.covered(blanked).mean(axis=1))
    right = case.predictions(blanked) == case.y_test.to_numpy()
    assert_allclose(rs.column("test_acc[without=b+c]"), right.mean(axis=1))


@pytest.mark.parametrize("seed", range(5))
def test_a_spread_has_numpys_quartiles(seed):
    counts = np.random.default_rng(seed).integers(3, 40, 1 + 7 * seed).astype(np.uint8)
    found = spread(counts, 40)
    expected = np.quantile(counts / 40, np.linspace(0, 1, 5), method="inverted_cdf")
    assert_allclose([found.min, found.q1, found.median, found.q3, found.max], expected)


def assert_ends(table, values_of, allowed):
    for feature, row in table.iterrows():
        values = np.where(allowed, values_of(feature.split("+")), np.nan)
        assert_allclose([row.lower, row.upper], [np.nanmin(values), np.nanmax(values)], atol=1e-12)
        assert_allclose(
            values[[int(row.lower_model), int(row.upper_model)]], [row.lower, row.upper], atol=1e-12
        )


@pytest.mark.parametrize("kind", ["ratio", "difference"])
@pytest.mark.parametrize(("seed", "noise"), [*((seed, 1.2) for seed in SEEDS), (0, 0)])
def test_mcr_of_a_sample_is_that_of_every_tree_in_the_source(seed, noise, kind):
    case = random_case(seed, noise)
    for data, X, y in (("train", case.X_train, case.y_train), ("test", case.X_test, case.y_test)):
        loss = (case.predictions(X) != y.to_numpy()).mean(axis=1)
        assert noise or data == "test" or loss.min() == 0

        def values_of(features, X=X, y=y, loss=loss):
            switched = case.switched(X, y, features)
            return switched / np.where(loss, loss, np.nan) if kind == "ratio" else switched - loss

        table = opened(case, sample=2).mcr(data=data, kind=kind, features=["c", ["a", "b"]])
        assert table.columns.name is None
        assert_ends(table, values_of, True)


def test_mcr_keeps_to_its_bounds_ends_included():
    case = random_case(0)
    rs = opened(case)
    errors, chosen = np.round(rs.column("train_loss") * 80), rs.index % 3 == 0
    assert_ends(rs.mcr(epsilon=2 / 80), rs.reliance, errors <= errors.min() + 2)
    assert_ends(rs.mcr(epsilon=0, reference=7), rs.reliance, errors <= errors[7])
    most = np.median(errors)
    assert_ends(rs.mcr(max_loss=most / 80, models=rs.index[chosen]), rs.reliance, (errors <= most) & chosen)
    assert rs.mcr().index.tolist() == FEATURES


def test_what_covers_only_the_held_models_says_so():
    rs = opened(random_case(0), sample=5)
    captions = [table.columns.name for table in (rs.mcr(epsilon=1), rs.votes(), rs.missing_patterns())]
    assert set(captions) == {f"only the 5 sampled of {rs.total}"}


@pytest.mark.parametrize("seed", SEEDS)
def test_votes_and_disagreement_equal_a_count_over_the_trees(seed):
    case = random_case(seed)
    rs, predictions = opened(case), case.predictions(case.X_test)
    differs = predictions != predictions[rs.column("objective").argmin()]
    assert_allclose(rs.column("disagreement"), differs.mean(axis=1))
    for picks in (rs.index, rs.index[::3], rs.index[4:5]):
        shares = (predictions[picks, :, None] == case.classes).mean(axis=0)
        votes = rs.votes(models=picks)
        assert (votes.columns.tolist(), votes.index.tolist()) == (case.classes, case.X_test.index.tolist())
        assert_allclose(votes, shares)
        majority = (np.array(case.classes)[shares.argmax(axis=1)] == case.y_test).mean()
        expected = [differs[picks].any(axis=0).mean(), differs[picks].mean(axis=1).max(), majority]
        assert_allclose(rs.multiplicity(models=picks), expected)
    assert_allclose(rs.votes(case.X_test[:1]), rs.votes()[:1])


@pytest.mark.parametrize("seed", SEEDS)
def test_equivalent_models_predict_alike_on_every_row(seed):
    case = random_case(seed)
    table = opened(case).metrics()
    every = np.hstack([case.predictions(case.X_train), case.predictions(case.X_test)])
    table["behaviour"] = [str(row.tolist()) for row in every]
    assert_array_equal(table.n_equivalent, table.groupby("behaviour").behaviour.transform("size"))
    simplest = table.sort_values(["n_leaves", "depth", "n_features", "model"]).drop_duplicates("behaviour")
    assert_array_equal(np.flatnonzero(table.simplest), np.sort(simplest.index))


def test_gaps_of_more_models_than_fit_at_once_are_the_same(monkeypatch):
    case, group = random_case(0), np.arange(50) % 3
    expected = opened(case, groups=group, min_group_size=1).column("group_odds_gap")
    monkeypatch.setattr("var_widget.analysis.gaps.COUNTS_AT_ONCE", len(expected))
    assert_array_equal(opened(case, groups=group, min_group_size=1).column("group_odds_gap"), expected)
