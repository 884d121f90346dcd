"""Without an extra, only what needs it fails, and it gives the line to install."""

import sys

import pandas as pd
import pytest

from var_widget import RashomonSet, datasets


def test_a_workbook_asks_for_its_extra_and_other_files_open(tmp_path, monkeypatch):
    table = pd.DataFrame({"acc": [0.5, 0.6], "f1": [0.4, 0.7]})
    table.to_excel(tmp_path / "runs.xlsx", index=False)
    table.to_csv(tmp_path / "runs.csv", index=False)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ImportError, match=r'pip install "var-widget\[excel\]"'):
        RashomonSet(tmp_path / "runs.xlsx")
    assert len(RashomonSet(tmp_path / "runs.csv")) == 2


def test_a_download_asks_for_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pooch", None)
    monkeypatch.delenv("VAR_WIDGET_DATA", raising=False)
    with pytest.raises(ImportError, match=r'pip install "var-widget\[datasets\]"'):
        datasets.fetch_fico()
