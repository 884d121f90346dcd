"""Made-up models whose true accuracy and gaps are known."""

import numpy as np
import pandas as pd

from var_widget import RashomonSet

USUAL = (0.2, 0.1)  # 80% right, with a gap of 20 points in the true and the false positive rate


class Reads:
    """Predicts one column of the rows."""

    classes_ = np.array([0, 1])

    def __init__(self, column):
        self.column = column

    def predict(self, X):
        return X[self.column].to_numpy()

    def predict_proba(self, X):
        return np.eye(2)[self.predict(X)]


def rows_for(models, n_rows, rng):
    """Each model is (error, tilt): its accuracy is 1 - error, and its parity and odds gaps are 2 * tilt."""
    (y, group), (error, tilt) = rng.integers(2, size=(2, n_rows, 1)), np.array(models).T
    positive = np.where(y, 1 - error, error) + np.where(group, tilt, -tilt)
    # Like real models, they share most of their luck.
    luck = np.where(
        rng.random((n_rows, len(models))) < 0.6, rng.random((n_rows, 1)), rng.random(positive.shape)
    )
    says = np.hstack([luck < positive, group]).astype(np.int8)
    return pd.DataFrame(says, columns=[*(f"m{i}" for i in range(len(models))), "g"]), y[:, 0]


def known_set(models, n_test, seed, n_train=0):
    rng = np.random.default_rng(seed)
    train = rows_for(models, n_train, rng) if n_train else None
    readers = [Reads(f"m{i}") for i in range(len(models))]
    return RashomonSet(readers, train=train, test=rows_for(models, n_test, rng), groups="g")
