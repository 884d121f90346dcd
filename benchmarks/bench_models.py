"""A sorted page of the Models table, and one tree's predictions."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import Result, seconds
from benchmarks.sets import data_folder, standard_set
from var_widget import RashomonSet

ROWS = 1_000_000


def run() -> Iterator[Result]:
    rset, train, test, _ = standard_set("compas_huge")
    rs = RashomonSet(rset, test=test)
    yield from pages(rs)
    yield from predictions(rs, train)
    yield from deep_predictions()


def pages(rs: RashomonSet) -> Iterator[Result]:
    """The whole tab as the browser asks for it: the page, its cells, and the first model's details."""
    from var_widget.widget.panel import Context
    from var_widget.widget.panels.models import PANEL
    from var_widget.widget.panels.models_table import PAGE_ROWS
    from var_widget.widget.state import State, opened

    state = opened(State(), rs, {})
    rng = np.random.default_rng(0)
    rs.add_column("distinct", np.where(rng.random(len(rs)) < 0.1, np.nan, rng.random(len(rs))))

    def show(column: str, page: int) -> None:
        params = {**PANEL.defaults, "sort": f"column:{column}", "descending": True, "page": page}
        params["columns"] = list(dict.fromkeys([column, "test_acc_all", "test_f1_all", "n_leaves"]))
        assert PANEL.compute(Context(state, params, {}), params)["sort"] == f"column:{column}"

    for column in ("test_acc_all", "test_f1_all", "n_leaves", "distinct"):
        peer = seconds(partial(np.argsort, rs.column(column)), repeat=2)
        for which, page in (("first", 0), ("middle", len(rs) // PAGE_ROWS // 2)):
            ours = seconds(partial(show, column, page), repeat=5)
            yield Result(f"compas_huge: {which} page by {column}", ours, peer, "np.argsort", target=5)


def predictions(rs: RashomonSet, train: tuple[pd.DataFrame, pd.Series]) -> Iterator[Result]:
    tree = rs[int(rs.column("n_leaves").argmax())]
    raw = pd.read_csv(data_folder() / "compas.csv", sep=";")
    for kind, (X, y) in (("raw", (raw.iloc[:, :-1], raw.iloc[:, -1])), ("binary", train)):
        many = X.sample(ROWS, replace=True, random_state=0, ignore_index=True)
        forms = {f"{kind} DataFrame": (X, many)}
        if kind == "binary":
            for dtype in (np.float32, np.int64):
                forms[f"{dtype.__name__} array"] = (X.to_numpy(), np.ascontiguousarray(many, dtype))
        for name, (few, rows) in forms.items():
            peer = DecisionTreeClassifier(max_leaf_nodes=tree.n_leaves, random_state=0).fit(few, y)
            yield _against(f"{tree.n_leaves} leaves, {name}", tree, peer, rows)


def deep_predictions() -> Iterator[Result]:
    raw = pd.read_csv(data_folder() / "fico.csv", sep=";")
    X, y = raw.iloc[:, :-1], raw.iloc[:, -1]
    many = X.sample(ROWS, replace=True, random_state=0, ignore_index=True)
    for leaves in (50, 200, None):
        peer = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X, y)
        tree = RashomonSet([peer], train=(X, y))[0]
        what = f"scikit-learn's {tree.n_leaves:,} leaves"
        yield _against(f"{what}, raw DataFrame", tree, peer, many)
        on_arrays = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X.to_numpy(), y)
        yield _against(f"{what}, float32 array", tree, on_arrays, np.ascontiguousarray(many, np.float32))


def _against(what: str, tree: object, peer: DecisionTreeClassifier, rows: object) -> Result:
    ours, theirs = (seconds(partial(model.predict, rows)) for model in (tree, peer))
    return Result(f"predict a million rows: {what}", ours, theirs, "DecisionTreeClassifier", target=1)
