"""One small problem, with weights and gaps, and a source of each kind of model for it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from tests.checklists import checklists
from tests.scorecards.cases import search
from var_widget import RashomonSet
from var_widget.data.cuts import parse_cut
from var_widget.sources.source import Source

KINDS = ["enumerated", "cart", "classifiers", "trees", "checklists", "mixed", "mixed_trees"]
TWO_CLASS_KINDS = ["scorecards", "mixed_cards"]
KINDS += TWO_CLASS_KINDS


def made_up_rows(n_rows, n_classes, weighted, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(0, 6, (n_rows, 3)).astype(float), columns=["a", "b", "c"])
    score = X["a"] - X["b"] + X["c"] / 2 + rng.normal(0, 1.5, n_rows)
    y = pd.Series(np.array(["no", "yes", "zzz"])[pd.qcut(score, n_classes, labels=False)])
    X = X.mask(rng.random(X.shape) < 0.1).assign(g=rng.integers(0, 2, n_rows))
    return X, y, rng.lognormal(0, 1, n_rows) * (rng.random(n_rows) > 0.05) if weighted else None


def made_once(method):
    """A case's models are made once. Each caller gets a list of its own."""
    made = cache(method)
    return lambda case: list(made(case))


@dataclass(eq=False)
class Case:
    kind: str
    train: tuple
    test: tuple
    later: tuple

    def open(self, **keywords):
        keywords = {"train": self.train, "test": self.test} | keywords
        if self.kind == "checklists":
            return RashomonSet(checklists(keywords.pop("train"), keywords.pop("test")), **keywords)
        return RashomonSet(getattr(self, self.kind)(), **keywords)

    def enumerated(self):
        return [_fitted(len(set(self.train[1])), self.train[2] is not None)]

    @made_once
    def trees(self):
        return list(self.enumerated()[0])[::2][:40]

    def mixed_trees(self):
        return [*self.trees()[:2], *self.enumerated(), self.trees()[-1]]

    def mixed(self):
        (linear, cart, forest), trees = self.classifiers(), self.trees()
        lists = RashomonSet(checklists(self.train, None))
        return [linear, trees[3], *self.enumerated(), cart, lists, trees[5], forest]

    @made_once
    def scorecards(self):
        return list(_cards(self.train[2] is not None))

    def mixed_cards(self):
        return [*self.enumerated(), _cards(self.train[2] is not None)]

    @made_once
    def cart(self):
        X, y, w = self.train
        trees = (
            DecisionTreeClassifier(max_depth=1 + seed % 5, max_features=2, random_state=seed)
            for seed in range(40)
        )
        return [tree.fit(X.drop(columns="g"), y, w if seed % 2 else None) for seed, tree in enumerate(trees)]

    @made_once
    def classifiers(self):
        X, y = self.train[0].drop(columns="g"), self.train[1]
        models = [
            make_pipeline(SimpleImputer(), LogisticRegression()),
            DecisionTreeClassifier(max_depth=2, class_weight="balanced", random_state=0),
            RandomForestClassifier(5, max_depth=3, random_state=0),
        ]
        return [model.fit(X, y) for model in models]


@cache
def _fitted(n_classes, weighted):
    (X, y, w), cuts = (
        made_up_rows(200, n_classes, weighted, 0),
        {"a": [1.5, 3.5], "b": [1.5, 2.5], "c": [2.5]},
    )
    settings = {"depth_budget": 4, "regularization": 0.01, "rashomon_bound_adder": 0.06, "test_size": 0}
    return RashomonSet.fit(X, y, sample_weight=w, thresholds=cuts, exclude="g", **settings)


@cache
def _cards(weighted):
    """Missing values pass the tests of `c`, as they do not for the trees."""
    names = [f"{feature}<={cut + 0.5}" for feature in "abc" for cut in range(5)]
    cuts = [parse_cut(name).sending_missing(name[0] == "c") for name in names]
    X, y, w = made_up_rows(200, 2, weighted, 0)
    family, train = search(X, y, cuts, w, max_tests=4)
    return RashomonSet(Source(family.total, family, train))


@cache
def weighted_case(kind, n_classes=2, weighted=True):
    return Case(kind, *(made_up_rows(n, n_classes, weighted, seed) for seed, n in enumerate((200, 80, 90))))


def some_models(rs):
    """In a mixed set, these take in every family."""
    return np.unique(np.clip([0, 1, len(rs) // 2, len(rs) - 4, len(rs) - 2, len(rs) - 1], 0, len(rs) - 1))
