"""Scores from probabilities and under weights, for every tree of a huge set."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.harness import Result, seconds
from benchmarks.sets import Fitted, standard_set
from var_widget import RashomonSet

LOOP_SAMPLE = 200


def first_use(fitted: Fitted, column: str, weight: np.ndarray | None = None) -> float:
    """A column of a set that has computed only `n_leaves`, as after the first view."""
    times = []
    for _ in range(3):
        rs = RashomonSet(fitted.rset, test=(*fitted.test, weight))
        rs.column("n_leaves")
        times.append(seconds(lambda rs=rs: rs.column(column), repeat=1))
    return min(times)


def run() -> Iterator[Result]:
    fitted, rng = standard_set("compas_huge"), np.random.default_rng(0)
    rs, (X, y) = RashomonSet(fitted.rset), fitted.test
    trees = [rs[index] for index in rng.choice(len(rs), LOOP_SAMPLE)]
    loop = seconds(lambda: [roc_auc_score(y, tree.predict_proba(X)[:, 1]) for tree in trees])
    auc = first_use(fitted, "test_auc_all")
    yield Result("Test AUC, compas_huge", auc, loop * len(rs) / LOOP_SAMPLE, "a loop of roc_auc_score", 5000)

    plain, weight = first_use(fitted, "test_acc_all"), rng.lognormal(size=len(y))
    for what, column in (("accuracy", "test_acc_all"), ("Brier score", "test_brier_all")):
        ours = first_use(fitted, column, weight)
        yield Result(f"Weighted {what}, compas_huge", ours, plain, "unweighted accuracy", 0.5)
