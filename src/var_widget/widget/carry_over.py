"""What the user keeps when a table is replaced by a newer one with the same columns."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from var_widget.arrays import Positions
from var_widget.names import counted
from var_widget.rashomon import RashomonSet
from var_widget.widget.panels.models import Shortlist
from var_widget.widget.scene import build_scene
from var_widget.widget.selection import Chosen, Selection
from var_widget.widget.state import State, changed, with_chosen


def continues(old: RashomonSet, new: RashomonSet) -> bool:
    """Whether `old` is a table of metrics, and `new` has each of its columns, as text or numbers alike."""
    return old.family is None and all(
        name in new.columns and (old.info(name).categories is None) == (new.info(name).categories is None)
        for name in old.columns
    )


def _labels(rs: RashomonSet, by_name: bool) -> pd.Index:
    return pd.Index(rs.names if by_name and rs.names is not None else rs.indices(np.arange(len(rs))))


def _matches(old: RashomonSet, new: RashomonSet) -> Positions:
    """For each old model, its position in `new`, or -1. Models are told apart by name, or else by index."""
    by_name = all(rs.names is not None and _labels(rs, True).is_unique for rs in (old, new))
    return _labels(new, by_name).get_indexer(_labels(old, by_name))


def _new_indices(indices: Iterable[int], old: RashomonSet, new: RashomonSet) -> dict[int, int]:
    """The index in `new` of each of these models that it has."""
    given = np.array(sorted(indices), np.int64)
    found = _matches(old, new)[old.positions(given)]
    return dict(zip(given[found >= 0].tolist(), new.indices(found[found >= 0]).tolist(), strict=True))


def carried(state: State, rs: RashomonSet) -> State:
    """The same view, pins and selection, on a table that continues the one on show."""
    old = state.loaded.rs
    found = _matches(old, rs)[state.selection.chosen.mask(len(old))]
    mask = np.zeros(len(rs), bool)
    mask[found[found >= 0]] = True
    bare = State(state.view, state.style, Selection(rs), build_scene(rs, state.view))
    return with_chosen(changed(bare, {}, stale=rs.columns), Chosen.of(mask))


def carried_shortlist(kept: Shortlist, old: RashomonSet, new: RashomonSet) -> Shortlist:
    moved = _new_indices({*kept.stars, *kept.notes}, old, new)
    return Shortlist(
        stars={moved[index] for index in kept.stars if index in moved},
        notes={moved[index]: text for index, text in kept.notes.items() if index in moved},
    )


def losses(state: State, kept: Shortlist, new: RashomonSet) -> str:
    """The work that opening `new` would lose, and why, in words. It is empty if there is none."""
    old, chosen = state.loaded.rs, state.selection.chosen
    stars, selected, pins, reason = len(kept.stars), chosen.count, len(state.pins), "its columns differ"
    if continues(old, new):
        stars -= len(_new_indices(kept.stars, old, new))
        selected = int(np.count_nonzero(_matches(old, new)[chosen.mask(len(old))] < 0))
        pins, reason = 0, "it does not have those models"
    counts = {"starred model": stars, "selected model": selected, "pinned view": pins}
    lost = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return lost and f"{lost}, because {reason}"
