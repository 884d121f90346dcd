"""Models of several families in one set. Each family answers for its own, and the answers are merged."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, offsets
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.family import Family, ModelView
from var_widget.core.value_range import ValueRange
from var_widget.data.quantity import Residual
from var_widget.data.rows import Rows
from var_widget.data.schema import common_schema
from var_widget.data.scores import Cells, Loss, Threshold
from var_widget.families.mixed_effects import MixedEffects
from var_widget.scorecards.held import HeldCards
from var_widget.trees.bitsets import Bits
from var_widget.trees.held import HeldTrees


@dataclass(frozen=True)
class Run:
    """Models that follow each other both in the set and in one of its members."""

    member: int
    first: int  # a position in the member
    length: int


@dataclass(frozen=True, eq=False)
class Part:
    """The models held of one member, and their ascending positions in the mixed family."""

    family: Family
    positions: IntArray

    @cached_property
    def where(self) -> IntArray | slice:
        """A slice if they are all together, since millions are copied much faster by one."""
        first, last = int(self.positions[0]), int(self.positions[-1])
        return slice(first, last + 1) if last - first + 1 == len(self.positions) else self.positions

    def among(self, chosen: IntArray) -> tuple[IntArray, IntArray]:
        """Which of these ascending positions are this part's, and the positions that those have in it."""
        start, stop = np.searchsorted(chosen, [self.positions[0], self.positions[-1] + 1])
        if isinstance(self.where, slice):
            return np.arange(start, stop), chosen[start:stop] - self.where.start
        own = start + np.flatnonzero(np.isin(chosen[start:stop], self.positions))
        return own, np.searchsorted(self.positions, chosen[own])


