"""Every notebook runs. The case studies assert their own conclusions."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parent.parent / "notebooks"
NAMES = sorted(path.stem for path in FOLDER.glob("*.ipynb"))
# What each case study must print: the sizes are those of treefarms' own sets of the same settings.
PRINTS = {
    "compas": "The paper reports 32 trees. Its settings give 1,476 here.",
    "diabetes": "R² on fresh patients",
    "fico": "The paper reports 152 trees. Its settings give 156 here.",
    "fair_and_simple": "Over all 6,061,396 trees",
    "missing_data": "points of coverage",
}


def read(name):
    return nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a notebook in this environment's own kernel, and gives what it printed."""
    for home in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(home, str(tmp_path / home))

    def run(notebook):
        NotebookClient(notebook, timeout=600, store_widget_state=False).execute(cwd=tmp_path)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
        assert any("application/vnd.jupyter.widget-view+json" in each.get("data", ()) for each in outputs)
        printed = "".join(each.get("text", "") for each in outputs)
        assert "Warning" not in printed
        return printed

    return run


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_is_kept_without_outputs_or_widget_state(name):
    notebook = read(name)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_the_quickstart_ends_with_an_exported_tree_where_treefarms_is_absent(run):
    notebook = read("quickstart")
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import sys\nsys.modules['treefarms'] = None"))
    notebook.cells.append(nbformat.v4.new_code_cell("print(rs.report.settings.loc['engine', 'value'])"))
    assert re.search(r"\nCASE\n.*\nEND\nbuiltin\n$", run(notebook), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "quickstart"])
def test_a_case_study_runs_and_its_conclusions_hold(name, data_dir, run, monkeypatch):
    monkeypatch.setenv("VAR_WIDGET_DATA", str(data_dir.absolute()))
    assert PRINTS[name] in run(read(name))
