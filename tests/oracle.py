"""Small random sets, and slow answers about them that share no code with the package."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from tests.enumerated import TREEFARMS

CUTS = {
    "a<=1.5": ("a", 1.5),
    "a <= 3.5": ("a", 3.5),
    "b<=2.5": ("b", 2.5),
    "c:<3": ("c", 2.5),
    "a<=0.5": ("a", 0.5),
}
FEATURES = ["a", "b", "c"]
LABELS = [[0, 1], [-1, 1], ["no", "yes"], [2, 10, 33], [False, True], ["b", "a", "C"], [0.5, 2.5]]
SEEDS = range(len(LABELS))


def binarise(raw):
    return pd.DataFrame({name: (raw[column] <= at).astype(int) for name, (column, at) in CUTS.items()})


@dataclass
class Case:
    rset: object
    X_train: pd.DataFrame  # raw
    y_train: pd.Series
    X_test: pd.DataFrame  # raw, with missing values
    y_test: pd.Series

    @cached_property
    def trees(self):
        model_set = self.rset.model_set
        return [model_set.get_tree_at_idx_raw(i) for i in range(model_set.model_count)]

    @cached_property
    def classes(self):
        return sorted(set(self.y_train.tolist()))

    def walk(self, trees, raw):
        """For each tree: each row's label, and whether it met no missing value on the way."""
        by_text = np.array(sorted(self.classes, key=str))
        tests = [(raw[column].to_numpy(), at) for column, at in CUTS.values()]
        tests, always = [(values <= at, ~np.isnan(values)) for values, at in tests], np.ones(len(raw), bool)

        def descend(tree):
            if "prediction" in tree:
                return always * tree["prediction"], always
            passes, known = tests[tree["feature"]]
            (yes, yes_ok), (no, no_ok) = descend(tree["true"]), descend(tree["false"])
            return np.where(passes, yes, no), np.where(passes, yes_ok, no_ok) & known

        return [(by_text[label], covered) for label, covered in map(descend, trees)]

    def predictions(self, raw):
        return np.array([labels for labels, _ in self.walk(self.trees, raw)])

    def covered(self, raw):
        return np.array([covered for _, covered in self.walk(self.trees, raw)])

    def switched(self, raw, y, features):
        """The literal mean loss over all ordered pairs of different rows."""
        donor, receiver = np.nonzero(~np.eye(len(raw), dtype=bool))
        pairs = raw.iloc[receiver].reset_index(drop=True)
        for feature in features:
            pairs[feature] = raw[feature].to_numpy()[donor]
        return (self.predictions(pairs) != y.to_numpy()[receiver]).mean(axis=1)


def paths(tree):
    """For each leaf, its (binary column position, outcome) conditions."""
    if "prediction" in tree:
        return [[]]
    sides = (("true", 1), ("false", 0))
    return [[(tree["feature"], outcome), *rest] for side, outcome in sides for rest in paths(tree[side])]


@cache
def random_case(seed, noise=1.2, fit=TREEFARMS):
    rng, labels = np.random.default_rng(seed), LABELS[seed % len(LABELS)]
    raw = pd.DataFrame(rng.integers(0, 6, (130, 3)).astype(float), columns=FEATURES)
    if noise:
        score = raw["a"] - raw["b"] + raw["c"] / 2 + rng.normal(0, noise, len(raw))
        y = pd.Series(np.array(labels)[pd.qcut(score, len(labels), labels=False)])
    else:
        y = pd.Series(np.array(labels)[((raw["a"] <= 3.5) & (raw["b"] <= 2.5)).astype(int)])
    rset = fit(binarise(raw[:80]), y[:80], 4, 0.0125, 0.07 if noise else 0.2)
    return Case(rset, raw[:80], y[:80], raw[80:].mask(rng.random((50, 3)) < 0.15), y[80:])
