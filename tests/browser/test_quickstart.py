import nbformat
import pandas as pd
from playwright.sync_api import expect

from tests.browser.harness import ROOT
from tests.browser.tables import in_box


def test_the_quickstart_exports_a_model_from_among_those_brushed_in_jupyterlab(notebook):
    cells = nbformat.read(ROOT / "notebooks/quickstart.ipynb", as_version=4).cells
    screen = notebook(cells)
    first = screen.evaluate("int(choice)")
    expect(screen.root).to_contain_text(f"{screen.evaluate('len(w.selected)'):,} selected")
    scores = pd.DataFrame(
        screen.evaluate("rs.metrics([w.x, w.y]).to_numpy().tolist()"), columns=["acc", "f1"]
    )

    brushed = in_box(scores, screen.brush(*scores.quantile([0.05, 0.5]).to_numpy()))
    screen.run_cell(next(i for i, cell in enumerate(cells) if "w = VARWidget" in cell.source) + 1)
    screen.command("notebook:run-all-below")
    assert screen.evaluate("w.selected.tolist()") == brushed
    assert first not in brushed
    assert screen.evaluate("int(choice)") in brushed
    expect(screen.page.locator(".jp-OutputArea-output").last).to_have_text(screen.evaluate("model.to_sql()"))
