import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from var_widget import RashomonSet
from var_widget.analysis.alike import correlated_groups
from var_widget.rashomon import table_of


def test_text_of_many_values_is_grouped_with_what_it_decides_and_nothing_else():
    rng = np.random.default_rng(0)
    rate, zone, other = rng.random(600), rng.integers(12, size=600), rng.integers(200, size=600)
    X = pd.DataFrame({"rate": rate, "grade": (35 * rate).astype(int).astype(str), "noise": rng.random(600)})
    X = X.assign(zip=zone.astype(str), region=(zone % 2).astype(str), shop=other.astype(str))
    X = X.assign(name=[f"person {i}" for i in range(600)])
    y = rate > 0.5
    table = table_of(RashomonSet([DummyClassifier().fit(X, y)], test=(X, y)))
    found = correlated_groups(table.family, table.test, list(X))
    assert sorted(found) == [("rate", "grade"), ("zip", "region")]
