import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from var_widget import RashomonSet, VARWidget


def test_the_header_names_the_positive_label_and_a_column_that_gives_it_away(show):
    rng = np.random.default_rng(0)
    y = np.where(rng.random(200) < 0.2, "fraud", "ok")
    X = pd.DataFrame({"amount": rng.normal(size=200), "<refunded>": y == "fraud"})
    with pytest.warns(UserWarning, match="gives the label away"):
        root = show(VARWidget(RashomonSet.fit(X, y))).root
    expect(root.get_by_text("the label fraud")).to_be_visible()
    expect(root.get_by_role("note")).to_contain_text("Column '<refunded>' gives the label away")
