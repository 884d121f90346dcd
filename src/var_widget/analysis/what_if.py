"""What becomes of each model's decisions when some features are missing from every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from var_widget.analysis.metrics import Scorer
from var_widget.analysis.missing import WITHOUT, scorer_for
from var_widget.analysis.votes import fingerprints
from var_widget.arrays import Array, BoolArray, FloatArray
from var_widget.core.subset import ModelSubset

Fate = Literal["unchanged", "changed", "refusing"]


@dataclass(frozen=True)
class Outcome:
    """For each of some models, how it does before, and what it does after."""

    scorer: Scorer  # of the rows without the features
    before: Array  # its `performance`
    after: Array
    covered: Array  # a weight of rows
    flips: list[Array]  # for each class, the weight of the rows that it moves into that class
    shift: FloatArray | None  # for a quantity, the change in its mean prediction
    changed: BoolArray
    refuses: BoolArray  # whether it no longer answers a row that it did

    @property
    def fates(self) -> dict[Fate, BoolArray]:
        changed, answers = self.changed, ~self.refuses
        return {"unchanged": answers & ~changed, "changed": answers & changed, "refusing": self.refuses}


def performance(some: ModelSubset, scorer: Scorer) -> Array:
    """The weight of the rows that each model gets right; for a quantity, its RMSE."""
    return some.pick((scorer.rmse if some.family.is_quantity else scorer.right)(some.family))


def without(some: ModelSubset, whole: Scorer, features: Sequence[str]) -> Outcome:
    """Each model decides as it would if given the rows with those features blank."""
    family, hidden = some.family, scorer_for(some.family, whole, WITHOUT, features)
    before, after, n_classes = whole.rows, hidden.rows, len(family.classes)
    anything = np.ones((n_classes, len(before)), bool)
    refuses = some.pick(family.tally(after, anything) < family.tally(before, anything))
    scores = performance(some, whole), performance(some, hidden), some.pick(hidden.covered(family))
    if family.is_quantity:
        old, new = (
            some.pick(fingerprints(family, rows, counted=rows.weights() > 0)) for rows in (before, after)
        )
        shift = some.pick(whole.mean_residual(family, "signed") - hidden.mean_residual(family, "signed"))
        return Outcome(hidden, *scores, [], shift, old != new, refuses)
    if n_classes == 2 and not refuses.any():
        # The flips one way follow from those the other way and the net change, which is quicker to find.
        says_first = anything & np.array([[True], [False]])
        back = some.pick(family.flips(before, after, 1))
        stayed = some.pick(family.tally(before, says_first)) - back
        flips = [some.pick(family.tally(after, says_first)) - stayed, back]
    else:
        flips = [some.pick(family.flips(before, after, label)) for label in range(n_classes)]
    return Outcome(hidden, *scores, flips, None, np.logical_or.reduce([each > 0 for each in flips]), refuses)
