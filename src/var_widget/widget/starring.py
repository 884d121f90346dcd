"""A shortlist that is assigned from Python."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from var_widget.model_table import ModelTable
from var_widget.widget.panels.models import LONGEST_NOTE, Shortlist


def assigned(kept: Shortlist, table: ModelTable, models: Any) -> Shortlist:
    """Stars on these models alone. As after a click, a note outlives its star."""
    stars, notes = set(), dict(kept.notes)
    for model, note in _with_notes(models):
        table.positions(index := table.check_index(model))  # refuses a model that is not held
        stars.add(index)
        if pd.isna(note) is True:
            continue
        if not isinstance(note, str) or len(note) > LONGEST_NOTE:
            raise ValueError(
                f"The note on model {index} must be text of at most {LONGEST_NOTE:,} characters."
            )
        notes[index] = note
    return Shortlist(stars, notes)


def _with_notes(models: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(models, pd.DataFrame):
        return _with_notes(models.index) if "note" not in models else models["note"].items()
    if isinstance(models, Mapping):
        return models.items()
    if isinstance(models, str) or not isinstance(models, Iterable):
        raise TypeError(f"shortlist takes a list of indices, {{index: note}} or a DataFrame, not {models!r}.")
    return ((model, None) for model in models)
