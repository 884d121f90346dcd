"""The exact least value of a quadratic, or of a ratio of two, over the unit ball.

A quadratic in u is a symmetric matrix Q, and its value is v'Qv for v = (1, *u).
"""

import numpy as np

from var_widget.arrays import FloatArray


def value(quadratic: FloatArray, u: FloatArray) -> float:
    v = np.append(1, u)
    return float(v @ quadratic @ v)


def least_in_ball(quadratic: FloatArray) -> FloatArray:
    """Where it is least, convex or not. This is the trust-region subproblem (Moré and Sorensen, 1983)."""
    scale = np.abs(quadratic[1:]).max(initial=0)
    if not scale:
        return np.zeros(len(quadratic) - 1)
    curvature, axes = np.linalg.eigh(quadratic[1:, 1:] / scale)
    slope, is_convex = axes.T @ quadratic[1:, 0] / scale, curvature[0] >= 0
    curvature -= min(curvature[0], 0)

    def point(log_shift: float) -> FloatArray:
        return -slope / (curvature + np.exp(log_shift))

    smallest = np.log(1e-14)
    u = point(smallest)
    if u @ u > 1:
        from scipy.optimize import brentq  # which is slow to import

        largest = np.log(2 * np.linalg.norm(slope))
        u = point(brentq(lambda shift: np.linalg.norm(point(shift)) - 1, smallest, largest, xtol=1e-14))
    elif not is_convex:
        # There is no slope along the axis that curves down most, so it takes whatever length is left.
        u[0] = np.copysign(np.sqrt(1 - u[1:] @ u[1:]), u[0])
    return axes @ u


def least_ratio_in_ball(top: FloatArray, bottom: FloatArray) -> FloatArray:
    """Where top / bottom is least, by Dinkelbach's iteration. `bottom` is positive throughout the ball."""
    u = np.zeros(len(top) - 1)
    least = value(top, u) / value(bottom, u)
    while True:
        better = least_in_ball(top - least * bottom)
        found = value(top, better) / value(bottom, better)
        if not found < least - 1e-13 * abs(least):
            return u
        u, least = better, found
