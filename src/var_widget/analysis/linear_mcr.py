"""Model class reliance over every linear or kernel ridge model (Fisher, Rudin and Dominici, 2019).

A row's residual is linear in v = (1, intercept, coefficients), so the loss and the switched loss are both
quadratics in v, and the good models fill an ellipsoid.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.quadratics import least_in_ball, least_ratio_in_ball, value
from var_widget.analysis.reliance import read_kind
from var_widget.arrays import BoolArray, FloatArray
from var_widget.data.rows import Rows, read_split, read_weight
from var_widget.data.tables import as_numbers, as_table, one_or_many
from var_widget.names import check_columns, listing, one_of

Kernel = Callable[[FloatArray, FloatArray], FloatArray]

PRODUCT_KERNELS = ("rbf", "laplacian")  # a product of one factor for each column
MOST_KERNEL_ROWS, MOST_PRODUCT_KERNEL_ROWS = 400, 2_000  # the time grows as their fourth, or third, power
MOST_CATEGORIES = 200
NEGLIGIBLE = 1e-10  # an eigenvalue, as a share of the largest


@dataclass(frozen=True)
class Encoding:
    """How a table becomes numbers: a column of text gives one column of 0 and 1 for each category."""

    categories: dict[str, list[Any] | None]  # for each column; None for numbers

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Encoding":
        categories = dict[str, list[Any] | None]()
        for name in table.columns:
            is_number = pd.api.types.is_numeric_dtype(table[name])
            categories[name] = found = None if is_number else table[name].dropna().unique().tolist()
            if found and len(found) > MOST_CATEGORIES:
                raise ValueError(
                    f"Column {name!r} is not numbers, and has {len(found):,} categories. Convert or drop it."
                )
        return cls(categories)

    @property
    def columns(self) -> list[str]:
        """The table's column behind each column of numbers."""
        return [name for name, found in self.categories.items() for _ in found or [0]]

    def numbers(self, table: pd.DataFrame) -> FloatArray:
        check_columns(self.categories, table.columns, "X")
        parts: list[Any] = []
        for name, found in self.categories.items():
            column = table[name]
            part = [as_numbers(column)] if found is None else [column.isin([each]) for each in found]
            if column.isna().any() or not np.isfinite(part).all():
                raise ValueError(
                    f"Column {name!r} has missing or infinite values, which a linear model cannot take. "
                    "Impute them, or drop those rows."
                )
            parts += part
        return np.array(parts, np.float64).T


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A model at one end of a range. With a kernel, it has a coefficient for each of the `centres`."""

    intercept_: float
    coef_: FloatArray
    encoding: Encoding = field(repr=False)
    kernel: Kernel | None = field(repr=False)
    centres: FloatArray | None = field(repr=False)

    def __repr__(self) -> str:
        return "<kernel ridge model>" if self.kernel else "<linear model>"

    def predict(self, X: Any) -> FloatArray:
        inputs = self.encoding.numbers(as_table(X, "data", [list(self.encoding.categories)]))
        if self.kernel and self.centres is not None:
            inputs = self.kernel(inputs, self.centres)
        return self.intercept_ + inputs @ self.coef_


@dataclass(frozen=True, eq=False)
class Regression:
    """The rows of a regression. Its coefficients are those of `basis`, whose columns are well scaled."""

    X: FloatArray
    y: FloatArray  # centred
    rows: Rows  # with weights
    kernel: Kernel | None
    is_product: bool
    inputs: FloatArray  # X less its mean, or the kernel of each pair of rows
    basis: FloatArray
    penalty: FloatArray  # the squared norm of each of its columns

    def _terms(self, inputs: FloatArray, own: float = 1.0) -> FloatArray:
        """[row, entry of v]: the residual is this times v. `own` is 0 to leave out the row's constants."""
        return np.column_stack([own * self.y, np.full(len(self.y), -own), -inputs @ self.basis])

    def loss(self) -> FloatArray:
        return _gram(self._terms(self.inputs), self.rows.weights()) / self.rows.total

    def switched_loss(self, moved: BoolArray) -> FloatArray:
        """The mean over all pairs of a row and a donor, less the pairs of a row with itself."""
        taking, giving = self.rows.swap_weights()
        if self.kernel is None:
            kept, given = self._terms(self.inputs * ~moved), self._terms(self.inputs * moved, 0.0)
            across = np.outer(taking @ kept, giving @ given)
            pairs = _gram(kept, taking) * giving.sum() + _gram(given, giving) * taking.sum()
            pairs += across + across.T
        elif self.is_product:
            kept, given = (self.kernel(self.X * part, self.X * part) for part in (~moved, moved))
            kept = np.column_stack([self.y, -np.ones(len(kept)), -kept])
            given = np.pad(given, ((0, 0), (2, 0)), constant_values=1)
            basis = np.pad(self.basis, ((2, 0), (2, 0)))
            basis[[0, 1], [0, 1]] = 1
            pairs = basis.T @ (_gram(kept, taking) * _gram(given, giving)) @ basis
        else:
            pairs = np.zeros((self.basis.shape[1] + 2,) * 2)
            for donor, weight in zip(self.X, giving, strict=True):
                switched = self.kernel(np.where(moved, donor, self.X), self.X)
                pairs += _gram(self._terms(switched), weight * taking)
        pairs -= _gram(self._terms(self.inputs), taking * giving)
        return pairs / ((len(self.y) - 1) * self.rows.total)


