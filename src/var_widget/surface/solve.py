"""The linear system of a fit, its solution, and its leave-one-out residuals.

With K the kernel at each pair of sites, T their trust and P the trend's terms, the weights w and
the coefficients c satisfy (K + ridge / T) w + P c = values and P'w = 0. Projecting the trend out
of K leaves a positive definite matrix, which a Cholesky factorisation solves.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack
from scipy.spatial.distance import cdist, squareform

from var_widget.arrays import FloatArray, chunks
from var_widget.surface.kernels import Kernel, Trend
from var_widget.surface.sites import Sites

BLOCK = 2**14  # kernel values computed at once, so that the temporaries stay in the cache
_ROUNDING = 2e-4  # the most rounding error allowed in a surface, as a share of the value range
_NARROW = 0.4  # a band's width over its length
_SLOPE_PRIOR = 10  # enough, times the kernel's size, to keep the system definite
_EPS = float(np.finfo(np.float64).eps)


@dataclass(frozen=True)
class Radial:
    """A kernel with its sign, as a function of distance on axes from 0 to 1."""

    kernel: Kernel
    scale: float
    dtype: type = np.float64  # in which the kernel is worked out

    def __call__(self, distance: FloatArray) -> FloatArray:
        flat = distance.ravel()
        result = np.empty_like(flat)
        for part in chunks(len(flat), BLOCK):
            scaled = np.multiply(flat[part], 1 / self.scale, dtype=self.dtype)
            np.multiply(self.kernel.function(scaled), self.kernel.sign, out=result[part])
        return result.reshape(distance.shape)

    def total(self, at: FloatArray, centres: FloatArray, weights: FloatArray) -> FloatArray:
        """The weighted sum of the kernel around every centre, at each of some points."""
        result = np.empty((len(at), *weights.shape[1:]))
        for part in chunks(len(at), max(1, BLOCK // len(centres))):
            result[part] = self(cdist(at[part], centres)) @ weights
        return result


def monomials(points: FloatArray) -> FloatArray:
    """1, x, y and x² + y² at each point. Every trend is a combination of these."""
    return np.column_stack([np.ones(len(points)), points, (points**2).sum(axis=1)])


def trend_terms(
    points: FloatArray, trend: Trend, *, interpolate: bool
) -> tuple[FloatArray, FloatArray | None]:
    """A trend's free terms, as columns of monomials' coefficients, and its damped term if it has one.

    Points on a line get no slope across it. Across a narrow band, a free slope would turn a little
    noise into huge values in the empty corners, so that slope is smoothed along with the kernel.
    """
    centre = points.mean(axis=0)
    terms, damped = [np.array([1.0, 0, 0, 0])], None
    if trend == "plane":
        _, spreads, directions = np.linalg.svd(points - centre, full_matrices=False)
        terms += [np.r_[-centre @ along, along, 0] for along in directions[spreads > 1e-7]]
        if len(terms) == 3 and spreads[1] < _NARROW * spreads[0] and not interpolate:
            damped = terms.pop()
    if trend == "bowl" and np.ptp(((points - centre) ** 2).sum(axis=1)) > 1e-7:
        terms.append(np.r_[centre @ centre, -2 * centre, 1])
    return np.column_stack(terms), damped


class System:
    """The equations of one kernel on some sites, for any ridge.

    Rows and columns are multiplied by the root of trust, so the ridge is a multiple of the identity.
    """

    def __init__(self, sites: Sites, radial: Radial, *, interpolate: bool = False) -> None:
        self.sites, self.radial = sites, radial
        self.root = np.sqrt(sites.trust)
        self.terms, self._damped = trend_terms(sites.points, radial.kernel.trend, interpolate=interpolate)
        self.basis, self._triangle = np.linalg.qr(monomials(sites.points) @ self.terms * self.root[:, None])
        self.target = self.root * sites.values
        self.detrended = self.project(self.target)

        pairs = radial(sites.distances)
        at_zero = float(radial(np.zeros(1))[0])
        self.size = max(abs(at_zero), pairs.max(initial=0), -pairs.min(initial=0)) or 1.0
        gram = squareform(pairs, checks=False)
        np.fill_diagonal(gram, at_zero)
        if self._damped is not None:
            across = monomials(sites.points) @ self._damped
            self._slope_from_weights = _SLOPE_PRIOR * self.size * across
            gram += np.outer(across, self._slope_from_weights)
        if (self.root != 1).any():
            gram *= self.root
            gram *= self.root[:, None]
        self._gram_basis = gram @ self.basis
        # The trend's own directions get the eigenvalue `size`, which keeps the matrix invertible.
        inner = self.basis.T @ self._gram_basis + self.size * np.eye(self.basis.shape[1])
        update = self._gram_basis - self.basis @ inner / 2
        self.lower: FloatArray = blas.dsyr2k(
            -1.0, self.basis, update, 1.0, gram.T, lower=True, overwrite_c=True
        )

    def project(self, vectors: FloatArray) -> FloatArray:
        """What is left of some vectors once the trend is taken out."""
        return vectors - self.basis @ (self.basis.T @ vectors)

    def expand(self, solutions: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The kernel's weights and the monomials' coefficients, for each column of solutions."""
        left = (self.basis.T @ self.target)[:, None] - self._gram_basis.T @ solutions
        weights = self.root[:, None] * solutions
        coefficients = self.terms @ np.linalg.solve(self._triangle, left)
        if self._damped is not None:
            coefficients += np.outer(self._damped, self._slope_from_weights @ weights)
        return weights, coefficients

    @cached_property
    def leverage(self) -> FloatArray:
        """Each site's share in the trend. At 1, the others cannot determine the trend without it."""
        return (self.basis**2).sum(axis=1)

    def loo_errors(
        self, solutions: FloatArray, inverse_diagonals: FloatArray, ridges: FloatArray
    ) -> FloatArray:
        """The root mean square leave-one-out residual for each ridge, by Rippa's formula."""
        if self.leverage.max() > 1 - 1e-9:
            return np.full(len(ridges), np.nan)
        diagonals = inverse_diagonals - self.leverage[:, None] / (self.size + ridges)
        return np.sqrt(np.mean((solutions / (diagonals * self.root[:, None])) ** 2, axis=0))