class MixedFamily(Family):
    """The source's models are the runs, end to end. Its members have the same classes."""

    def __init__(
        self,
        members: Sequence[Family],
        runs: Sequence[Run],
        indices: IntArray | None = None,
        threshold: Threshold | None = None,
    ) -> None:
        self.members, self.runs, self.indices, self.threshold = members, runs, indices, threshold
        self._starts = offsets(np.array([run.length for run in runs]))
        self.total, self.classes = int(self._starts[-1]), members[0].classes
        self.features = _union(member.features for member in members)
        self.traits = _union(member.traits for member in members)
        self.layouts = _union(map(tuple, member.layouts) for member in members)
        self.missing_codes = members[0].missing_codes
        self.schema = common_schema([member.schema for member in members])
        self.parts = list(self._parts())
        self.exact = all(part.family.exact for part in self.parts)

    def _parts(self) -> Iterator[Part]:
        held = self.indices_at(None)
        bounds = np.searchsorted(held, self._starts)
        for number, member in enumerate(self.members):
            own = [(i, run) for i, run in enumerate(self.runs) if run.member == number]
            positions = np.concatenate([np.arange(bounds[i], bounds[i + 1]) for i, _ in own])
            if len(positions) == len(member):
                yield Part(member, positions)
            elif len(positions):
                within = [held[bounds[i] : bounds[i + 1]] - self._starts[i] + run.first for i, run in own]
                yield Part(member.take(np.concatenate(within)), positions)

    def _member(self, index: int) -> tuple[Family, int]:
        """The family of the source's model at this index, and the model's index there."""
        number = int(np.searchsorted(self._starts, index, "right")) - 1
        run = self.runs[number]
        member = self.members[run.member]
        return member, int(member.indices_at(np.array([index - self._starts[number] + run.first]))[0])

    def _merged(self, answers: Iterable[Array]) -> Array:
        """One answer for each model, from those of each part."""
        found = list(answers)
        merged = np.empty((len(self), *found[0].shape[1:]), np.result_type(*found))
        for part, own in zip(self.parts, found, strict=True):
            merged[part.where] = own
        return merged

    def _ask(self, question: Callable[[Family], Array]) -> Array:
        return self._merged(question(part.family) for part in self.parts)

    def _chosen(self, positions: IntArray | None) -> Iterator[tuple[Family, IntArray, IntArray | None]]:
        """For each part with a model at these positions: its family, and what `Part.among` gives."""
        for part in self.parts:
            which, own = (part.positions, None) if positions is None else part.among(positions)
            if len(which):
                yield part.family, which, own

    @property
    def idle(self) -> Collection[str]:
        return set(_union(member.idle for member in self.members)).difference(self.features)

    def take(self, positions: IntArray) -> "MixedFamily":
        return type(self)(self.members, self.runs, self.indices_at(positions), self.threshold)

    def with_threshold(self, threshold: Threshold) -> "MixedFamily":
        members = [member.with_threshold(threshold) for member in self.members]
        return type(self)(members, self.runs, self.indices, threshold)

    def model(self, index: int) -> Any:
        member, own = self._member(index)
        return member.model(own)

    def describe(self, index: int) -> ModelView:
        member, own = self._member(index)
        return member.describe(own)

    def predictions(self, rows: Rows, index: int) -> IntArray:
        member, own = self._member(index)
        return member.predictions(rows, own)

    def trait(self, name: str) -> Array:
        return self._ask(lambda each: each.trait(name) if name in each.traits else np.full(len(each), np.nan))

    def uses(self, feature: str) -> Array:
        return self._ask(lambda each: each.uses(feature))

    def feature_of(self, rows: Rows) -> Mapping[str, str]:
        return {name: feature for member in self.members for name, feature in member.feature_of(rows).items()}

    def missing(self, rows: Rows) -> BoolArray:
        missing = np.zeros((len(self.features), len(rows)), bool)
        for member in self.members:
            missing[[self.features.index(name) for name in member.features]] |= member.missing(rows)
        return missing

    def answered(self, rows: Rows) -> Rows:
        for member in self.members:
            rows = member.answered(rows)
        return rows

    def tally(self, rows: Rows, hits: BoolArray, *, covered: bool = False) -> Array:
        return self._ask(lambda each: each.tally(rows, hits, covered=covered))

    def says(self, rows: Rows) -> Bits:
        return self._ask(lambda each: each.says(rows))

    def tally_subsets(
        self, rows: Rows, hits: BoolArray, subsets: Sequence[IntArray], *, covered: bool = False
    ) -> Iterator[Array]:
        tallies = (part.family.tally_subsets(rows, hits, subsets, covered=covered) for part in self.parts)
        return map(self._merged, zip(*tallies, strict=True))

    def sum_over(self, rows: Rows, values: Array) -> Array:
        return self._ask(lambda each: each.sum_over(rows, values))

    def flips(self, before: Rows, after: Rows, label: int) -> Array:
        return self._ask(lambda each: each.flips(before, after, label))

    def votes(self, rows: Rows, positions: IntArray | None = None) -> IntArray:
        none = np.zeros((len(self.classes), len(rows)), np.int64)
        return sum((family.votes(rows, own) for family, _, own in self._chosen(positions)), none)

    def switch_rise(self, rows: Rows, features: Collection[str]) -> Array:
        return self._ask(lambda each: each.switch_rise(rows, features))

    def mean_loss(self, rows: Rows, loss: Loss, mask: BoolArray) -> FloatArray:
        return self._ask(lambda each: each.mean_loss(rows, loss, mask))

    def residual_sum(self, rows: Rows, of: Residual, mask: BoolArray) -> FloatArray:
        return self._ask(lambda each: each.residual_sum(rows, of, mask))

    def values(self, rows: Rows, index: int) -> FloatArray:
        member, own = self._member(index)
        return member.values(rows, own)

    def value_blocks(self, rows: Rows, size: int) -> Iterator[FloatArray]:
        return map(
            self._merged, zip(*(part.family.value_blocks(rows, size) for part in self.parts), strict=True)
        )

    def value_sum(self, rows: Rows, weight: Array, of: Callable[[FloatArray], Array]) -> Array:
        return self._ask(lambda each: each.value_sum(rows, weight, of))

    def value_range(self, rows: Rows, positions: IntArray | None = None) -> ValueRange:
        return ValueRange.joined(family.value_range(rows, own) for family, _, own in self._chosen(positions))

    def cells(self, rows: Rows, label: int, mask: BoolArray) -> Iterator[Cells]:
        for part in self.parts:
            for cells in part.family.cells(rows, label, mask):
                yield replace(cells, positions=part.positions[cells.positions])

    def row_scores(
        self, row: Rows, label: int, positions: IntArray | None
    ) -> tuple[FloatArray, Array] | None:
        asked = [family.row_scores(row, label, own) for family, _, own in self._chosen(positions)]
        found = [each for each in asked if each is not None]
        if len(found) < len(asked):
            return None
        return np.concatenate([scores for scores, _ in found]), np.concatenate(
            [models for _, models in found]
        )

    def effects(self, rows: Rows, positions: IntArray | None, target: Target) -> EffectsBackend:
        parts = [(family.effects(rows, own, target), which) for family, which, own in self._chosen(positions)]
        # The levels must not depend on the selection, so every member has a say in them.
        first = np.zeros(1, np.int64)
        exact = all(each.effects(rows, first, Target(target.label)).schema for each in self.members)
        return MixedEffects(
            parts, rows, self.feature_of(rows), self.missing_codes, self.schema if exact else None
        )

    @property
    def has_trees(self) -> bool:
        return any(part.family.has_trees for part in self.parts)

    def trees(self) -> HeldTrees:
        found = [(part, part.family.trees()) for part in self.parts if part.family.has_trees]
        positions = np.concatenate([part.positions[trees.positions] for part, trees in found])
        if len(found) == 1:
            return replace(found[0][1], positions=positions)
        return HeldTrees.join([trees for _, trees in found], positions)

    @property
    def has_scorecards(self) -> bool:
        return any(part.family.has_scorecards for part in self.parts)

    def scorecards(self) -> HeldCards:
        found = [(part, part.family.scorecards()) for part in self.parts if part.family.has_scorecards]
        return HeldCards.join([replace(held, position=part.positions[held.position]) for part, held in found])


def _union(groups: Iterable[Iterable[Any]]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(each for group in groups for each in group))