def _gram(terms: FloatArray, weight: FloatArray) -> FloatArray:
    return (terms.T * weight) @ terms


@dataclass(frozen=True)
class GoodModels:
    """v = `ball` @ (1, *u) + `free` @ z, for any u in the unit ball and any z at all."""

    ball: FloatArray
    free: FloatArray  # what changes no prediction on the rows, where columns are collinear

    @classmethod
    def within(cls, epsilon: float, objective: FloatArray) -> "GoodModels":
        scale = np.sqrt(np.diag(objective)[1:])
        scale[scale == 0] = 1
        curvature, axes = np.linalg.eigh(objective[1:, 1:] / np.outer(scale, scale))
        axes, curved = axes / scale[:, None], curvature > 1e-13 * curvature[-1]
        unit = axes[:, curved] / np.sqrt(curvature[curved])
        best = -unit @ (unit.T @ objective[1:, 0])
        ball = np.pad(np.column_stack([best, unit * np.sqrt(epsilon)]), ((1, 0), (0, 0)))
        ball[0, 0] = 1
        return cls(ball, np.pad(axes[:, ~curved], ((1, 0), (0, 0))))

    def ends(
        self, loss: FloatArray, switched: FloatArray, kind: str
    ) -> list[tuple[float, FloatArray | None]]:
        """The least and the greatest reliance, each with its v. An end that has no limit has none."""
        curvature, axes = np.linalg.eigh(self.free.T @ switched @ self.free)
        felt = self.free @ axes[:, curvature > NEGLIGIBLE] / np.sqrt(curvature[curvature > NEGLIGIBLE])
        # Along the free directions, go to where the switched loss is least.
        ball = self.ball - felt @ (felt.T @ switched @ self.ball)
        top, bottom = ball.T @ switched @ ball, ball.T @ loss @ ball
        ends: list[tuple[float, FloatArray | None]] = []
        for sign in (1, -1):
            if kind == "ratio":
                u = least_ratio_in_ball(sign * top, bottom)
                ends.append((value(top, u) / value(bottom, u), ball @ np.append(1, u)))
            else:
                u = least_in_ball(sign * (top - bottom))
                ends.append((value(top - bottom, u), ball @ np.append(1, u)))
        return [ends[0], (np.inf, None) if felt.size else ends[1]]


