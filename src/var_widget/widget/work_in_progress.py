"""What a user has done in a widget, as the plain values that a saved file holds."""

from dataclasses import replace
from typing import Any

from var_widget.model_table import ModelTable
from var_widget.rashomon import set_of
from var_widget.saving.records import RECORDS
from var_widget.saving.values import Encoder
from var_widget.widget.panels.models import Shortlist
from var_widget.widget.selection import Chosen
from var_widget.widget.settings import STYLE_NAMES, VIEW_NAMES
from var_widget.widget.state import State, opened
from var_widget.widget.tabs import Tabs


def store(state: State, tabs: Tabs, rows: bool) -> dict[str, Any]:
    """Without `rows`, the tabs' settings that hold values of rows, such as a typed profile, are left out."""
    shortlist, chosen = tabs.memory["models"].get("shortlist", Shortlist()), state.selection.chosen
    selected = Chosen(state.selection.positions).mask(len(state.loaded.rs))
    params = {
        name: {key: value for key, value in tabs.params[name].items() if rows or key not in panel.row_params}
        for name, panel in tabs.available().items()
    }
    return {
        "traits": {name: state.trait(name) for name in (*VIEW_NAMES, *STYLE_NAMES)},
        "chosen": (chosen.stored, chosen.count),
        "selected": Chosen.of(selected).stored,
        "stars": shortlist.stars,
        "notes": shortlist.notes,
        "tabs": params,
    }


def summary(state: State, tabs: Tabs) -> object:
    """Equal for two moments between which the user did nothing that a saved file would hold."""
    work, registry, encoder = store(state, tabs, True), state.loaded.table.registry, Encoder(RECORDS)
    # Merely looking at a tab fills in its defaults.
    work["tabs"] = {name: panel.defaults | work["tabs"][name] for name, panel in tabs.available().items()}
    added = registry.names, list(registry.references), list(registry.datasets), len(registry.confirmations)
    return encoder.encode(work), [array.tobytes() for array in encoder.arrays], added


def restore(table: ModelTable, work: dict[str, Any] | None, in_app: bool) -> tuple[State, Tabs]:
    """Traits and settings that this release no longer has are passed over."""
    tabs = Tabs(table, in_app)
    if work is None:
        return opened(State(), set_of(table), {}), tabs
    traits = {name: value for name, value in work["traits"].items() if name in (*VIEW_NAMES, *STYLE_NAMES)}
    state = opened(State(), set_of(table), traits)
    selection = state.selection.becoming(Chosen(work["selected"]).mask(len(table)), Chosen(*work["chosen"]))
    tabs.memory["models"]["shortlist"] = Shortlist(work["stars"], work["notes"])
    for name, panel in tabs.available().items():
        tabs.params[name] = {
            key: each for key, each in work["tabs"].get(name, {}).items() if key in panel.defaults
        }
    return replace(state, selection=selection), tabs
