"""Selecting by a click in the Structure tab, and taking the click back."""

import numpy as np

from var_widget.arrays import Array, BoolArray
from var_widget.widget.panel import Context
from var_widget.widget.panels.common_messages import NoArgs

MOST_UNDONE = 20


def in_scope(context: Context) -> BoolArray:
    """For each model of the set, whether the tab describes it."""
    mask = np.full(len(context.table), not len(context.selected) and context.scene.shown is None)
    if not mask[0]:
        mask[context.scope] = True
    return mask


def select(context: Context, mask: BoolArray) -> None:
    if not mask.any():
        raise ValueError("None of the models in scope has that any more.")
    context.select(mask)
    before, after, history = _packed_selection(context), np.packbits(mask), _history(context)
    if not np.array_equal(before, after):
        history[:] = [*(history if can_undo(context) else []), (before, after)][-MOST_UNDONE:]


def undo(context: Context, _: NoArgs) -> None:
    if can_undo(context):
        before = _history(context).pop()[0]
        context.select(np.unpackbits(before, count=len(context.table)).view(bool))


def _history(context: Context) -> list[tuple[Array, Array]]:
    """The selections before and after each click, as packed masks."""
    return context.memory.setdefault("history", [])


def can_undo(context: Context) -> bool:
    """Only while the selection is still the one that a click here made."""
    history = _history(context)
    return bool(history) and np.array_equal(history[-1][1], _packed_selection(context))


def _packed_selection(context: Context) -> Array:
    mask = np.zeros(len(context.table), bool)
    mask[context.selected] = True
    return np.packbits(mask)
