"""The built-in search under weights and squared error, against brute force and scikit-learn."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, zero_one_loss
from sklearn.utils.class_weight import compute_sample_weight

from tests.fitting.test_engines import listed, random_problem
from var_widget import RashomonSet
from var_widget.fitting import row_sums
from var_widget.fitting.engines import find_best_trees, find_trees, is_installed
from var_widget.fitting.problem import Bound, Problem


def leaf_of(problem, weight, rows):
    """A leaf's class, its loss, and what it predicts, from the definitions."""
    is_quantity = problem.y.dtype.kind == "f"
    target = problem.y[rows, None] if is_quantity else np.eye(problem.y.max() + 1)[problem.y[rows]]
    mean = np.average(target, axis=0, weights=weight[rows])
    label = int(np.flatnonzero(mean >= mean.max() - 1e-12)[-1])
    if problem.loss == "error":
        return label, weight[rows] @ (problem.y[rows] != label), label
    return label, weight[rows] @ ((target - mean) ** 2).sum(axis=1), tuple(mean.round(7))


def every_tree(problem):
    weight = np.ones(len(problem.y)) if problem.weight is None else problem.weight
    whole = weight.sum() if problem.loss == "error" else leaf_of(problem, weight, weight > 0)[1]
    a_row = 1 if not (weight % 1).any() else weight[weight > 0].mean()
    least = problem.min_leaf_rows * a_row if problem.min_leaf_rows > 1 else 0

    def under(rows, levels):
        if weight[rows].sum() < least:
            return []
        label, loss, prediction = leaf_of(problem, weight, rows)
        found = [(label, loss / whole + problem.regularization, prediction)]
        for cut, passes in enumerate(problem.passes.T if levels else ()):
            if (rows & passes).any() and (rows & ~passes).any():
                yes, no = (under(rows & side, levels - 1) for side in (passes, ~passes))
                pairs = ((a, b) for a in yes for b in no if a[2] is None or a[2] != b[2])
                found += [((cut, a[0], b[0]), a[1] + b[1], None) for a, b in pairs]
        return found

    return {tree: objective for tree, objective, _ in under(weight > 0, problem.depth_budget - 1)}


