import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from tests.browser.tables import AXES, metrics, pareto, scattered
from tests.browser.wire import Wire
from tests.oracle import random_case
from var_widget import VARWidget


@pytest.mark.parametrize("seed", range(12))
def test_the_front_is_the_shown_models_that_none_dominates(seed):
    rng = np.random.default_rng(seed)
    table = (metrics(500, seed).drop(columns="kind") if seed % 2 else scattered(500, seed)).astype(float)
    table["f1"] = table.f1 - table.acc * rng.choice([0, 1, -1, 30])
    table = table.mask(rng.random(table.shape) < 0.03)
    table.loc[3, "acc"] = np.inf
    better = {name: str(rng.choice(["higher", "lower"])) for name in ("acc", "f1")}
    limit = table.leaves.median()
    w = VARWidget(table, **AXES, better=better, filters={"leaves": (None, limit)}, show_pareto=True)
    w.select_pareto()
    expected = pareto(table[table.leaves <= limit], better)
    assert w.selected.tolist() == expected
    front = w._overlay["front"]
    assert front["models"] == len(expected)
    assert set(zip(front["x"], front["y"], strict=True)) == set(
        map(tuple, table.loc[expected, ["acc", "f1"]].values)
    )


def test_a_front_too_long_to_draw_whole_is_still_selected_whole():
    line = np.linspace(0, 1, 30_000)
    table = pd.DataFrame({"acc": line, "f1": 1 - line, "leaves": line})
    w = VARWidget(table, **AXES, better={"acc": "higher", "f1": "higher"}, show_pareto=True)
    w.select_pareto()
    assert len(w.selected) == w._overlay["front"]["models"] == len(table)


def test_a_front_is_never_drawn_in_a_guessed_direction():
    w = VARWidget(metrics().rename(columns={"f1": "zed"}), x="acc", y="zed", show_pareto=True, selected=[1])
    assert w._overlay["front"] is None
    with pytest.raises(ValueError, match="which way is better for 'zed'"):
        w.select_pareto()
    w.y = "kind"
    with pytest.raises(ValueError, match="'kind' is text"):
        w.select_pareto()
    assert w.selected.tolist() == [1]


def test_the_band_waits_until_it_is_asked_for_and_lies_beside_the_best_test_score():
    case = random_case(0)
    w = VARWidget(case.rset, test=(case.X_test, case.y_test))
    w.update(x="test_acc[missing>=a]", y="test_loss_all")
    assert w.x in [column["name"] for column in w._source["columns"]]
    assert w._overlay["noise"] is None
    Wire(w).ask("band")
    lacks = case.X_test["a"].isna()
    on_part, on_all = (
        max(accuracy_score(case.y_test[rows], each) for each in case.predictions(case.X_test[rows]))
        for rows in (lacks, lacks | True)
    )
    part, loss = w._overlay["noise"]
    assert (part["high"], loss["low"]) == pytest.approx((on_part, 1 - on_all))
    assert part["high"] - part["low"] > loss["high"] - loss["low"] > 0
    w.update(x="n_leaves", y="train_acc")
    assert w._overlay["noise"] == []


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"guides": {"column": "acc"}}, "list of dicts"),
        ({"guides": [{"column": "ac"}]}, "Did you mean 'acc'"),
        ({"guides": [{"column": "acc", "hihg": 1}]}, "Did you mean 'high'"),
        ({"guides": [{"column": "acc", "low": 2, "high": 1}]}, "low end first"),
        ({"guides": [{"column": "acc"}] * 51}, "50 guides"),
        ({"better": {"acc": "high"}}, "Did you mean 'higher'"),
    ],
)
def test_a_bad_guide_or_direction_changes_nothing(traits, message):
    w = VARWidget(metrics(), **AXES, guides=[{"column": "f1", "high": np.float64(0.5)}])
    with pytest.raises((TypeError, ValueError), match=message):
        w.update(x="loss", **traits)
    assert (w.x, w.guides) == ("acc", [{"column": "f1", "low": None, "high": 0.5, "label": "f1"}])
