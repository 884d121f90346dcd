import copy
import pickle

import numpy as np
import pytest

from tests.browser.tables import AXES, metrics
from tests.browser.wire import Wire
from tests.widget.walk import traits_of
from var_widget import VARWidget

START = {
    "filters": {"leaves": (2, 6), "kind": ["tree"]},
    "pinned": [{"color": "loss"}, {"color": "f1"}],
    "guides": [{"column": "acc", "low": 0.6}],
    "colormap": ["red", "blue"],
    "selected": [1, 2],
}


def widget():
    return VARWidget(metrics(), **AXES, resolution=50, **START)


@pytest.mark.parametrize(
    "line",
    [
        "w.filters['leaves'] = (None, 5)",
        "del w.filters['leaves']",
        "w.filters['kind'].append('forest')",
        "w.filters.update(loss=(0, 1))",
        "w.filters |= {'loss': (0, 1)}",
        "w.filters.clear()",
        "w.filters.popitem()",
        "w.pinned.append({'x': 'loss'})",
        "w.pinned += [{'x': 'loss'}]",
        "w.pinned.reverse()",
        "w.pinned.pop(0)",
        "w.pinned[0]['filters']['leaves'] = (3, 4)",
        "for pin in w.pinned: pin['kernel'] = 'linear'",
        "w.guides[0]['label'] = 'mine'",
        "w.better.setdefault('loss', 'higher')",
        "w.colormap.insert(1, 'white')",
        "f = w.filters; f.pop('kind'); f['kind'] = []; f['kind'].append('forest')",
    ],
)
def test_a_change_in_place_does_what_assigning_the_changed_value_does(line):
    w, expected = widget(), widget()
    wire, plain = Wire(w), type("Plain", (), copy.deepcopy(traits_of(w)))
    before = traits_of(w)
    exec(line, {"w": w})
    exec(line, {"w": plain})
    expected.update(**{name: vars(plain)[name] for name in before if vars(plain)[name] != before[name]})
    assert wire.take() and traits_of(w) == traits_of(expected) != traits_of(widget())


def test_a_refused_change_leaves_both_the_widget_and_the_value():
    w = widget()
    filters = w.filters
    with pytest.raises(ValueError, match="Did you mean 'leaves'"):
        filters["leafs"] = (1, 2)
    assert filters == w.filters == START["filters"]


def test_an_earlier_value_refuses_changes_and_can_be_assigned_again():
    w = widget()
    earlier, w.filters = w.filters, {}
    with pytest.raises(ValueError, match=r"value = w\.filters"):
        earlier.clear()
    w.filters = earlier
    assert w.filters == START["filters"]


@pytest.mark.parametrize("line", ["w.selected[0] = 5", "w.selected.append(5)", "w.selected += 1"])
def test_the_selection_gives_the_line_to_type(line):
    with pytest.raises(ValueError, match=r"w\.selected = \[\*w\.selected, 7\]"):
        exec(line, {"w": widget()})


def test_copies_and_results_are_plain_values():
    w = widget()
    assert type(pickle.loads(pickle.dumps(w.pinned))[0]["filters"]) is dict
    for each in (w.selected + 1, w.selected[:1], pickle.loads(pickle.dumps(w.selected))):
        assert type(each) is np.ndarray
    assert (repr(w.selected), type(w.selected.max())) == ("array([1, 2])", np.int64)