@pytest.mark.parametrize("weights", ["none", "counts", "fractions", "lopsided"])
@pytest.mark.parametrize("target", ["error", "squared", "quantity"])
@pytest.mark.parametrize("seed", range(6))
def test_the_search_gives_exactly_the_trees_of_brute_force_best_first(seed, target, weights):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    n = len(problem.y)
    weight = {
        "none": None,
        "counts": rng.integers(0, 4, n).astype(float),
        "fractions": rng.random(n) * (rng.random(n) < 0.9),
        "lopsided": rng.lognormal(30, 2, n),
    }[weights]
    y = 1e4 + problem.y + rng.normal(0, seed % 2, n) if target == "quantity" else problem.y
    loss, depth = "error" if target == "error" else "squared", [4, 4, 3, 4, 2, 4][seed]
    problem = replace(problem, y=y, loss=loss, weight=weight, depth_budget=depth)
    trees = every_tree(problem)
    values = np.sort(list(trees.values()))
    best, on_a_tree = values[0], values[len(values) // 3]
    bound, limit = [
        (Bound("rashomon_bound", on_a_tree), on_a_tree),
        (Bound("rashomon_bound_adder", 0.0), best),
        (Bound("rashomon_bound_multiplier", 0.3), best * 1.3),
        (Bound("rashomon_bound", 1e9), 1e9),
    ][(seed + len(weights)) % 4]
    found = listed(find_trees("builtin", problem, bound))
    expected = {tree: value for tree, value in trees.items() if value <= limit + 2e-10}
    assert len(found) == len(expected)
    assert dict(found) == pytest.approx(expected, abs=1e-9)
    assert (np.diff([value for _, value in found]) >= 0).all()


@pytest.mark.parametrize("target", ["error", "squared", "quantity"])
@pytest.mark.parametrize("depth", [4, 5])
def test_the_loop_for_many_tests_finds_what_the_table_of_triples_does(depth, target, monkeypatch):
    rng = np.random.default_rng(depth)
    passes = rng.random((200, 7)) < rng.uniform(0.2, 0.8, 7)
    y = (passes[:, :3].sum(axis=1) + rng.integers(0, 2, 200)) % 3
    y = y + rng.normal(size=200) if target == "quantity" else y
    problem = Problem(passes, y, depth, 0.01, "error" if target == "error" else "squared", rng.random(200))
    at_once = listed(find_trees("builtin", problem, bound := Bound("rashomon_bound_adder", 0.03)))
    monkeypatch.setattr(row_sums, "_FEW_TESTS", 0)
    assert len(at_once) > 20
    assert listed(find_trees("builtin", problem, bound)) == at_once


@pytest.mark.skipif(not is_installed("praxis"), reason="tree-praxis is not installed")
@pytest.mark.parametrize(
    ("n_tests", "depth", "n_classes"), [(70, 3, 2), (30, 4, 3), (10, 5, 2), (6, 6, 3), (6, 0, 2)]
)
def test_wide_and_deep_searches_give_the_trees_of_praxis_at_the_same_indices(n_tests, depth, n_classes):
    rng = np.random.default_rng(n_tests)
    X = rng.random((5000, 5))
    passes = X[:, np.arange(n_tests) % 5] <= rng.uniform(0.1, 0.9, n_tests)
    y = (X @ [1, 1, 1, 0.5, 0] + rng.normal(0, 0.3, len(X))).argsort().argsort() * n_classes // len(X)
    problem, bound = Problem(passes, y, depth, 0.005), Bound("rashomon_bound_adder", 0.02)
    found = listed(find_trees("builtin", problem, bound))
    assert len(found) > 20
    assert found == listed(find_trees("praxis", problem, bound))


def test_whole_weights_give_the_trees_of_repeated_rows(people, quick):
    X, y = (each.reset_index(drop=True) for each in people)
    times = np.random.default_rng(0).integers(0, 4, len(y))
    weighted = quick(X, y, sample_weight=times, test_size=0)
    rows = X.index.repeat(times)
    repeated = quick(X.loc[rows], y[rows], thresholds=weighted.report.tests, test_size=0)
    assert len(weighted) > 5
    assert np.array_equal(weighted.column("objective"), repeated.column("objective"))
    for index in weighted.index:
        assert np.array_equal(weighted[index].predict(X), repeated[index].predict(X))


def test_row_weights_go_with_their_rows_and_class_weights_only_to_the_search(people, quick):
    X, y = people
    weight = pd.Series(np.random.default_rng(0).random(len(y)), X.index)
    rs = quick(X, y, sample_weight=weight, class_weight={"yes": 3})
    train, test = rs.train.table.index, rs.test.table.index
    assert rs.train.weight == pytest.approx(weight[train].to_numpy())
    assert rs.test.weight == pytest.approx(weight[test].to_numpy())
    searched = weight[train] * compute_sample_weight({"yes": 3, "no": 1}, y[train])
    for index in rs.index[:: len(rs) // 5]:
        loss = zero_one_loss(y[train], rs[index].predict(X.loc[train]), sample_weight=searched)
        assert rs.column("objective")[index] == pytest.approx(loss + 0.01 * rs[index].n_leaves)
    given = quick(X, y, test=(X, y, weight))
    assert given.train.weight is None
    assert given.test.weight == pytest.approx(weight.to_numpy())


def test_balanced_classes_find_a_rare_label_that_the_error_rate_ignores():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.integers(0, 10, 3000)})
    y = rng.random(len(X)) < np.where(X["x"] > 7, 0.2, 0.005)
    assert not RashomonSet.fit(X, y, models="trees", loss="error", test_size=0)[0].predict(X).any()
    rs = RashomonSet.fit(X, y, models="trees", loss="error", class_weight="balanced", test_size=0)
    assert np.array_equal(rs[0].predict(X), X["x"] > 7)
    loss = zero_one_loss(y, X["x"] > 7, sample_weight=compute_sample_weight("balanced", y))
    price = rs.report.settings.loc["regularization", "value"]
    assert rs.column("objective")[0] == pytest.approx(loss + 2 * price)


def test_squared_loss_is_the_brier_score_as_a_share_of_the_variance(people):
    X, y = people[0], people[1] == "yes"
    rs = RashomonSet.fit(X, y, models="trees", test_size=0, prune=False)
    settings, objective = rs.report.settings["value"], rs.column("objective")
    assert 100 <= len(rs) <= 1_000_000
    assert (np.diff(objective) >= 0).all()
    for index in rs.index[:: len(rs) // 8]:
        share = brier_score_loss(y, rs[index].predict_proba(X)[:, 1]) / y.var(ddof=0)
        assert objective[index] == pytest.approx(share + settings["regularization"] * rs[index].n_leaves)
    few = RashomonSet.fit(X, y, thresholds=rs.report.tests, test_size=0, best=50, **settings)
    assert (few.total, few.column("objective").tolist()) == (len(rs), objective[:50].tolist())


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"loss": "squard"}, "Did you mean 'squared'"),
        ({"class_weight": "balance"}, "'balanced' or a dict"),
        ({"class_weight": {"yse": 2}}, "class_weight= has the label 'yse'"),
        ({"class_weight": {"yes": -1}}, "at least 0"),
        ({"class_weight": {"yes": 0}}, "Fewer than two labels"),
        ({"sample_weight": [1, 2]}, "weight"),
        ({"sample_weight": np.full(400, np.nan)}, "finite numbers"),
    ],
)
def test_a_bad_loss_or_weight_is_refused_with_its_name(people, quick, keywords, message):
    with pytest.raises(ValueError, match=message):
        quick(*people, **keywords)


