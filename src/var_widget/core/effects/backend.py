"""The few questions that effects ask of some models, whatever their kind."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from var_widget.arrays import BoolArray, FloatArray
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.cut_axes import cut_axis
from var_widget.core.effects.lines import Lines
from var_widget.core.effects.units import SHARES, Units
from var_widget.core.effects.value_axes import value_axis
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes


@dataclass(frozen=True)
class Target:
    """What a line measures: whether a class is predicted, or with `proba` the score for it."""

    label: int
    proba: bool = False
    or_label: bool = False  # a model that has no score then answers with its label, instead of refusing
    units: Units = SHARES

    @classmethod
    def on(cls, rows: Rows, label: int, proba: bool, or_label: bool = False) -> "Target":
        """For a quantity, a line always measures the score, which is the predicted value."""
        return cls(label, proba or rows.target is not None, or_label, Units.of(rows))

    def response(self, scores: FloatArray) -> FloatArray:
        """From [..., class] scores, the height of a line."""
        return self.units.height(scores[..., self.label])


class EffectsBackend(ABC):
    """With two axes, the levels are every pair of theirs, the first axis changing slowest.

    In a mixed set the axes are made for all its models, so they may be finer than these models need, be of
    values where these models have cuts, or be of a feature that these models lack.
    """

    rows: Rows
    features: tuple[str, ...]
    n_models: int
    feature_of: Mapping[str, str]  # for each column of the rows that the models read
    missing_codes: MissingCodes
    schema: Schema | None = None  # where the lines are exact steps at these cuts, and need no predictions

    def columns(self, feature: str) -> tuple[str, ...]:
        return tuple(name for name, owner in self.feature_of.items() if owner == feature)

    def axis(self, feature: str) -> Axis:
        rows, schema, columns = self.rows, self.schema, self.columns(feature)
        if schema is not None:
            return rows.derived(("axis", schema, feature), lambda: cut_axis(schema, rows, feature))
        return rows.derived(
            ("axis", feature, columns),
            lambda: replace(value_axis(rows.table, feature, columns, self.missing_codes), weight=rows.weight),
        )

    @abstractmethod
    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        """Each model's weighted mean response over the rows, with the features set to each level."""

    @abstractmethod
    def row_lines(self, axis: Axis) -> Lines:
        """Each row's mean response over the models, with the feature set to each level."""

    @abstractmethod
    def mean(self, axes: Sequence[Axis]) -> FloatArray:
        """The mean of the model lines."""

    @abstractmethod
    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        """Whether, in each model, some row loses the class from an ordered level to the next or previous."""

    def pending(self, wanted: Iterable[Sequence[Axis]]) -> int:
        """How many predictions the models must still make for these lines. They may be slow."""
        return 0

    def predict(self, axes: Sequence[Axis]) -> Iterator[int]:
        """Make those that are `pending`, a few at a time, and yield how many. What is made is kept."""
        return iter(())