def linear_mcr(
    X: Any,
    y: Any,
    *,
    epsilon: float,
    ridge: float = 0,
    kernel: str | Kernel | None = None,
    gamma: float | None = None,
    kind: str = "ratio",
    features: Iterable[str | Iterable[str]] | None = None,
    sample_weight: Any = None,
) -> pd.DataFrame:
    """The exact range of reliance on each feature, over every good linear or kernel ridge model.

    Reliance compares a model's mean squared error when rows switch the feature with its own.

    Parameters
    ----------
    X, y
        A table of numbers and categories with no missing value, and a number for each row.
    epsilon : float
        How far above the least a good model's mean squared error may be, in the units of y squared.
    ridge : float
        Adds this times the model's squared norm to the error that `epsilon` bounds. It is scikit-learn's
        `alpha` divided by the number of rows. The intercept is free.
    kernel : str or callable, optional
        A kernel of scikit-learn's `pairwise_kernels`, such as "rbf", or a function of two arrays of rows.
        The models are then sums of the kernel around the rows of X. Columns are not rescaled. X may have
        up to 2,000 rows for "rbf" and "laplacian", and 400 for any other kernel.
    gamma : float, optional
        For a named kernel, as in scikit-learn.
    kind : {"ratio", "difference"}
        Divide the error after switching by the error before, or subtract it.
    features : list, optional
        By default, every column. An entry may itself be a list, to switch together.
    sample_weight : array, optional
        How much each row counts.

    Returns
    -------
    DataFrame
        For each feature: `lower`, `upper`, and the models that have them, each with `predict`, `coef_`
        and `intercept_`. Where other columns add up to the feature, `upper` is infinite and has no model.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> patients, progression = load_diabetes(return_X_y=True, as_frame=True)
    >>> ends = linear_mcr(patients, progression, epsilon=100)
    >>> ends.index[ends["lower"] > 1].tolist()
    ['sex', 'bmi', 'bp', 's5']
    """
    for name, number in (("epsilon", epsilon), ("ridge", ridge), ("gamma", 0 if gamma is None else gamma)):
        if not isinstance(number, Real) or not 0 <= float(number) < np.inf:
            raise ValueError(f"{name} must be a number of at least 0, not {number!r}.")
    kind, (table, labels) = read_kind(kind), read_split((X, y), "data")
    target, weight = as_numbers(labels), read_weight((X, y, sample_weight), table, "data")
    if not np.isfinite(target).all():
        raise ValueError(f"y must be numbers, and has {listing(labels[~np.isfinite(target)].unique(), 3)}.")
    rows = replace(Rows.unlabelled(table), weight=np.ones(len(table)) if weight is None else weight)
    if np.count_nonzero(rows.weights()) < 2 or not table.shape[1]:
        raise ValueError("Switching a feature needs a column, and at least two rows that weigh more than 0.")
    listed = table.columns if features is None else one_or_many(features)
    sets = [list(map(str, one_or_many(each))) for each in listed]
    check_columns((name for each in sets for name in each), table.columns, "features=")

    encoding, mean = Encoding.of(table), np.average(target, weights=weight)
    problem = _regression(encoding.numbers(table), target - mean, rows, kernel, gamma, ridge)
    loss = problem.loss()
    good = GoodModels.within(epsilon, loss + ridge * np.diag(np.pad(problem.penalty, (2, 0))))
    in_ball = good.ball.T @ loss @ good.ball
    if kind == "ratio" and value(in_ball, least_in_ball(in_ball)) <= 1e-12 * loss[0, 0]:
        raise ValueError("A good model fits y exactly, and so has no ratio. Pass kind='difference'.")

    def model(v: FloatArray) -> LinearModel:
        coefficients, centres = problem.basis @ v[2:], problem.X if problem.kernel else None
        shift = 0 if problem.kernel else problem.X.mean(axis=0) @ coefficients
        return LinearModel(float(mean + v[1] - shift), coefficients, encoding, problem.kernel, centres)

    found = []
    for together in sets:
        ends = good.ends(loss, problem.switched_loss(np.isin(encoding.columns, together)), kind)
        found.append([end for end, _ in ends] + [None if v is None else model(v) for _, v in ends])
    index = pd.Index(["+".join(together) for together in sets], name="feature")
    return pd.DataFrame(found, index, ["lower", "upper", "lower_model", "upper_model"])


def _regression(
    X: FloatArray, y: FloatArray, rows: Rows, kernel: str | Kernel | None, gamma: float | None, ridge: float
) -> Regression:
    if kernel is None or kernel == "linear":
        varies = np.ptp(X, axis=0) > 0
        basis = np.eye(X.shape[1])[:, varies] / X.std(axis=0)[varies]
        return Regression(X, y, rows, None, False, X - X.mean(axis=0), basis, (basis**2).sum(axis=0))
    from sklearn.metrics.pairwise import kernel_metrics, pairwise_kernels

    is_product = kernel in PRODUCT_KERNELS
    if not callable(kernel):
        settings = {} if gamma is None else {"gamma": gamma}
        named = one_of("kernel", kernel, kernel_metrics())
        kernel = partial(pairwise_kernels, metric=named, filter_params=True, **settings)
    if not ridge:
        raise ValueError("A kernel needs a ridge above 0, such as ridge=0.001, or its models fit any y.")
    if len(X) > (most := MOST_PRODUCT_KERNEL_ROWS if is_product else MOST_KERNEL_ROWS):
        raise ValueError(f"This kernel takes at most {most:,} rows, and X has {len(X):,}. Pass a sample.")
    inputs = kernel(X, X)
    norms, axes = np.linalg.eigh(inputs)
    kept = norms > NEGLIGIBLE * norms[-1]
    basis = axes[:, kept] / np.sqrt(norms[kept])
    return Regression(X, y, rows, kernel, is_product, inputs, basis, np.ones(basis.shape[1]))