@pytest.mark.parametrize("engine", [name for name in ("praxis", "treefarms") if is_installed(name)])
@pytest.mark.parametrize(
    "keywords", [{"loss": "squared"}, {"class_weight": "balanced"}, {"sample_weight": np.arange(400)}]
)
def test_an_engine_that_only_counts_errors_refuses_the_rest(people, quick, engine, keywords):
    with pytest.raises(ValueError, match=rf"cannot take .*{next(iter(keywords))}=.*engine='builtin'"):
        quick(*people, engine=engine, **keywords)


def test_a_search_past_the_limits_is_refused_with_the_depth_that_would_do(monkeypatch):
    X = np.random.default_rng(0).random((200, 60)) < 0.5
    settings = {"thresholds": [f"x{j}" for j in range(60)], "depth_budget": 7}
    with pytest.raises(ValueError, match=r"at most 22 tests, and there are 60\. You can pass depth_budget=5"):
        RashomonSet.fit(X, X[:, 0], loss="squared", **settings)
    for package in ("praxis", "treefarms"):
        monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ValueError, match="install tree-praxis"):
        RashomonSet.fit(X, X[:, 0], **settings)


def test_a_bound_of_too_many_trees_is_refused_and_still_gives_its_best(monkeypatch):
    rng = np.random.default_rng(0)
    passes = rng.random((500, 5)) < 0.5
    problem = Problem(passes, (passes.sum(axis=1) + rng.normal(0, 1, 500) > 2) * 1, 4, 0.002, "squared")
    bound = Bound("rashomon_bound_adder", 0.1)
    whole, is_whole = find_best_trees(problem, bound, 300)
    assert is_whole
    assert len(whole.roots) > 2000
    monkeypatch.setattr("var_widget.fitting.problem.MOST_REAL_TREES", 2000)
    with pytest.raises(MemoryError, match=r"over 2,000 trees .*best="):
        find_trees("builtin", problem, bound)
    some, is_whole = find_best_trees(problem, bound, 300)
    assert not is_whole
    assert listed(some)[:300] == listed(whole)[:300]
    with pytest.raises(MemoryError, match="too many to list"):
        find_best_trees(problem, bound, 10_000)


def test_the_best_of_billions_of_trees_are_found_and_the_set_says_what_it_covers():
    rng = np.random.default_rng(0)
    X = rng.random((1000, 25)) < 0.5
    y = X[:, :5].sum(axis=1) + rng.normal(0, 1, len(X)) > 2
    fit = partial(RashomonSet.fit, X, y, thresholds=[f"x{j}" for j in range(25)], loss="squared", best=100)
    narrow = fit(rashomon_bound_adder=0.02)
    with pytest.warns(UserWarning, match="too many trees"):
        wide = fit(rashomon_bound_adder=1)
    assert len(narrow) == 100
    assert np.array_equal(wide.column("objective"), narrow.column("objective"))
    assert not any("too many trees" in note for note in narrow.notes)
    assert any("rashomon_bound_adder=1 holds too many trees" in note for note in wide.notes)


@pytest.mark.parametrize("weights", ["none", "counts", "fractions"])
@pytest.mark.parametrize("seed", range(6))
def test_a_least_leaf_size_leaves_exactly_the_trees_that_keep_to_it(seed, weights):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    n = len(problem.y)
    weight = {"none": None, "counts": rng.integers(1, 4, n).astype(float), "fractions": rng.random(n)}[
        weights
    ]
    free = replace(problem, y=rng.lognormal(size=n), loss="squared", weight=weight)
    problem = replace(free, min_leaf_rows=n // 4)
    wanted = every_tree(problem)
    assert len(wanted) < len(every_tree(free))
    found = find_trees("builtin", problem, Bound("rashomon_bound", 100))
    assert dict(listed(found)) == pytest.approx(wanted)
