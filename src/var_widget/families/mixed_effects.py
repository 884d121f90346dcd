"""Effects in a mixed set: every family draws its own models' lines, over the same levels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from var_widget.arrays import BoolArray, FloatArray, IntArray
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend
from var_widget.core.effects.lines import Lines
from var_widget.data.rows import Rows
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes


class MixedEffects(EffectsBackend):
    def __init__(
        self,
        parts: Sequence[tuple[EffectsBackend, IntArray]],
        rows: Rows,
        feature_of: Mapping[str, str],
        missing_codes: MissingCodes,
        schema: Schema | None,
    ) -> None:
        """Each part comes with the positions of its models among all those asked about."""
        self.rows, self.feature_of, self.missing_codes, self.schema = rows, feature_of, missing_codes, schema
        self.features = tuple(dict.fromkeys(feature_of.values()))
        self._parts, self.n_models = [answers for answers, _ in parts], sum(len(which) for _, which in parts)
        self._part = np.empty(self.n_models, np.min_scalar_type(len(parts)))  # of each model
        self._position = np.empty(self.n_models, np.int32)  # in its part
        for number, (_, which) in enumerate(parts):
            self._part[which], self._position[which] = number, np.arange(len(which))

    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        lines = [answers.model_lines(axes) for answers in self._parts]

        def at(which: slice | IntArray) -> FloatArray:
            part, position = self._part[which], self._position[which]
            if len(part) and part.min() == part.max():  # as in nearly every chunk of a large set
                return lines[part[0]].values(position)
            values = np.empty((lines[0].n_levels, len(part)))
            for number, own in enumerate(lines):
                values[:, part == number] = own.values(position[part == number])
            return values

        return Lines(self.n_models, lines[0].n_levels, 1, at, sum(own.nbytes for own in lines))

    def row_lines(self, axis: Axis) -> Lines:
        totals = [answers.row_lines(axis).values() * answers.n_models for answers in self._parts]
        return Lines.of(np.sum(totals, axis=0), self.n_models)

    def mean(self, axes: Sequence[Axis]) -> FloatArray:
        sizes = [answers.n_models for answers in self._parts]
        return np.average([answers.mean(axes) for answers in self._parts], axis=0, weights=sizes)

    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        falls = np.zeros(self.n_models, bool)
        for number, answers in enumerate(self._parts):
            if axis.feature in answers.features:
                # A part's own steps miss nothing, where a grid of values could.
                own = answers.axis(axis.feature) if answers.schema else axis
                falls[self._part == number] = answers.ever_falls(own if own.n_ordered else axis, rising)
        return falls

    def pending(self, wanted: Iterable[Sequence[Axis]]) -> int:
        listed = list(wanted)
        return sum(answers.pending(listed) for answers in self._parts)

    def predict(self, axes: Sequence[Axis]) -> Iterator[int]:
        for answers in self._parts:
            yield from answers.predict(axes)
