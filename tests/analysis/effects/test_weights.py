"""Effects on weighted rows, against scikit-learn and against rows repeated by their weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression

from tests.analysis.effects.test_partial_dependence import Scored
from tests.kinds import weighted_case
from tests.quantities import quantity_case
from var_widget import RashomonSet
from var_widget.analysis.effects.separating import separating
from var_widget.analysis.effects.study import Study, effects_of
from var_widget.core.effects.backend import Target
from var_widget.widget.panels import effects_plots as plots

LABELS = [
    ("enumerated", False),
    ("cart", True),
    ("scorecards", True),
    ("mixed_cards", False),
    ("mixed", True),
]
QUANTITIES = [("fitted_trees", None), ("scorecards", None), ("regressors", None)]
every_family = pytest.mark.parametrize(("kind", "proba"), LABELS + QUANTITIES)


def case_of(kind, proba):
    return quantity_case(kind, weighted=True) if proba is None else weighted_case(kind)


@every_family
def test_partial_dependence_is_scikit_learns_with_sample_weight(kind, proba):
    case = case_of(kind, proba)
    rs, (X, _, weight) = case.open(), case.train
    for index, features in ((0, ["a"]), (len(rs) - 1, ["a", "b"])):
        model = rs[index]

        def respond(rows, model=model):
            rows = rows[list(getattr(model, "feature_names_in_", rows))]
            if proba:
                return model.predict_proba(rows)[:, 1]
            return model.predict(rows) if proba is None else model.predict(rows) == "yes"

        found = rs.partial_dependence(features, models=[index], response="proba" if proba else "label")
        values = {name: found.index.unique(name).to_numpy() for name in features}
        theirs = partial_dependence(Scored(respond), X, features, custom_values=values, sample_weight=weight)
        assert_allclose(found["mean"], theirs["average"].ravel(), rtol=1e-9, atol=1e-12)


def studies(kind, proba, scale=1.0):
    """Of rows with whole weights, and of those rows repeated."""
    case = case_of(kind, proba)
    rs, (X, y, _) = case.open(), case.test
    times = np.random.default_rng(0).integers(0, 5, len(X))
    again = np.repeat(np.arange(len(X)), times)
    rs.add_data("weighted", X, y, times * scale)
    rs.add_data("repeated", X.iloc[again].reset_index(drop=True), y.iloc[again].reset_index(drop=True))
    target = Target.on(rs.train, 0 if proba is None else 1, bool(proba))
    family, rows = rs._table.family, map(rs._table.rows_of, ("weighted", "repeated"))
    return rs, *(Study(effects_of(family, each, None, target), target.units) for each in rows)


def numbers(study):
    found = [study.pair("a", "b").h, study.pair("a", "b").interaction, study.lines("models", "a").values()]
    for kind in ("models", "rows"):
        summary = study.summary(kind, "a")
        found += [summary.importance, summary.disagreement, summary.standard.mean, summary.centred.mean]
    bars, actual = study.ruler("a").histogram(), plots.actual_means(study, "a")
    return np.concatenate(
        [np.ravel(each) for each in [*found, bars / bars.sum(), [] if actual is None else actual]]
    )


@every_family
def test_a_whole_weight_counts_as_that_many_rows(kind, proba):
    _, weighted, repeated = studies(kind, proba)
    assert_allclose(numbers(weighted), numbers(repeated), rtol=1e-9, atol=1e-7)
    assert weighted.likely_pairs() == repeated.likely_pairs()


@pytest.mark.parametrize("scale", [1e-40, 1e40])
def test_the_unit_of_the_weights_changes_nothing(scale):
    _, weighted, repeated = studies("mixed_cards", False, scale)
    assert_allclose(numbers(weighted), numbers(repeated), atol=1e-7)
    case = weighted_case("enumerated")
    X, y, weight = case.train
    rs = case.open(train=(X, y, weight * scale))
    column, some = (
        rs.column(rs.add_monotonicity("b", on="average", response="label")),
        range(0, len(rs), len(rs) // 12),
    )
    means = [[weight @ (rs[i].predict(X.assign(b=b)) == "yes") for b in (0, 2, 5)] for i in some]
    assert_array_equal(column[some], (np.diff(means) >= -1e-9).all(axis=1))
    assert not column[some].all()


def test_clusters_of_rows_are_described_by_weight():
    _, study, _ = studies("enumerated", False)
    found, lines, weight = (
        study.clusters("rows", "a"),
        study.lines("rows", "a").values(),
        study.answers.rows.weight,
    )
    assert_allclose(found.shares, np.bincount(found.of_line, weight) / weight.sum(), atol=1e-12)
    inside = found.of_line == 0
    assert_allclose(found.means[0], np.average(lines - lines[0], axis=1, weights=weight * inside), atol=1e-12)
    mark = separating(study, "rows", "a")[0][0]
    axis = study.axis(mark.feature)
    meets = axis.level_of_row == axis.labels.index(mark.condition)
    assert_allclose(
        [mark.inside, mark.outside], [np.average(meets, weights=weight * side) for side in (inside, ~inside)]
    )


def test_rows_of_no_weight_can_still_be_highlighted():
    _, study, _ = studies("enumerated", False)
    members = np.flatnonzero(study.answers.rows.weight == 0)
    found = plots.Highlighted(members, {}).summary(study, "rows", "a")
    assert_allclose(found.standard.mean, study.lines("rows", "a").values(members).mean(axis=1))
    assert study.ruler("a").difference(members) == 0


def test_it_is_an_error_if_models_refuse_every_row_that_has_weight():
    X, y, _ = weighted_case("classifiers").train
    rs = RashomonSet([LogisticRegression().fit(X.fillna(0), y)], train=(X, y, X["a"].isna() * 1.0))
    with pytest.raises(ValueError, match="that has any weight"):
        rs.partial_dependence("b")
