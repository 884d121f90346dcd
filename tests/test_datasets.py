import functools
import http.server
import threading

import pandas as pd
import pytest

from var_widget import datasets


def test_the_synthetic_table_is_seeded():
    (X, y), (again, _), (other, _) = (datasets.make_loans(500, seed) for seed in (1, 1, 2))
    assert X.equals(again) and not X.equals(other)
    assert X.columns[X.isna().any()].tolist() == ["credit_score", "income"]
    assert 0.2 < y.mean() < 0.8


def test_the_public_tables_are_read_from_the_data_folder(data_dir):
    assert [fetch()[0].shape for fetch in (datasets.fetch_compas, datasets.fetch_fico)] == [
        (6907, 7),
        (10459, 23),
    ]


def test_a_changed_file_is_refused_and_left_alone(tmp_path, monkeypatch):
    (tmp_path / "fico.csv").write_text("a;b\n1;2\n")
    monkeypatch.setenv("VAR_WIDGET_DATA", str(tmp_path))
    with pytest.raises(ValueError, match="hash differs"):
        datasets.fetch_fico()
    assert (tmp_path / "fico.csv").read_text() == "a;b\n1;2\n"


def test_without_the_folder_a_table_is_downloaded_once(data_dir, tmp_path, monkeypatch):
    expected, _ = datasets.fetch_compas()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=data_dir)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.delenv("VAR_WIDGET_DATA")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(datasets, "_SOURCE", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path)
        datasets.fetch_compas()
    pd.testing.assert_frame_equal(datasets.fetch_compas()[0], expected)
