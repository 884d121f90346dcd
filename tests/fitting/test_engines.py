"""Every engine against brute force, on small tables where objectives and classes often tie."""

import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest

from benchmarks.sets import fit_treefarms
from var_widget import RashomonSet
from var_widget.fitting.engines import find_trees, is_installed
from var_widget.fitting.problem import Bound, Problem

needs_treefarms = pytest.mark.skipif(not is_installed("treefarms"), reason="treefarms is not installed")


def random_problem(seed):
    rng = np.random.default_rng(seed)
    n, n_classes = rng.choice([12, 30, 100, 200, 333]), rng.choice([2, 2, 3, 12])
    X = rng.random((n, 4)) < rng.uniform(0.1, 0.7, 4)
    X[0], X[1] = True, False
    X[:, 3] = [X[:, 2], ~X[:, 2], X[:, 3], X[:, 3]][seed % 4]
    y = np.where(rng.random(n) < 0.3, rng.integers(0, n_classes, n), X @ [1, 2, 3, 0] % n_classes)
    price = float(rng.choice([0.01, 0.02, 0.013, 0.001, 0.1]))
    return Problem(X, np.unique(y, return_inverse=True)[1], 0 if seed % 10 == 3 else 4, price)


def every_tree(problem, rows, levels):
    """Each tree, as a class or (cut, yes, no), with its objective."""
    counts = np.bincount(problem.y[rows])
    label = int(np.flatnonzero(counts == counts.max())[-1])
    found = {label: (rows.sum() - counts.max()) / len(rows) + problem.regularization}
    for cut, passes in enumerate(problem.passes.T if levels else ()):
        if (rows & passes).any() and (rows & ~passes).any():
            yes, no = (every_tree(problem, rows & side, levels - 1) for side in (passes, ~passes))
            pairs = ((a, b) for a in yes for b in no if not (isinstance(a, int) and a == b))
            found |= {(cut, a, b): yes[a] + no[b] for a, b in pairs}
    return found


def listed(graph):
    @cache
    def under(node):
        trees = []
        for option in range(graph.first[node], graph.first[node + 1]):
            cut, yes, no = (int(column[option]) for column in (graph.cut, graph.yes, graph.no))
            trees += [yes] if cut < 0 else [(cut, a, b) for a in under(yes) for b in under(no)]
        return trees

    return [
        (tree, value)
        for root, value in zip(graph.roots, graph.objective, strict=True)
        for tree in under(root)
    ]


@pytest.mark.parametrize("seed", [*range(25), 31, 46, 50, 59])
def test_each_engine_gives_exactly_the_trees_within_the_bound_in_one_order(seed):
    problem = random_problem(seed)
    if not problem.depth_budget:  # brute force needs fewer cuts where depth has no limit
        problem = Problem(problem.passes[:, :3], problem.y, 0, problem.regularization)
    trees = every_tree(problem, np.ones(len(problem.y), bool), 3)
    best = float(min(trees.values()))
    bound, limit = [
        (Bound("rashomon_bound", best + 0.15), best + 0.15),
        (Bound("rashomon_bound_adder", 0.15), best + 0.15),
        (Bound("rashomon_bound_multiplier", 0.25), best * 1.25),
        (Bound("rashomon_bound_adder", 0.0), best),
        (Bound("rashomon_bound", 1e9), 1e9),
    ][seed % 5]
    expected = {tree: value for tree, value in trees.items() if value <= limit + 1e-12}
    found = listed(find_trees("builtin", problem, bound))
    assert len(found) == len(expected)
    assert dict(found) == pytest.approx(expected)
    assert [value for _, value in found] == sorted(value for _, value in found)
    for engine in ("praxis", "treefarms"):
        if is_installed(engine):
            assert listed(find_trees(engine, problem, bound)) == found


@pytest.mark.parametrize("engine", ["praxis", "treefarms"])
def test_with_no_other_engine_installed_fit_gives_the_same_models(people, monkeypatch, engine):
    if not is_installed(engine):
        pytest.skip(f"{engine} is not installed")
    with_it = RashomonSet.fit(*people, prune=False, engine=engine)
    for package in ("praxis", "treefarms"):
        monkeypatch.setitem(sys.modules, package, None)
    without = RashomonSet.fit(*people, prune=False, depth_budget=4)
    assert without.report.settings.loc["engine", "value"] == "builtin"
    assert len(with_it) > 100
    pd.testing.assert_frame_equal(with_it.metrics(), without.metrics())
    with pytest.raises(ImportError, match="engine='builtin'"):
        RashomonSet.fit(*people, engine=engine)


@needs_treefarms
def test_settings_of_treefarms_in_this_process_do_not_reach_a_fit(people, quick):
    from treefarms import TREEFARMS

    X, y = people[0][["owner"]], people[1]
    before = quick(*people).column("objective")
    TREEFARMS({"balance": True, "model_limit": 3, "rashomon_bound": 0.9}).fit(X, y)
    after = quick(*people).column("objective")
    fit_treefarms(X, y, 2, 0.01, 0.01)  # leaves treefarms as other tests expect it
    assert np.array_equal(before, after)


def test_the_papers_settings_give_the_set_that_treefarms_gives(standard_set):
    rset, (X, y), *_ = standard_set("compas_paper")
    settings = {"depth_budget": 5, "regularization": 0.02, "rashomon_bound_adder": 0.03}
    rs = RashomonSet.fit(X, y, test_size=0, thresholds=list(X.columns), **settings)
    assert rs.column("objective") == pytest.approx(np.sort(RashomonSet(rset).column("objective")))


def test_a_long_table_is_guessed_from_a_sample_and_fitted_whole(quick):
    X = pd.DataFrame({"x": np.arange(60_000) % 10})
    y = (X["x"] > 3) ^ (np.arange(len(X)) < 7)
    rs = quick(X, y, test_size=0, n_estimators=2)
    assert "50,000 of" in rs.report.settings.loc["n_estimators", "why"]
    assert rs.column("train_loss")[0] == 7 / len(X)
