"""Partial dependence beside scikit-learn's, and the Effects tab beside treefarms' fit."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.inspection import partial_dependence
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import Result, peak_bytes, seconds
from benchmarks.sets import data_folder, standard_set
from tests.browser.wire import Wire
from var_widget import RashomonSet, VARWidget


def one_tree(table: str, raw: bool) -> Iterator[Result]:
    """Every one-way effect of one tree. scikit-learn gets a tree of its own, as large, and the same grids.

    With raw training rows the grids are their values. With binary ones they are one value between each two
    cuts, which leaves scikit-learn the least to do.
    """
    fitted = standard_set(f"{table}_huge")
    features = RashomonSet(fitted.rset)._table.family.features
    rows = pd.read_csv(data_folder() / f"{table}.csv", sep=";").sample(len(fitted.train[1]), random_state=0)
    X, y = rows[list(features)].astype(float), rows.iloc[:, -1]
    rs = RashomonSet(fitted.rset, train=(X, y) if raw else None)
    model = len(rs) // 2
    leaves = int(rs.metrics("n_leaves", models=[model]).iloc[0, 0])
    peer = DecisionTreeClassifier(max_leaf_nodes=leaves).fit(X, y)

    def ours() -> dict[str, pd.DataFrame]:
        return {name: rs.partial_dependence(name, models=[model], response="proba") for name in features}

    def theirs() -> None:
        for name in features:
            partial_dependence(peer, X, [name], custom_values={name: grids[name]}, method="brute")

    first = seconds(ours, repeat=1)
    grids = {name: np.nan_to_num(t.index if raw else t.index.right, posinf=1e6) for name, t in ours().items()}
    what, brute = (
        f"One-way effects of one {table} tree, {'raw' if raw else 'binary'} rows",
        seconds(theirs, 7),
    )
    yield Result(what, seconds(ours, 7), brute, "scikit-learn", 10)
    yield Result(f"{what}, first call (finds the grids)", first, brute, "scikit-learn")


def tab(name: str, selected: int | None, **params: str) -> Result:
    """From the browser's request to the encoded answer, in a widget that has only drawn its plot."""
    fitted = standard_set(name)

    def opener():
        widget = VARWidget(fitted.rset)
        if selected:
            widget.selected = np.random.default_rng(0).choice(len(widget.models), selected, replace=False)
        wire = Wire(widget)

        def open_tab() -> None:
            wire.ask("tab", name="effects", params=params)
            assert widget._tab["error"] is None, widget._tab["error"]
            widget.close()

        return open_tab

    what = ", ".join(
        [f"Effects tab of {name}", f"{selected:,} selected" if selected else "all", *params.values()]
    )
    took = min(seconds(opener(), repeat=1) for _ in range(2))
    return Result(what, took, fitted.fit_seconds, "treefarms fit", 1, peak_bytes=peak_bytes(opener()))


def run() -> Iterator[Result]:
    for table in ("compas", "fico"):
        yield from one_tree(table, raw=True)
        yield from one_tree(table, raw=False)
        yield tab(f"{table}_huge", None)
        yield tab(f"{table}_huge", 1_000_000)
        for params in ({"style": "clustered"}, {"lines": "rows"}, {"view": "two-way"}):
            yield tab(f"{table}_huge", None, **params)
