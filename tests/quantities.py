"""The problem of `tests/kinds.py` with a quantity for its target, and a source of each kind of model."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor

from tests.kinds import made_once, made_up_rows
from var_widget import RashomonSet

KINDS = ["cart", "regressors", "fitted_trees", "scorecards", "mixed"]


def priced_rows(n_rows, weighted, seed):
    X, _, weight = made_up_rows(n_rows, 2, weighted, seed)
    known = X.fillna(2.5)
    noise = np.random.default_rng(seed).normal(0, 300, n_rows)
    return (
        X,
        (5000 + 400 * known["a"] - 250 * known["b"] + 60 * known["a"] * known["c"] + noise).rename("price"),
        weight,
    )


@dataclass(eq=False)
class Case:
    kind: str
    train: tuple
    test: tuple
    later: tuple

    def open(self, **keywords):
        return RashomonSet(getattr(self, self.kind)(), **{"train": self.train, "test": self.test} | keywords)

    @made_once
    def cart(self):
        X, y, w = self.train
        trees = (
            DecisionTreeRegressor(max_depth=1 + seed % 4, max_features=2, random_state=seed)
            for seed in range(40)
        )
        return [tree.fit(X.drop(columns="g"), y, w) for tree in trees]

    @made_once
    def regressors(self):
        models = [
            make_pipeline(SimpleImputer(), LinearRegression()),
            DecisionTreeRegressor(max_depth=2, random_state=0),
            RandomForestRegressor(5, max_depth=3, random_state=0),
        ]
        return [model.fit(self.train[0].drop(columns="g"), self.train[1]) for model in models]

    @made_once
    def fitted_trees(self):
        return list(_fitted(self.train[2] is not None, "trees"))

    @made_once
    def scorecards(self):
        return list(_fitted(self.train[2] is not None, "scorecards"))

    def mixed(self):
        trees = RashomonSet(self.cart(), train=self.train)
        return [trees[3], trees, *self.regressors(), *self.scorecards()[:2]]


@cache
def _fitted(weighted, models):
    X, y, weight = priced_rows(200, weighted, 0)
    settings = {"max_tests": 4, "exclude": "g", "test_size": 0, "sample": 30, "progress": False}
    return RashomonSet.fit(X, y, sample_weight=weight, models=models, **settings)


@cache
def quantity_case(kind, weighted=False):
    return Case(kind, *(priced_rows(n, weighted, seed) for seed, n in enumerate((200, 80, 90))))
