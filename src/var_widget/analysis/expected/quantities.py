"""A column as signed terms, which rows measure without bias, and the way from the terms to its value.

A score is one term. A gap is the largest of some differences, so its terms are those differences.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np

from var_widget.analysis import gaps
from var_widget.analysis.catalog import METRICS, Score
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.groups import Gap
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.payoff import TotalPayoff
from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.core.family import Family


class Interval(NamedTuple):
    low: float
    high: float


class Measured(NamedTuple):
    """One model's terms, and how far from the truth each may be."""

    terms: FloatArray
    margins: FloatArray


class Quantity(ABC):
    scorers: tuple[Scorer, ...]  # the rows that it is measured on
    sizes: Array  # how many rows each term rests on
    limits: Interval  # of the values that it can take
    signed: bool = False  # whether the terms are differences between groups
    trained_towards: int = 0  # 1 if training tends to raise the terms, -1 if to lower them
    unit: float = 1.0  # of the terms, and of all that the methods below give

    @abstractmethod
    def terms(self, family: Family, scorers: Sequence[Scorer]) -> FloatArray:
        """[term, model], on rows that stand in for its own `scorers`."""

    @abstractmethod
    def value(self, terms: FloatArray) -> FloatArray:
        """The column, from [term, ...]."""

    def is_even(self, test: FloatArray, train: FloatArray | None) -> BoolArray:
        """Whether each model treats the groups exactly alike on every set of rows, as a constant one does."""
        return np.zeros(test.shape[1], bool)

    def interval(self, model: Measured) -> Interval:
        """The least and greatest value that the margins allow."""
        ends = self.value(np.column_stack([model.terms - model.margins, model.terms + model.margins]))
        return Interval(*ends.clip(*self.limits).tolist())

    def difference(self, a: Measured, b: Measured, margins: FloatArray) -> Interval:
        """For a's value less b's, given the margins of the differences between their terms."""
        widest = self.limits.high - self.limits.low
        return Interval(*np.clip(self._difference(a, b, margins), -widest, widest).tolist())

    def _difference(self, a: Measured, b: Measured, margins: FloatArray) -> Interval:
        change = a.terms - b.terms
        return Interval(float((change - margins).min()), float((change + margins).max()))

    def reach(self, margins: FloatArray) -> float:
        """How far from the truth any model's value may be."""
        return float(margins.max())


def _unit(metric: str, scorer: Scorer) -> float:
    """Errors are measured in the target's standard deviations, so that no rounding depends on its scale."""
    power = {"mae": 1, "rmse": 1, "mean_residual": 1, "mse": 2}.get(metric, 0)
    return (scorer.rows.variance() or 1.0) ** (power / 2) if power else 1.0


class _Score(Quantity):
    def __init__(self, score: Score) -> None:
        self._metric, self.scorers = METRICS[score.metric], (score.scorer,)
        self.sizes, self.limits = np.array([self._metric.size(score.scorer)]), Interval(*self._metric.limits)
        if score.metric == "auc":  # a row that is ranked at random loses only half of its pairs
            self.sizes *= 2
        self.unit = _unit(score.metric, score.scorer)
        self.trained_towards = {"higher": 1, "lower": -1, None: 0}[self._metric.better]

    def terms(self, family: Family, scorers: Sequence[Scorer]) -> FloatArray:
        values = self._metric.compute(scorers[0], family)[None]
        return values if self.unit == 1 else values / self.unit

    def value(self, terms: FloatArray) -> FloatArray:
        return terms[0]


class _Payoff(Quantity):
    """The term is what a row earns on average, as a share of the range from the worst outcome to the best."""

    trained_towards = 1

    def __init__(self, column: TotalPayoff) -> None:
        self._column, self.scorers = column, (column.scorer,)
        self.sizes, earnings = np.array([column.scorer.effective_rows]), astuple(column.payoff)
        spread = (max(earnings) - min(earnings)) or 1.0
        self.unit = spread * column.scale * column.scorer.total
        self.limits = Interval(min(earnings) / spread, max(earnings) / spread)

    def terms(self, family: Family, scorers: Sequence[Scorer]) -> FloatArray:
        return self._column.on(scorers[0]).compute(family)[None] / self.unit

    def value(self, terms: FloatArray) -> FloatArray:
        return terms[0]


@dataclass(frozen=True)
class _Block:
    """The terms of one contrast, which are one for each of its groups."""

    contrast: gaps.Contrast
    groups: list[int]  # places among the quantity's scorers
    terms: slice
    shares: FloatArray  # of each group in the rate that the others are measured from


class _Groups(Quantity):
    """The score on the worst group. Each group's rate is a term."""

    def __init__(self, gap: Gap, family: Family) -> None:
        self._name, self.scorers, self._blocks = gap.gap, gap.groups, list[_Block]()
        self.limits = Interval(0.0, np.inf if family.is_quantity else 1.0)
        self.unit = _unit(gaps.MEASURES[gap.gap][0], gap.groups[0])
        sizes: list[int] = []
        for contrast in gap.contrasts(family):
            own = np.array([contrast.rate.size(group) for group in contrast.groups])
            shares = own / own.sum() if contrast.reference is None else np.eye(len(own))[contrast.reference]
            places = [gap.groups.index(group) for group in contrast.groups]
            self._blocks.append(_Block(contrast, places, slice(len(sizes), len(sizes) + len(own)), shares))
            sizes += own.tolist()
        self.sizes = np.array(sizes)

    def _rates(self, family: Family, scorers: Sequence[Scorer]) -> Iterator[tuple[_Block, FloatArray]]:
        tallies = gaps.Tallies(family)
        for block in self._blocks:
            rate, groups = block.contrast.rate, [scorers[place] for place in block.groups]
            yield (
                block,
                np.array(
                    [tallies.of(rate, each) / (self.unit * rate.total(each) or np.nan) for each in groups]
                ),
            )

    def terms(self, family: Family, scorers: Sequence[Scorer]) -> FloatArray:
        return np.vstack([rates for _, rates in self._rates(family, scorers)])

    def value(self, terms: FloatArray) -> FloatArray:
        return gaps.from_rates(self._name, {block.contrast: terms[block.terms] for block in self._blocks})


