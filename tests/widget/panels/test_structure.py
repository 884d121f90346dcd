from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from tests.browser.wire import Wire
from tests.oracle import CUTS, random_case
from tests.sources.test_praxis import fitted, table
from tests.trees.test_paths import nodes
from var_widget import RashomonSet, VARWidget
from var_widget.widget.panels.structure import PANEL


class Tab:
    def __init__(self, source, **options):
        self.w = VARWidget(source, mode="dots", **options)
        self.wire = Wire(self.w)

    def show(self, **params):
        self.wire.ask("tab", name="structure", params=params)
        assert self.w._tab["error"] is None
        return self.w._tab["data"]

    def act(self, action, **args):
        return self.wire.ask("act", tab="structure", action=action, args=args)["error"]

    def picks(self, action, **args):
        """What an action selects. The selection is then put back."""
        before = self.w.selected
        assert self.act(action, **args) is None
        picked, self.w.selected = self.w.selected.tolist(), before
        return picked


def rule_holders(case, indices):
    """The trees with each rule, which is a label and the points of a grid that get it."""
    grid = pd.DataFrame(np.r_[np.nan, 0:6][np.indices((7, 7, 7)).reshape(3, -1).T], columns=list("abc"))
    passes = {name: grid[column].to_numpy() <= at for name, (column, at) in CUTS.items()}
    holders = defaultdict(list)
    for index in indices:
        for way, (kind, label) in nodes(case, case.trees[index]):
            if kind == "leaf":
                reach = np.all([passes[name] == side for name, side in way], axis=0)
                holders[reach.tobytes(), label].append(index)
    return holders


def wine_trees(n):
    X, y = load_wine(return_X_y=True, as_frame=True)
    trees = [DecisionTreeClassifier(max_depth=3, splitter="random", random_state=i) for i in range(n)]
    return [tree.fit(X, y) for tree in trees], (X, y)


