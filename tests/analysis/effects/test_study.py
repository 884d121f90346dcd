"""Summaries, clusters, brushes and pairs against their plain definitions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from tests.oracle import FEATURES, random_case
from var_widget import RashomonSet
from var_widget.analysis.effects.clusters import cluster
from var_widget.analysis.effects.ruler import touching
from var_widget.analysis.effects.separating import separating
from var_widget.analysis.effects.study import Study, effects_of
from var_widget.core.effects import lines as line_tools
from var_widget.core.effects.backend import Target
from var_widget.core.effects.lines import Lines, trend


def study_of(rs):
    return Study(effects_of(rs._table.family, rs.train, None, Target(1)))


@pytest.fixture(autouse=True)
def several_blocks(monkeypatch):
    monkeypatch.setattr(line_tools, "BLOCK", 1)


@pytest.mark.parametrize("kind", ["models", "rows"])
def test_importance_and_disagreement_are_deviations_over_the_rows_own_values(kind):
    case = random_case(0)
    study = study_of(RashomonSet(case.rset))
    for feature in FEATURES:
        given = np.array([case.predictions(case.X_train.assign(**{feature: value})) for value in range(6)])
        lines = given.mean(axis=2 if kind == "models" else 1)
        at_rows = lines[case.X_train[feature].astype(int)]
        shapes, summary = at_rows - at_rows.mean(axis=0), study.summary(kind, feature)
        assert summary.importance == pytest.approx(at_rows.var(axis=0).mean() ** 0.5)
        assert summary.disagreement == pytest.approx(shapes.var(axis=1).mean() ** 0.5)
        levels = study.axis(feature).level_of_row
        for band, values in ((summary.standard, at_rows), (summary.centred, at_rows - lines[0])):
            found = [band.mean[levels], band.low[levels], band.high[levels]]
            np.testing.assert_allclose(found, [values.mean(1), values.min(1), values.max(1)], atol=1e-12)


def test_a_brush_finds_the_lines_that_a_fine_tracing_finds():
    case, rng = random_case(0), np.random.default_rng(0)
    X = case.X_test.fillna({"b": 0, "c": 0})
    trees = RashomonSet(case.rset, train=(X, case.y_test))
    grouped = RashomonSet(case.rset, features={"a": ["b<=2.5"]})
    for study in map(study_of, (trees, grouped)):
        lines, across, sizes = study.lines("models", "a"), study.ruler("a"), set()
        for centred in (False, True) * 15:
            x, y = np.sort(rng.random(2)), np.sort(rng.random(2) - 0.3 * centred)
            values = lines.values() - centred * lines.values()[0]
            expected = np.zeros(lines.count, bool)
            for level, (start, end) in enumerate(zip(across.starts, across.ends, strict=True)):
                legs = [(start, end, values[level])]
                if level + 1 < across.joined:
                    legs.append((end, across.starts[level + 1], values[level + 1]))
                for left, right, last in legs:
                    xs, ys = np.linspace(left, right, 3001), np.linspace(values[level], last, 3001)
                    expected |= ((ys >= y[0]) & (ys <= y[1]))[(xs >= x[0]) & (xs <= x[1])].any(axis=0)
            np.testing.assert_array_equal(touching(lines, across, x, y, centred), expected)
            sizes.add(expected.sum())
        assert len(sizes) > 10


def test_clusters_recover_planted_shapes_whatever_their_heights():
    axis, rng = study_of(RashomonSet(random_case(0).rset)).axis("a"), np.random.default_rng(0)
    planted = rng.choice(3, 5000, p=[0.6, 0.3, 0.1])
    shapes = np.array([[0, 0, 0, 0], [0, 0.1, 0.3, 0.5], [0, -0.1, -0.4, -0.4]])
    values = shapes[planted].T + rng.random(5000) / 2 + rng.normal(0, 0.005, (4, 5000))
    found = cluster(Lines.of(values, 1), axis)
    np.testing.assert_array_equal(found.of_line, planted)
    np.testing.assert_array_equal(found.sizes, np.bincount(planted))
    means = np.array([(values - values[0])[:, planted == each].mean(axis=1) for each in range(3)])
    np.testing.assert_allclose(found.means, means)
    distances = (means - (values - values[0]).mean(axis=1))[:, axis.level_of_row].std(axis=1)
    assert found.difference == pytest.approx(distances[planted].mean())
    assert cluster(Lines.of(np.ones((4, 9)), 1), axis).sizes.tolist() == [9]


@pytest.fixture(scope="module")
def gated():
    """One tree in which x matters only where 3 <= gate <= 6."""
    X = pd.DataFrame(
        np.random.default_rng(0).integers(0, 10, (600, 3)), columns=["idle", "x", "gate"]
    ).astype(float)
    y = (X["x"] > 4) & X["gate"].between(3, 6)
    tree = DecisionTreeClassifier(random_state=0).fit(X, y)
    return X, tree, study_of(RashomonSet([tree], train=(X, y)))


def test_row_clusters_are_described_by_the_feature_that_gates_them(gated):
    (mark, *_) = separating(gated[2], "rows", "x")[1]
    assert (mark.feature, mark.condition, mark.inside, mark.outside) == ("gate", "3 to 6", 1, 0)


def test_h_is_friedmans_statistic_and_only_interacting_pairs_are_likely(gated):
    X, tree, study = gated

    def centred_dependence(*features):
        cases = X[list(features)].drop_duplicates()
        cases["pd"] = [tree.predict(X.assign(**each)).mean() for each in cases.to_dict("records")]
        values = X.merge(cases, how="left")["pd"]
        return values - values.mean()

    both = centred_dependence("x", "gate")
    rest = both - centred_dependence("x") - centred_dependence("gate")
    found = study.pair("x", "gate")
    assert found.h**2 == pytest.approx((rest**2).sum() / (both**2).sum())
    cells = study.axis("x").level_of_row, study.axis("gate").level_of_row
    np.testing.assert_allclose(found.interaction[cells], rest, atol=1e-12)
    assert study.pair("x", "idle").h == 0
    assert study.likely_pairs() == [("x", "gate")]


def test_shapes_follow_the_mean_line(gated):
    study = gated[2]
    shapes = [trend(study.summary("models", name).standard.mean, study.axis(name)) for name in study.features]
    assert shapes == ["flat", "increasing", "mixed"]
    assert trend(np.array([0.9, 0.2]), study.axis("x")) == "decreasing"


def test_a_histogram_of_whole_numbers_has_a_bar_for_each(gated):
    X, _, study = gated
    across = study.ruler("gate")
    np.testing.assert_array_equal(across.histogram(), X["gate"].value_counts().sort_index())
    assert across.difference(np.flatnonzero(X["gate"] < 3)) == pytest.approx((X["gate"] >= 3).mean())
