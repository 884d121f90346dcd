"""Tables to try the widget on: a synthetic one, and the two public ones of the VAR paper."""

import hashlib
import os
from pathlib import Path

import numpy as np
import pandas as pd

from var_widget.extras import import_extra

Labelled = tuple[pd.DataFrame, pd.Series]

_SOURCE = (
    "https://raw.githubusercontent.com/ubc-systopia/gosdt-guesses/"
    "a1d6a1bb7f29501bd7971b6fe1e5ec833af27d3d/experiments/datasets/"
)
_SHA256 = {
    "compas.csv": "7d88cde61c26dd57d2c2dfad58f2e16cfb1ce4be94c62e1b76da2da8be6d04c4",
    "fico.csv": "faeca6744ed6f02831a91fa376c5c1a3b72426c5576c064454bff6eb8f2372df",
}


def make_loans(n_rows: int = 6000, seed: int = 0) -> Labelled:
    """Synthetic loan applications, and whether each defaulted. No real person is in it.

    Several features measure the same hidden risk, so quite different trees do equally well.
    `credit_score` and `income` are sometimes missing, and `region` shifts income and housing.

    Parameters
    ----------
    n_rows : int
        The number of applications.
    seed : int
        Another seed gives other applicants from the same population.

    Returns
    -------
    X, y : DataFrame and Series

    Examples
    --------
    >>> X, y = make_loans(100)
    >>> X.shape
    (100, 7)
    """
    rng = np.random.default_rng(seed)
    risk, means = rng.normal(size=(2, n_rows))
    region = rng.choice(["north", "south", "islands"], n_rows, p=[0.45, 0.4, 0.15])
    means += np.select([region == "north", region == "islands"], [0.4, -0.6])

    def noisy(signal: np.ndarray, noise: float) -> np.ndarray:
        return signal + rng.normal(0, noise, n_rows)

    X = pd.DataFrame(
        {
            "credit_score": np.round(680 - 50 * noisy(risk, 0.7)),
            "late_payments": rng.poisson(np.exp(0.9 * risk)),
            "debt_ratio": np.round(1 / (1 + np.exp(0.6 - 0.6 * noisy(risk - 0.6 * means, 0.8))), 2),
            "income": np.round(np.exp(10.7 + 0.35 * noisy(means, 0.5)), -2),
            "years_employed": np.round(np.exp(1.4 + 0.5 * noisy(means, 0.9))).astype(int),
            "housing": np.where(noisy(means, 1) > 0.2, "owns", "rents"),
            "region": region,
        }
    )
    X.loc[rng.random(n_rows) < np.where(region == "islands", 0.3, 0.1), "credit_score"] = np.nan
    X.loc[rng.random(n_rows) < 0.12, "income"] = np.nan
    return X, pd.Series((noisy(1.2 * risk - 0.8 * means, 0.8) > 0.3).astype(int), name="default")


def fetch_compas() -> Labelled:
    """6,907 defendants and whether each was arrested again within two years.

    ProPublica collected and labelled the records. See `fetch_fico` for where the file is kept.

    Returns
    -------
    X, y : DataFrame and Series

    Examples
    --------
    >>> X, y = fetch_compas()  # doctest: +SKIP
    """
    return _fetch("compas.csv")


def fetch_fico() -> Labelled:
    """10,459 credit lines from FICO's Explainable Machine Learning Challenge. -7, -8 and -9 mean missing.

    The file is read from the folder that VAR_WIDGET_DATA names, or else downloaded once to the
    user's cache from a pinned commit of `ubc-systopia/gosdt-guesses` (BSD-3-Clause). Either way it is checked
    by its hash. The download needs the extra `[datasets]`, which `[lab]` includes.

    Returns
    -------
    X, y : DataFrame and Series

    Examples
    --------
    >>> X, y = fetch_fico()  # doctest: +SKIP
    """
    return _fetch("fico.csv")


def _fetch(name: str) -> Labelled:
    folder = os.environ.get("VAR_WIDGET_DATA")
    path = os.path.join(folder or "", name)
    if not (folder and os.path.exists(path)):
        pooch = import_extra("pooch", "datasets", f"Downloading {name}")
        path = pooch.retrieve(_SOURCE + name, f"sha256:{_SHA256[name]}", name, pooch.os_cache("var-widget"))
    elif hashlib.sha256(Path(path).read_bytes()).hexdigest() != _SHA256[name]:
        raise ValueError(
            f"{path} is not the published {name}: its hash differs. Move it, or unset VAR_WIDGET_DATA."
        )
    table = pd.read_csv(path, sep=";")
    return table.iloc[:, :-1], table.iloc[:, -1]
