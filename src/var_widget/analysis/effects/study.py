"""The effects of some models on one class, each worked out when first asked for."""

from collections.abc import Callable, Hashable
from typing import Literal, TypeVar

from var_widget.analysis.effects.clusters import Clusters, cluster
from var_widget.analysis.effects.pairs import Pair, likely_pairs, pair
from var_widget.analysis.effects.ruler import Ruler, ruler
from var_widget.arrays import IntArray
from var_widget.cache import Cache
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.effects.lines import Lines, Summary, summarise
from var_widget.core.effects.units import SHARES, Units
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.names import one_of

T = TypeVar("T")
Kind = Literal["models", "rows"]  # what each line belongs to

MOST_CANDIDATES = 30  # features among which likely pairs are sought


def effects_of(family: Family, rows: Rows, positions: IntArray | None, target: Target) -> EffectsBackend:
    """For the models at these ascending positions, or for all.

    Rows that some model refuses are left out, since they would pass for negative predictions.
    """
    chosen = None if positions is None or len(positions) == len(family) else positions
    answered = family.answered(rows)
    if not answered.total:
        raise ValueError(
            f"Every row of the {rows.what} that has any weight has a missing value that some model refuses. "
            "Impute them in a pipeline."
        )
    return family.effects(answered, chosen, target)


class Study:
    def __init__(self, answers: EffectsBackend, units: Units = SHARES) -> None:
        self.answers, self.features, self.units = answers, answers.features, units
        self._cache = Cache()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._cache.get(key, compute)

    def axis(self, feature: str) -> Axis:
        return self.answers.axis(one_of("feature", str(feature), self.features))

    def ruler(self, feature: str) -> Ruler:
        return self.once(("ruler", feature), lambda: ruler(self.axis(feature)))

    def count(self, kind: Kind) -> int:
        return self.answers.n_models if kind == "models" else len(self.answers.rows)

    def lines(self, kind: Kind, feature: str) -> Lines:
        axis, answers = self.axis(feature), self.answers
        return self.once(
            ("lines", kind, feature),
            lambda: (
                answers.model_lines([axis])
                if kind == "models"
                else answers.row_lines(axis).weighted(axis.weight)
            ),
        )

    def summary(self, kind: Kind, feature: str) -> Summary:
        return self.once(
            ("summary", kind, feature), lambda: summarise(self.lines(kind, feature), self.axis(feature))
        )

    def clusters(self, kind: Kind, feature: str) -> Clusters:
        return self.once(
            ("clusters", kind, feature), lambda: cluster(self.lines(kind, feature), self.axis(feature))
        )

    def pair(self, first: str, second: str) -> Pair:
        if first == second:
            raise ValueError(f"A pair needs two different features, not {first!r} twice.")
        return self.once(
            ("pair", first, second), lambda: pair(self.answers, self.axis(first), self.axis(second))
        )

    def likely_pairs(self) -> list[tuple[str, str]]:
        def find() -> list[tuple[str, str]]:
            names = list(self.features)
            if len(names) > MOST_CANDIDATES:
                # A feature that interacts with nothing moves every row alike.
                names.sort(key=lambda name: -self.summary("rows", name).disagreement)
                del names[MOST_CANDIDATES:]
            return likely_pairs(
                [self.axis(name) for name in names], (self.lines("rows", name) for name in names)
            )

        return self.once("likely", find)