class _Gap(_Groups):
    """Each term is a group's rate less that of the reference group, or else of all the groups together."""

    signed = True

    def terms(self, family: Family, scorers: Sequence[Scorer]) -> FloatArray:
        return np.vstack([rates - block.shares @ rates for block, rates in self._rates(family, scorers)])

    def _pairs(self) -> Array:
        """[2, pair]: the terms of each two groups that are compared, in both orders."""
        pairs = np.vstack([np.array(block.contrast.pairs) + block.terms.start for block in self._blocks])
        return np.vstack([pairs, pairs[:, ::-1]]).T

    def is_even(self, test: FloatArray, train: FloatArray | None) -> BoolArray:
        if train is None:  # a few test rows can be even by chance
            return super().is_even(test, train)
        groups = slice(self._blocks[-1].terms.stop)
        return np.maximum(np.abs(test[groups]), np.abs(train[groups])).max(axis=0) < 1e-12

    def _between(self, model: Measured) -> Measured:
        """The signed difference between each two groups."""
        one, other = self._pairs()
        return Measured(model.terms[one] - model.terms[other], model.margins[one] + model.margins[other])

    def interval(self, model: Measured) -> Interval:
        apart, margins = self._between(model)
        return Interval(*np.clip([(apart - margins).max(), (apart + margins).max()], *self.limits).tolist())

    def _difference(self, a: Measured, b: Measured, margins: FloatArray) -> Interval:
        return Interval(-self._most_above(b, a, margins), self._most_above(a, b, margins))

    def _most_above(self, a: Measured, b: Measured, margins: FloatArray) -> float:
        """Whichever two groups are truly furthest apart for a, b's gap is at least theirs, and its least."""
        paired, own = self._between(Measured(a.terms - b.terms, margins)), self._between(a)
        apart = own.terms + own.margins - self.interval(b).low
        return float(np.minimum(paired.terms + paired.margins, apart).max())

    def reach(self, margins: FloatArray) -> float:
        return float(margins[self._pairs()].sum(axis=0).max())


class _Ratio(_Gap):
    """A gap's terms, followed by the rate that each contrast's terms are measured from."""

    def __init__(self, gap: Gap, family: Family) -> None:
        super().__init__(gap, family)
        self._level = np.zeros(len(self.sizes), np.intp)  # for each group's term, that rate's term
        for number, block in enumerate(self._blocks):
            self._level[block.terms] = len(self.sizes) + number
        self.sizes = np.append(self.sizes, [self.sizes[block.terms].sum() for block in self._blocks])

    def terms(self, family: Family, scorers: Sequence[Scorer]) -> FloatArray:
        found = [(rates, block.shares @ rates) for block, rates in self._rates(family, scorers)]
        return np.vstack([*(rates - level for rates, level in found), *(level for _, level in found)])

    def value(self, terms: FloatArray) -> FloatArray:
        return super().value((terms[: len(self._level)] + terms[self._level]).clip(0, 1))

    def interval(self, model: Measured) -> Interval:
        (one, other), (terms, margins) = self._pairs(), model
        level, give = terms[self._level[one]], margins[self._level[one]] * np.array([[-1], [1]])

        def ratios(sign: int) -> FloatArray:
            top, bottom = terms[one] + sign * margins[one], terms[other] - sign * margins[other]
            return (level + give + top).clip(0) / (level + give + bottom).clip(1e-12)

        return Interval(*np.clip([ratios(-1).min(), ratios(1).max(axis=0).min()], *self.limits).tolist())

    def _difference(self, a: Measured, b: Measured, margins: FloatArray) -> Interval:
        first, second = self.interval(a), self.interval(b)
        return Interval(first.low - second.high, first.high - second.low)

    def reach(self, margins: FloatArray) -> float:
        return 1.0  # it has no one margin: a model that seldom predicts the class can have any ratio


def scorers_of(spec: ColumnSpec) -> tuple[Scorer, ...]:
    """The rows that a column is measured on. None at all if it is no score, payoff or gap."""
    if isinstance(spec, Score | TotalPayoff):
        return (spec.scorer,)
    return spec.groups if isinstance(spec, Gap) else ()


def quantity_of(spec: ColumnSpec, family: Family) -> Quantity | None:
    """None where too few rows leave the column without values."""
    if isinstance(spec, Score):
        return _Score(spec) if spec.scorer.total else None
    if isinstance(spec, TotalPayoff):
        return _Payoff(spec) if spec.scorer.total else None
    assert isinstance(spec, Gap)
    kind = _Groups if spec.gap in gaps.WORST else _Ratio if spec.gap == gaps.IMPACT_RATIO else _Gap
    return kind(spec, family) if spec.contrasts(family) else None
