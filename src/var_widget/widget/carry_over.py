"""What the user keeps when a table is replaced by a newer one with the same columns."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from var_widget.arrays import Positions
from var_widget.model_table import ModelTable
from var_widget.names import counted
from var_widget.rashomon import RashomonSet, table_of
from var_widget.widget.panels.models import Shortlist
from var_widget.widget.scene import build_scene
from var_widget.widget.selection import Chosen, Selection
from var_widget.widget.state import State, changed, with_chosen


def continues(old: ModelTable, new: ModelTable) -> bool:
    """Whether `old` is a table of metrics, and `new` has each of its columns, as text or numbers alike."""
    return old.family is None and all(
        name in new.columns and (old.info(name).categories is None) == (new.info(name).categories is None)
        for name in old.columns
    )


def _labels(table: ModelTable, by_name: bool) -> pd.Index:
    return pd.Index(
        table.names if by_name and table.names is not None else table.indices(np.arange(len(table)))
    )


def _matches(old: ModelTable, new: ModelTable) -> Positions:
    """For each old model, its position in `new`, or -1. Models are told apart by name, or else by index."""
    by_name = all(table.names is not None and _labels(table, True).is_unique for table in (old, new))
    return _labels(new, by_name).get_indexer(_labels(old, by_name))


def _new_indices(indices: Iterable[int], old: ModelTable, new: ModelTable) -> dict[int, int]:
    """The index in `new` of each of these models that it has."""
    given = np.array(sorted(indices), np.int64)
    found = _matches(old, new)[old.positions(given)]
    return dict(zip(given[found >= 0].tolist(), new.indices(found[found >= 0]).tolist(), strict=True))


def carried(state: State, rs: RashomonSet) -> State:
    """The same view, pins and selection, on a table that continues the one on show."""
    old, table = state.loaded.table, table_of(rs)
    found = _matches(old, table)[state.selection.chosen.mask(len(old))]
    mask = np.zeros(len(rs), bool)
    mask[found[found >= 0]] = True
    bare = State(state.view, state.style, Selection(table), build_scene(rs, state.view))
    return with_chosen(changed(bare, {}, stale=rs.columns), Chosen.of(mask))


def carried_shortlist(kept: Shortlist, old: ModelTable, new: ModelTable) -> Shortlist:
    moved = _new_indices({*kept.stars, *kept.notes}, old, new)
    return Shortlist(
        stars={moved[index] for index in kept.stars if index in moved},
        notes={moved[index]: text for index, text in kept.notes.items() if index in moved},
    )


def losses(state: State, kept: Shortlist, new: ModelTable | None) -> str:
    """The work that opening `new` would lose, and why, in words. It is empty if there is none.

    None stands for a saved file, to which nothing is carried over.
    """
    old, chosen = state.loaded.table, state.selection.chosen
    stars, selected, pins, reason = len(kept.stars), chosen.count, len(state.pins), "its columns differ"
    unstarred = {index for index, text in kept.notes.items() if text} - kept.stars
    notes = len(unstarred)
    if new is None:
        reason = "it brings its own"
    elif continues(old, new):
        stars -= len(_new_indices(kept.stars, old, new))
        notes -= len(_new_indices(unstarred, old, new))
        selected = int(np.count_nonzero(_matches(old, new)[chosen.mask(len(old))] < 0))
        pins, reason = 0, "it does not have those models"
    counts = {"starred model": stars, "note": notes, "selected model": selected, "pinned view": pins}
    lost = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    return lost and f"{lost}, because {reason}"
