import pytest

from tests.browser.tables import AXES, metrics
from var_widget import VARWidget
from var_widget.widget.filters import describe_filter
from var_widget.widget.readout import MOST_LISTED_VALUES

TABLE = metrics()
TABLE.loc[::9, "kind"] = None


def shown(w):
    w.select_box()
    return w.selected.tolist()


@pytest.mark.parametrize(
    ("limit", "values"),
    [
        ("tree", ["tree"]),
        (("tree", "<b>linear</b>"), ["tree", "<b>linear</b>"]),
        ({"forest", None}, ["forest", "none"]),
        (TABLE.kind.dropna().unique(), ["tree", "forest", "<b>linear</b>"]),
        ([None], ["none"]),
        ([], []),
        ((None, None), ["tree", "forest", "<b>linear</b>", "none"]),
    ],
)
def test_a_text_column_is_filtered_by_any_set_of_its_values(limit, values):
    w = VARWidget(TABLE, **AXES, filters={"kind": limit})
    assert shown(w) == TABLE.index[TABLE.kind.fillna("none").isin(values)].tolist()
    [bins] = w._counts["histograms"]
    counts = dict(zip([each or "none" for each in bins["values"]], bins["counts"], strict=True))
    assert counts == TABLE.kind.fillna("none").value_counts().to_dict()


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"kind": (0, 1)}, "list of the values to keep.*'forest'"),
        ({"kind": ["forrest"]}, "Did you mean 'forest'"),
        ({"leaves": ["tree"]}, r"\(low, high\)"),
    ],
)
def test_codes_and_unknown_values_are_refused(filters, message):
    with pytest.raises(ValueError, match=message):
        VARWidget(TABLE, filters=filters)


def test_a_filter_keeps_its_values_when_the_column_is_replaced():
    w = VARWidget(TABLE, **AXES)
    w.models.add_column("mine", ["b", "c"] * 200)
    w.filters = {"mine": ["b", "c"]}
    w.models.add_column("mine", ["a", "b"] * 200)
    w.filters["leaves"] = (0, None)
    assert shown(w) == list(range(1, 400, 2))


def test_a_long_list_of_values_has_those_in_the_filter_and_counts_the_rest():
    table = metrics(1500).assign(kind=[f"kind {i % 1400:04}" for i in range(1500)])
    [bins] = VARWidget(table, **AXES, filters={"kind": "kind 1399"})._counts["histograms"]
    assert "kind 1399" in bins["values"] and bins["unlisted"] == 1400 - MOST_LISTED_VALUES


def test_a_filter_is_described_by_its_values():
    assert describe_filter("kind", ["forest", None]) == "kind = forest or (missing)"
    assert describe_filter("kind", list("abcde")) == "kind = a, b, c and 2 more"
