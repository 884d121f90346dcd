import numpy as np
import pytest

from tests.browser.tables import AXES, in_box, metrics
from tests.browser.wire import Wire
from tests.widget.walk import traits_of
from var_widget import VARWidget
from var_widget.widget.history import MOST_BYTES, MOST_STEPS, History, Step
from var_widget.widget.selection import Chosen
from var_widget.widget.settings import Style, View

TABLE = metrics()
BOX = in_box(TABLE, [(0.62, 0), (0.66, 1)])


@pytest.fixture
def w():
    return VARWidget(TABLE, **AXES, resolution=50, selected=BOX)


@pytest.mark.parametrize("limit", [{"max_models": 9}, {"filters": {"leaves": (9, None)}}])
def test_hidden_models_leave_the_selection_and_come_back(w, limit):
    w.update(**limit)
    assert w.selected.tolist() == [i for i in BOX if i < limit.get("max_models", 0)]
    w.update(max_models=None, filters={})
    assert w.selected.tolist() == BOX


@pytest.mark.parametrize("combine", ["replace", "add", "remove"])
def test_only_a_new_selection_forgets_the_hidden_models(w, combine):
    w.max_models = 100
    w.select_box(x=(0.65, 0.68), combine=combine)
    w.max_models = None
    brushed = set(in_box(TABLE.head(100), [(0.65, 0), (0.68, 1)]))
    expected = {"replace": brushed, "add": {*BOX} | brushed, "remove": {*BOX} - brushed}[combine]
    assert w.selected.tolist() == sorted(expected)


def test_undo_and_redo_pass_through_every_state_in_turn(w):
    wire, states = Wire(w), [traits_of(w)]
    for change in (
        {"color_range": (3, 5)},
        {"color": "loss"},
        {"filters": {"kind": ["tree"]}},
        {"pinned": [{}, {"color": "acc"}], "pinned_difference": (0, 1)},
        {"selected": []},
        {"pinned": []},
    ):
        w.update(**change)
        w.update(**change)  # changes nothing, so it is no step
        states.append(traits_of(w))
    for back, expected in ((True, [*states[-2::-1], states[0]]), (False, [*states[1:], states[-1]])):
        for state in expected:
            wire.ask("history", back=back)
            assert traits_of(w) == state
    wire.ask("history", back=True)
    w.x = "loss"
    assert w._history == {"undo": 6, "redo": 0}


def test_what_an_observer_changes_in_answer_is_undone_in_the_same_step(w):
    w.observe(lambda change: w.update(color=change.new), "x")
    w.x = "loss"
    Wire(w).ask("history", back=True)
    assert (w.x, w._history) == ("acc", {"undo": 0, "redo": 1})


def test_the_history_of_six_million_models_is_bounded():
    mask, history = np.zeros(6_000_000, bool), History()
    mask[::2] = True
    for _ in range(60):
        history = history.after(Step(View(), Style(), Chosen.of(mask)), None)
    assert len(history.past) == MOST_BYTES // (len(mask) // 8)
    same = history.past[-1]
    for _ in range(2 * MOST_STEPS):
        history = history.after(same, None)
    assert len(history.past) == MOST_STEPS