@pytest.mark.parametrize(("seed", "sample"), [(0, None), (3, 50)])
def test_rules_are_ranked_by_the_trees_that_have_them_and_select_those(seed, sample):
    case = random_case(seed)
    tab = Tab(case.rset, sample=sample)
    tab.w.selected = tab.w.models.index[::2]
    holders = rule_holders(case, tab.w.selected.tolist())
    first = tab.show()
    pages = range(-(-first["rulePage"]["total"] // first["rulePage"]["size"]))
    rules = [rule for page in pages for rule in tab.show(page=page)["rules"]]
    assert [rule["models"] for rule in rules] == sorted(map(len, holders.values()), reverse=True)
    picked = [(rule["outcome"], tab.picks("select_rule", leaf=rule["leaf"])) for rule in rules]
    assert sorted(picked) == sorted((f"predict {label}", held) for (_, label), held in holders.items())
    assert len({(*sorted(rule["exact"]), rule["outcome"]) for rule in rules}) == len(rules)


def test_every_part_selects_as_many_models_as_its_height_says():
    tab = Tab(random_case(0).rset, filters={"n_leaves": (5, None)})
    data = tab.show()
    assert data["models"] == (tab.w.models.column("n_leaves") >= 5).sum() < len(tab.w.models)
    assert sum(part["models"] for part in data["parts"] if not part["path"]) == data["models"]
    assert {part["kind"] for part in data["parts"]} == {"test", "leaf", "lump"}
    for part in data["parts"]:
        assert part["height"] * 2 ** len(part["path"]) == pytest.approx(part["models"] / data["models"])
        place = {name: part[name] for name in ("path", "first", "last")}
        assert len(tab.picks("select_part", **place)) == part["models"]


def test_zooming_in_on_a_lump_opens_it():
    trees, rows = wine_trees(300)
    tab = Tab(trees, train=rows)
    lump = max((part for part in tab.show()["parts"] if part["kind"] == "lump"), key=lambda p: p["models"])
    inside = [part for part in tab.show(zoom=lump)["parts"] if not part["path"]]
    assert {part["kind"] for part in inside} == {"test"}
    assert sum(part["models"] for part in inside) == lump["models"]
    assert lump["exact"] == f"{len(inside)} tests, from {inside[0]['text']} to {inside[-1]['text']}"


def test_a_zoom_that_no_model_in_scope_reaches_falls_back():
    tab = Tab(random_case(0).rset)
    one, other = [part for part in tab.show()["parts"] if not part["path"]][:2]
    assert tab.show(zoom={"path": [2 * one["first"]]})["zoom"]["tests"] == [one["text"]]
    tab.act("select_part", **other)
    assert tab.show()["zoom"] == {"path": [], "tests": [], "text": None}


def test_trees_among_other_classifiers_are_counted_and_the_others_named():
    trees, (X, y) = wine_trees(12)
    models = [GaussianNB().fit(X, y), *trees]
    tab = Tab(models, train=(X, y))
    second = [()] + [
        X.columns[[j for j in own.feature[[own.children_left[0], own.children_right[0]]] if j >= 0]]
        for own in (tree.tree_ for tree in trees)
    ]
    data = tab.show(depth=2)
    assert (data["inScope"], data["trees"]) == (13, 12)
    for name, count in zip(data["features"], data["testing"], strict=True):
        expected = [i for i, tested in enumerate(second) if name in tested]
        assert count == tab.show(filters=[[2, name]])["models"] == len(expected)
        assert not expected or tab.picks("select_filtered") == expected
    tab.w.selected = [0]
    assert (tab.show()["trees"], tab.show()["parts"], tab.show()["rules"]) == (0, [], [])


def test_the_roots_of_a_praxis_set_are_those_of_its_own_paths():
    _, X, y = table(0)
    model = fitted(X, y)
    roots = Counter(abs(model.get_tree_paths(i)[0][0][0]) - 1 for i in range(model.count_trees()))
    drawn = [part for part in Tab(model, train=(X, y)).show()["parts"] if not part["path"]]
    assert {part["text"]: part["models"] for part in drawn} == {
        X.columns[j].replace("<=", " ≤ "): count for j, count in roots.items()
    }


def test_the_tab_is_absent_without_trees():
    _, rows = wine_trees(0)
    assert not PANEL.available(RashomonSet([GaussianNB().fit(*rows)], train=rows)._table)
    assert not PANEL.available(RashomonSet(pd.DataFrame({"acc": [0.5, 0.6], "f1": [0.4, 0.7]}))._table)


def test_trees_with_no_test_have_a_rule_each():
    _, rows = wine_trees(0)
    tab = Tab([DecisionTreeClassifier(min_samples_split=999).fit(*rows) for _ in range(2)], train=rows)
    data = tab.show()
    assert [(part["text"], part["models"]) for part in data["parts"]] == [("predict 1", 2)]
    assert [(rule["conditions"], rule["models"]) for rule in data["rules"]] == [([], 2)]
    assert tab.picks("select_part", **data["parts"][0]) == [0, 1]


@pytest.mark.parametrize(
    ("action", "args", "says"),
    [
        ("select_part", {}, "needs a path"),
        ("select_part", {"path": [0] * 9}, "at most 3 turns"),
        ("select_part", {"path": [-1]}, "turn must be"),
        ("select_part", {"path": [0, 0, 0]}, "None of the models"),
        ("select_rule", {"leaf": "a"}, "rule must be"),
    ],
)
def test_a_bad_request_is_explained_and_keeps_the_selection(action, args, says):
    tab = Tab(random_case(0).rset, selected=[1, 2])
    assert says in tab.act(action, **args)
    assert tab.w.selected.tolist() == [1, 2]


@pytest.mark.parametrize("has_gaps", [False, True])
def test_shared_rules_say_or_missing_only_if_the_rows_have_gaps(has_gaps):
    case = random_case(0)
    X = case.X_test if has_gaps else case.X_test.fillna(0)
    rules = Tab(case.rset, test=(X, case.y_test)).show()["rules"]
    assert any("or missing" in each for rule in rules for each in rule["conditions"]) == has_gaps