class Solution:
    """A system solved for one ridge, or for the least above it that floating point can bear."""

    def __init__(self, system: System, ridge: float) -> None:
        self.system = system
        while not self._solve(ridge):
            ridge = max(30 * ridge, 1e3 * _EPS * system.size)
        self._ridge = ridge
        self.weights, self.coefficients = (each[:, 0] for each in system.expand(self._solution))

    def _solve(self, ridge: float) -> bool:
        system = self.system
        self._factor, failed = lapack.dpotrf(self._shifted(ridge), lower=True, overwrite_a=True)
        self._pivots = None
        if failed:  # indefinite: some kernels are, at a short scale
            lower = np.tril(self._shifted(ridge))
            self._factor, self._pivots, singular = lapack.dgetrf(lower + np.tril(lower, -1).T)
            if singular:
                return False
            solution, _ = lapack.dgetrs(self._factor, self._pivots, system.detrended)
        else:
            solution, _ = lapack.dpotrs(self._factor, system.detrended, lower=True)
        self._solution = system.project(solution)[:, None]
        return bool(_EPS * system.size * np.abs(solution * system.root).sum() < _ROUNDING)

    def _shifted(self, ridge: float) -> FloatArray:
        matrix = self.system.lower.copy(order="F")
        matrix[np.diag_indices_from(matrix)] += ridge
        return matrix

    def __call__(self, at: FloatArray) -> FloatArray:
        kernel_part = self.system.radial.total(at, self.system.sites.points, self.weights)
        return kernel_part + monomials(at) @ self.coefficients

    @cached_property
    def loo_error(self) -> float:
        if self._pivots is None:
            inverse, _ = lapack.dtrtri(self._factor, lower=True)
            diagonal = np.einsum("ij,ij->j", inverse, inverse)
        else:
            diagonal = lapack.dgetri(self._factor, self._pivots)[0].diagonal()
        return float(self.system.loo_errors(self._solution, diagonal[:, None], np.array([self._ridge]))[0])
