"""A third family of models, which implements `Family`'s abstract methods and nothing else."""

from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from var_widget.core.family import Family
from var_widget.data.rows import classes_of, read_rows
from var_widget.sources.source import Source


@dataclass(frozen=True)
class Checklist:
    """Counts how many of its columns are above 2.5, and looks the count up."""

    columns: tuple
    risks: np.ndarray  # [count, class]
    classes_: np.ndarray
    threshold: object = None

    def predict_proba(self, X):
        return self.risks[sum(np.asarray(X[name]) > 2.5 for name in self.columns)]

    def classify(self, X):
        scores = self.predict_proba(X)
        return self.threshold.classify(scores) if self.threshold else scores.argmax(axis=1)

    def predict(self, X):
        return self.classes_[self.classify(X)]


class Checklists(Family):
    features, layouts, traits = ("a", "b", "c"), [("a", "b", "c", "g")], ("n_tests", "n_features")

    def __init__(self, models):
        self.models, self.total, self.classes = models, len(models), models[0].classes_

    def _held(self, positions=None):
        return [self.model(index) for index in self.indices_at(positions)]

    def _table(self, rows):
        """Its columns as arrays, which are much quicker to read than a DataFrame's."""
        blank = np.full(len(rows), np.nan)
        return {name: blank if name in rows.hidden else rows.table[name].to_numpy() for name in self.features}

    def take(self, positions):
        some = copy(self)
        some.indices = self.indices_at(positions)
        return some

    def with_threshold(self, threshold):
        moved = copy(self)
        moved.threshold = threshold
        return moved

    def model(self, index):
        return replace(self.models[index], threshold=self.threshold)

    def predictions(self, rows, index):
        return self.model(index).classify(self._table(rows))

    def trait(self, name):
        return np.array([len(model.columns) for model in self._held()])

    def uses(self, feature):
        return np.array([feature in model.columns for model in self._held()], np.uint8)

    def missing(self, rows):
        return np.isnan(list(self._table(rows).values()))

    def tally(self, rows, hits, *, covered=False):
        table, totals = self._table(rows), []
        for model in self._held():
            counted = hits[model.classify(table), np.arange(len(rows))]
            if covered:
                counted &= ~np.isnan([table[name] for name in model.columns]).any(axis=0)
            totals.append(rows.weight_of(counted))
        return np.array(totals, rows.tally_type(len(rows)))

    def sum_over(self, rows, values):
        table = self._table(rows)
        sums = [values[model.classify(table), np.arange(len(rows))].sum() for model in self._held()]
        return np.array(sums, values.dtype)

    def votes(self, rows, positions=None):
        said = np.array([model.classify(rows.table) for model in self._held(positions)])
        return (said == np.arange(len(self.classes))[:, None, None]).sum(axis=1)

    def switch_rise(self, rows, features):
        receiver, donor = np.nonzero(~np.eye(len(rows), dtype=bool))
        before = rows.table.iloc[receiver]
        after = before.assign(**{name: rows.table[name].to_numpy()[donor] for name in features})
        counts = np.ones(len(donor), int)
        if rows.weight is not None:
            taking, giving = rows.swap_weights()
            counts = taking[receiver] * giving[donor]
        y = rows.y[receiver]
        return np.array(
            [counts @ (1 * (m.classify(before) == y) - (m.classify(after) == y)) for m in self._held()]
        )


def checklists(train, test):
    """A source of every checklist over the three features."""
    classes = classes_of(train[1])
    train, test = (
        split and read_rows(split, what, classes)
        for split, what in ((train, "training data"), (test, "test data"))
    )
    models = []
    for columns in (each for size in (1, 2, 3) for each in combinations(Checklists.features, size)):
        counts = np.ones((len(columns) + 1, len(classes)))
        np.add.at(counts, ((train.table[list(columns)] > 2.5).sum(axis=1), train.y), 1)
        models.append(Checklist(columns, counts / counts.sum(axis=1, keepdims=True), classes))
    return Source(len(models), Checklists(models), train, test)
