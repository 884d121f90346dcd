"""`KERNELS` has the VAR paper's sixteen radial functions by name. `KERNELS[name](r)` evaluates one.

`linear`, `logarithmic`, `exponential_root`, `sine_log`, `hyperbolic_polynomial`, `spline`
    These are pointed at the sites, `spline` most of all, and overshoot little. The last three are indefinite
    at a short `scale`. They still fit there, but a small fixed amount of smoothing can then swing widely.
`paper`
    The default, r ln(1 + √r) / (1 + r^0.1), lies between `linear` and `thin_plate`.
`thin_plate`, `cubic`
    These are smooth, and carry slopes outward. Their trend is a plane. Where the sites form a narrow band,
    smoothing also damps the plane's slope across it.
`multiquadric`
    This is like `linear`, with rounded tips.
`gaussian`, `beckmann`, `inverse_quadratic`, `inverse_multiquadric`
    These make soft bumps. The first two are the same function, since σ = c = 1.
`wave`
    This makes ripples, which are the kernel's and not the data's.
`quadratic`
    This gives only a plane and a bowl, so it cannot pass through the sites.

The default scale is the kernel's `reach`. For a `local` kernel on n sites it is multiplied by n^−0.25 or,
with `smoothing=0`, by three times the median distance between nearest neighbours if that is less.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from var_widget.arrays import FloatArray

Trend = Literal["constant", "plane", "bowl"]

_TINY = 1e-300  # stands in for r = 0 where a formula only has a limit


@dataclass(frozen=True)
class Kernel:
    """A function of distance. Call it with a number or an array.

    Attributes
    ----------
    label, formula : str
        Its name and its formula, as text to show.
    sign : int
        The sign that makes it positive definite once the trend is taken out.
    trend : str
        The polynomial that is fitted with it.
    reach : float
        Its default scale.
    local : bool
        Whether it can show no detail finer than its scale, which must then shrink as sites are added.
    """

    label: str
    formula: str
    function: Callable[[FloatArray], FloatArray] = field(repr=False)
    sign: int = 1
    trend: Trend = "constant"
    reach: float = 1.0
    local: bool = False

    def __call__(self, r: ArrayLike) -> FloatArray:
        return self.function(np.asarray(r, dtype=np.float64))


def _ln(r: FloatArray) -> FloatArray:
    return np.log(r + _TINY)


def _bell(r: FloatArray) -> FloatArray:
    return np.exp(-0.5 * r * r)


def _paper(r: FloatArray) -> FloatArray:
    return r * np.log(1 + np.sqrt(r)) / (1 + np.exp(0.1 * _ln(r)))


def _hyperbolic(r: FloatArray) -> FloatArray:
    rise = 1 + np.sqrt(r)
    return r * rise / (rise + r * r * r)  # arctanh(tanh r) is r, and overflows if computed


# The long reach of spline, sine_log and hyperbolic_polynomial keeps every distance on the
# first slope of the curve. Beyond it they are indefinite, and a fit can swing without bound.
# fmt: off
KERNELS: dict[str, Kernel] = {
    "gaussian": Kernel("Gaussian", "exp(−r²/2)", _bell, reach=0.4, local=True),
    "multiquadric": Kernel(
        "Multiquadric", "√(r² + 1)", lambda r: np.sqrt(r * r + 1), sign=-1, reach=0.2, local=True),
    "inverse_multiquadric": Kernel(
        "Inverse multiquadric", "1 / √(r² + 1)", lambda r: 1 / np.sqrt(r * r + 1), reach=0.35, local=True),
    "thin_plate": Kernel("Thin plate", "r² ln r", lambda r: r * r * _ln(r), trend="plane"),
    "cubic": Kernel("Cubic", "r³", lambda r: r * r * r, trend="plane"),
    "linear": Kernel("Linear", "r", lambda r: 1.0 * r, sign=-1),
    "quadratic": Kernel("Quadratic", "r²", lambda r: r * r, sign=-1, trend="bowl"),
    "inverse_quadratic": Kernel(
        "Inverse quadratic", "1 / (r² + 1)", lambda r: 1 / (r * r + 1), reach=0.5, local=True),
    "spline": Kernel("Spline", "r ln r", lambda r: r * _ln(r), reach=4.0),
    "beckmann": Kernel("Beckmann", "exp(−r²/2)", _bell, reach=0.4, local=True),
    "wave": Kernel("Wave", "sin r / r", lambda r: np.sin(r + _TINY) / (r + _TINY), reach=0.18, local=True),
    "logarithmic": Kernel("Logarithmic", "ln(r + 1)", np.log1p, sign=-1, reach=0.5),
    "paper": Kernel("Paper", "r ln(1 + √r) / (1 + r⁰·¹)", _paper, sign=-1),
    "exponential_root": Kernel(
        "Exponential root", "exp(−r) √(r + 1) / (1 + r)", lambda r: np.exp(-r) / np.sqrt(1 + r), reach=0.5),
    "sine_log": Kernel(
        "Sine log", "(sin r + ln(1 + r)) / (1 + r²)", lambda r: (np.sin(r) + np.log1p(r)) / (1 + r * r),
        sign=-1, reach=2.0),
    "hyperbolic_polynomial": Kernel(
        "Hyperbolic polynomial", "(r + r¹·⁵) / (1 + √r + r³)", _hyperbolic, sign=-1, reach=2.0),
}
# fmt: on
