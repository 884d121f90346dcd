"""Four tabs on a million selected models, and mcr(), against the fit of treefarms and a NumPy loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Result, seconds
from benchmarks.sets import standard_set
from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget

LOOPED = 1000  # trees; the loop's time is scaled from these to the whole set


def predict(tree, X):
    if "prediction" in tree:
        return tree["prediction"]
    return np.where(X[tree["feature"]], predict(tree["true"], X), predict(tree["false"], X))


def loop_seconds(fitted, features):
    """Each tree's loss, and its loss with each feature permuted once. Reading the trees is not timed."""
    rng, model_set = np.random.default_rng(0), fitted.rset.model_set
    trees = [model_set.get_tree_at_idx_raw(int(i)) for i in rng.choice(model_set.model_count, LOOPED)]
    X, y = np.ascontiguousarray(fitted.train[0].to_numpy(bool).T), fitted.train[1].to_numpy()
    owned = [fitted.train[0].columns.str.startswith(f"{name}<")[:, None] for name in features]
    tables = [X, *(np.where(own, X[:, rng.permutation(len(y))], X) for own in owned)]
    taken = seconds(lambda: [[np.mean(predict(tree, each) != y) for each in tables] for tree in trees], 1)
    return taken * model_set.model_count / LOOPED


def open_tab(wire, name, params):
    wire.ask("tab", name=name, params=params)
    if wire.widget._tab["error"]:
        raise RuntimeError(wire.widget._tab["error"])


def run() -> Iterator[Result]:
    huge, rng = standard_set("compas_huge"), np.random.default_rng(0)
    # COMPAS has no gaps or groups of its own: a tenth of each feature is blanked, and six groups are drawn.
    X, y = huge.test[0].astype(float), huge.test[1]
    features = RashomonSet(huge.rset)._table.family.features
    for name in features:
        X.loc[rng.random(len(X)) < 0.1, X.columns.str.startswith(f"{name}<")] = np.nan
    w = VARWidget(huge.rset, test=(X, y), groups=rng.integers(6, size=len(y)))
    w.selected, wire = rng.choice(len(w.models), 1_000_000, replace=False), Wire(w)
    for name in ("importance", "missing", "groups", "disagreement"):
        taken = seconds(partial(open_tab, wire, name, {}), 1)
        yield Result(
            f"The {name} tab, compas_huge, a million selected", taken, huge.fit_seconds, "treefarms' fit", 1
        )

    taken = seconds(RashomonSet(huge.rset).mcr, 1)
    loop = f"a NumPy loop, scaled from {LOOPED:,} trees"
    yield Result("mcr(), compas_huge", taken, loop_seconds(huge, features), loop, 500)

    beyond = standard_set("compas_beyond")
    taken = seconds(RashomonSet(beyond.rset, sample=1000).mcr, 1)
    yield Result("mcr(), all of compas_beyond", taken, beyond.fit_seconds, "treefarms' fit", 1)
