"""Generated tables whose features have known roles, with the verdicts that the Importance tab owes them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from var_widget import RashomonSet
from var_widget.widget.state import State, opened
from var_widget.widget.tabs import Tabs

N_ROWS = 2_000
NO_GAIN = ("noise", "unused")


def tab(rs: RashomonSet, **params: Any) -> dict[str, Any]:
    """The tab's data, with its `verdicts` by feature."""
    # Without a whole widget, whose header and surface would take longer than the tab.
    state = opened(State(), rs, {"x": rs.columns[0], "y": rs.columns[0], "mode": "dots"})
    shown = Tabs(state.loaded.table).show("importance", params, state, 0)
    assert shown["error"] is None, shown["error"]
    data = shown["data"]
    return data | {"verdicts": {"+".join(row["features"]): row["verdict"] for row in data["features"]}}


def _normal(rng: np.random.Generator, *names: str) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(N_ROWS, len(names))), columns=names)


def _labels(rng: np.random.Generator, log_odds: Any) -> Any:
    return (rng.logistic(size=N_ROWS) < log_odds).astype(int)


def needed_feature(rng: np.random.Generator) -> bool:
    X = _normal(rng, "signal", "weak", "noise")
    found = tab(RashomonSet.fit(X, _labels(rng, 2 * X["signal"] + 0.2 * X["weak"])))["verdicts"]
    return found["signal"] == "needed" and "needed" not in (found["weak"], found["noise"])


def near_duplicates(rng: np.random.Generator) -> bool:
    """Neither is needed, the pair is, and the tab offers it."""
    X = _normal(rng, "score", "noise")
    X["bureau"] = X["score"] + rng.normal(0, 0.05, N_ROWS)
    rs = RashomonSet.fit(X, _labels(rng, 2 * X["score"]))
    data = tab(rs, sets=[["score", "bureau"]])
    needed = [name for name, verdict in data["verdicts"].items() if verdict == "needed"]
    is_offered = data["groups"] == [["score", "bureau"]]
    return needed == ["score+bureau"] and is_offered and bool(rs.cost_of_dropping()["within_bound"].all())


def pure_noise(rng: np.random.Generator) -> bool:
    """No column has anything to do with the label."""
    found = tab(RashomonSet.fit(_normal(rng, "a", "b", "c"), _labels(rng, 0)))["verdicts"]
    return all(verdict in NO_GAIN for verdict in found.values())


def xor_pair(rng: np.random.Generator) -> bool:
    X = _normal(rng, "a", "b", "noise")
    found = tab(RashomonSet.fit(X, _labels(rng, 2 * np.sign(X["a"] * X["b"]))))["verdicts"]
    return found["a"] == found["b"] == "needed" and found["noise"] in NO_GAIN


def proxy(rng: np.random.Generator) -> bool:
    """The label follows a protected column, which is kept from the models. They need its proxy instead."""
    X = _normal(rng, "income", "noise").assign(race=rng.choice(["a", "b"], N_ROWS))
    X["district"] = (X["race"] == "a") ^ (rng.random(N_ROWS) < 0.05)
    rs = RashomonSet.fit(X, _labels(rng, X["income"] + 3 * (X["race"] == "a") - 1.5), exclude="race")
    data = tab(rs)
    alone, beyond = (rs.reliance("district", kind="difference", given=given) for given in (None, "race"))
    return (
        (data["verdicts"]["race"], data["verdicts"]["district"]) == ("unavailable", "needed")
        and data["groups"] == [["district", "race"]]
        and np.abs(beyond).max() < alone.max() / 5
    )


def uncommon_label(rng: np.random.Generator) -> bool:
    """Just over a fifth of the rows are positive, so at a threshold of a half few are predicted to be."""
    X = pd.DataFrame(rng.normal(size=(5_000, 3)), columns=["signal", "a", "b"])
    found = tab(RashomonSet.fit(X, rng.logistic(size=len(X)) < 0.8 * X["signal"] - 1.5))["verdicts"]
    return found["signal"] == "needed" and found["a"] in NO_GAIN and found["b"] in NO_GAIN


TABLES: dict[str, Callable[[np.random.Generator], bool]] = {
    "A needed feature": needed_feature,
    "Two near-duplicates": near_duplicates,
    "Pure noise": pure_noise,
    "An XOR pair": xor_pair,
    "A proxy for a protected column": proxy,
    "An uncommon label": uncommon_label,
}
