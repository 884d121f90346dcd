import numpy as np
import pandas as pd
import pytest

from var_widget import VARWidget


@pytest.fixture
def widget():
    widget = VARWidget(pd.DataFrame({"acc": [0.7, 0.8, 0.9], "f1": [0.6, 0.5, 0.7]}))
    widget.shortlist = {0: "First", 2: "Last"}
    return widget


def test_assigning_replaces_the_stars_and_a_note_outlives_its_star(widget):
    before, revision = widget.shortlist, widget._revision
    widget.shortlist = np.array([1, 2])
    assert widget.shortlist["note"].to_dict() == {1: "", 2: "Last"}
    assert [star["model"] for star in widget._stars] == [1, 2]
    assert widget._revision != revision
    widget.shortlist = before.drop(columns="note")
    pd.testing.assert_frame_equal(widget.shortlist, before)
    widget.shortlist = before.assign(note=[np.nan, "Changed"])
    assert widget.shortlist["note"].to_dict() == {0: "First", 2: "Changed"}
    widget.shortlist = []
    assert widget.shortlist.empty


@pytest.mark.parametrize(
    "wrong", [[1, 7], [0.5], [True, False, True], "1", {1: 5}, {0: "Lost", 1: "x" * 2001}]
)
def test_a_refused_shortlist_changes_nothing(widget, wrong):
    with pytest.raises((ValueError, TypeError, IndexError)):
        widget.shortlist = wrong
    assert widget.shortlist["note"].to_dict() == {0: "First", 2: "Last"}
