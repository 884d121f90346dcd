"""What a model earns under a payoff matrix."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Confusion, Scorer, apply
from var_widget.arrays import Array, FloatArray
from var_widget.core.family import Family
from var_widget.data.rows import choose_class
from var_widget.data.tables import plain
from var_widget.names import check_name, unknown

OUTCOMES = ("tn", "fp", "fn", "tp")  # in the order of scikit-learn's confusion_matrix
LARGEST = 1e15


@dataclass(frozen=True)
class Payoff:
    """What one row earns, by outcome. A cost is negative."""

    tp: float = 0.0
    fp: float = 0.0
    fn: float = 0.0
    tn: float = 0.0

    @classmethod
    def read(cls, given: Any) -> "Payoff":
        if not isinstance(given, Mapping):
            matrix = np.asarray(given, dtype=object)
            if matrix.shape != (2, 2):
                raise ValueError('A payoff is a dict such as {"tp": 5, "fp": -1}, or [[tn, fp], [fn, tp]].')
            given = dict(zip(OUTCOMES, matrix.ravel(), strict=True))
        for outcome, value in given.items():
            if outcome not in OUTCOMES:
                raise ValueError(f"In the payoff: {unknown('outcome', outcome, OUTCOMES)}")
            if not isinstance(value, Real) or not abs(float(value)) <= LARGEST:
                raise ValueError(
                    f"The payoff of {outcome} must be a number within ±{LARGEST:g}, not {value!r}."
                )
        return cls(**{outcome: float(value) for outcome, value in given.items()})

    def total(self, counts: Confusion) -> FloatArray:
        """To the decimals of the payoffs themselves, so that equal totals tie: 3 × 0.1 is 0.3."""
        total = (self.tp - self.fn) * counts.tp + (self.fp - self.tn) * counts.fp
        total += self.fn * counts.positives + self.tn * counts.negatives
        values = asdict(self).values()
        digits = next((d for d in range(10) if all(round(value, d) == value for value in values)), 0)
        whole = isinstance(counts.positives, int)  # weighted rows give totals further decimals
        return total.round(digits) if digits and whole else total

    def __str__(self) -> str:
        return ", ".join(f"{outcome} {value:g}" for outcome, value in asdict(self).items())


@dataclass(frozen=True)
class TotalPayoff(ColumnSpec):
    name: str
    payoff: Payoff
    scorer: Scorer  # its positive class is the payoff's
    scale: float = 1.0  # which brings the total on these rows to that of as many as it is compared with

    @property
    def info(self) -> ColumnInfo:
        meaning = (
            f"Total payoff of the model's predictions on {self.scorer.description}, "
            f"with {self.scorer.label!r} as the positive class ({self.payoff})"
        )
        return ColumnInfo(self.name, "Payoff", meaning, "higher")

    @property
    def data(self) -> str:
        return self.scorer.data

    def compute(self, family: Family) -> FloatArray:
        assert self.scorer.positive is not None
        return self.scale * apply(self.payoff.total, self.scorer.confusion(family, self.scorer.positive))

    def on(self, scorer: Scorer) -> "TotalPayoff":
        """The same payoff on other rows, as a total for as many rows as its own."""
        other = replace(scorer, positive=self.scorer.positive, label=self.scorer.label)
        return replace(self, scorer=other, scale=self.scale * self.scorer.total / (scorer.total or np.nan))


def payoff_column(name: Any, given: Any, scorer: Scorer, classes: Array, wanted: Any) -> TotalPayoff:
    if scorer.rows.target is not None:
        raise ValueError(
            "A payoff prices right and wrong labels, and these models predict a quantity. "
            "Use add_column for a cost of your own."
        )
    check_name("column", name)
    label = choose_class(classes, scorer.positive, wanted)
    return TotalPayoff(name, Payoff.read(given), replace(scorer, positive=label, label=plain(classes[label])))
