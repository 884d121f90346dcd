import gc
import weakref

import pytest
from IPython.core.interactiveshell import InteractiveShell

from tests.browser.tables import metrics
from var_widget import VARWidget
from var_widget.widget.lifetime import OPEN_WIDGETS


@pytest.fixture
def run(tmp_path):
    """Runs a cell by its id, as a kernel does, and gives the models of the widgets that are still alive."""
    shell, made = InteractiveShell.instance(ipython_dir=str(tmp_path)), weakref.WeakValueDictionary()
    shell.display_formatter.active_types = shell.display_formatter.format_types

    def make(size):
        made[size] = (widget := VARWidget(metrics(size), resolution=50)).models
        return widget

    def run_cell(cell, code):
        shell.parent_header = {"metadata": {"cellId": cell}}
        shell.run_cell(code, store_history=True, cell_id=cell).raise_error()
        return sorted(made)

    shell.user_ns["make"] = make
    yield run_cell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def test_a_widget_that_was_never_shown_ends_with_its_last_variable():
    w = VARWidget(metrics())
    models, name = weakref.ref(w.models), w.model_id
    gc.collect()
    assert OPEN_WIDGETS[name].get_state() == w.get_state()  # a reloaded page is sent these
    del w
    gc.collect()
    assert models() is None and name not in OPEN_WIDGETS


@pytest.mark.parametrize("code", ["w = make({})\nw", "make({})", "display(make({}))"])
def test_a_cell_run_again_frees_its_earlier_widgets_and_no_others(run, code):
    run("on screen", "display(make(5))")
    run("a", "kept = make(6)\nkept")
    run("a", "twice = make(7)\ntwice")
    run("b", "display(twice)\ndel twice")
    for size in range(10, 18):
        alive = run("a", code.format(size))
    # IPython's _, __ and ___ hold the last three results.
    assert alive == [5, 6, 7, *([17] if "display" in code else [15, 16, 17])]
    run("c", "kept.select_box(); assert kept.comm and len(kept.selected) == 6")


def test_a_widget_with_a_view_lives_and_answers_until_the_view_goes():
    w = VARWidget(metrics())
    comm, widget = w.comm, weakref.ref(w)

    def views(count):
        request = {"id": "a", "request": {"type": "views", "count": count}}
        comm.handle_msg({"content": {"data": {"method": "custom", "content": request}}, "buffers": []})
        gc.collect()

    views(1)
    del w
    views(2)
    assert widget() is not None
    views(0)
    assert widget() is None
