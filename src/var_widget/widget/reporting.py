"""The widget's filters, stars and notes, as the choice that a report is about."""

from dataclasses import replace
from typing import Any

from var_widget.names import counted
from var_widget.report import Choice, Requirement, report_page
from var_widget.titles import measure
from var_widget.widget.filters import shown_models
from var_widget.widget.panels.models import Shortlist
from var_widget.widget.requirements import requirement
from var_widget.widget.state import State


def report(state: State, kept: Shortlist, model: Any, file: str | None) -> str:
    """On this model, or else on the first that is starred."""
    scene, view, stars = state.loaded, state.view, sorted(kept.stars)
    if model is None and not stars:
        raise ValueError("A report is about one model. Star your choice in the Models tab first.")
    table = scene.table
    index = int(table.indices(table.positions(table.check_index(stars[0] if model is None else model)))[0])
    alone = [
        (requirement(table.registry[name], limit), replace(view, max_models=None, filters={name: limit}))
        for name, limit in view.filters.items()
    ]
    if view.max_models is not None:
        alone.insert(0, (f"Among the top {counted(view.max_models, 'model')}", replace(view, filters={})))
    requirements = [
        Requirement(text, passing)
        for text, own in alone
        if (passing := shown_models(table, own)[0]) is not None
    ]
    notes = {each: note for each, note in sorted(kept.notes.items()) if note}
    return report_page(Choice(scene.rs, index, requirements, stars, notes, file, measure))
