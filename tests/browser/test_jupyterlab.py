import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.tables import in_box, scattered
from var_widget.widget.panels import MODULES


def scores_by_walking_the_trie(rset, X, y):
    """Accuracy and F1 of each rset[i], from every tree's predictions, with none of the package's code."""
    nodes, columns, truth = rset.model_set.storage, X.to_numpy() == 1, y.to_numpy() == 1
    known = {}

    def predictions(pointer):
        """One row of packed bits for each tree below this node."""
        if pointer not in known:
            node = nodes[pointer]
            parts = (
                [np.packbits(np.full((1, len(y)), node["prediction"] == 1), axis=1)]
                if node["terminal"]
                else []
            )
            for column, pairs in (node["mapping"] or {}).items():
                yes = np.packbits(columns[:, int(column)])
                for left, right in pairs:
                    both = (predictions(left) & yes)[:, None] | (predictions(right) & ~yes)
                    parts.append(both.reshape(-1, len(yes)))
            known[pointer] = np.concatenate(parts)
        return known[pointer]

    said = np.concatenate([predictions(root) for root in rset.model_set.available_metrics["metric_pointers"]])
    for i in np.random.default_rng(0).integers(len(said), size=5):
        assert np.unpackbits(said[i], count=len(y)).tolist() == list(rset[int(i)].predict(X))
    wrong = np.bitwise_count(said ^ np.packbits(truth)).sum(axis=1)
    hits = np.bitwise_count(said & np.packbits(truth)).sum(axis=1)
    return pd.DataFrame({"acc": 1 - wrong / len(y), "f1": 2 * hits / (2 * hits + wrong)})


def test_a_drag_on_compas_large_gives_the_kernel_exactly_the_models_in_the_box(standard_set, notebook):
    screen = notebook(
        [
            "from benchmarks.sets import standard_set\nfitted = standard_set('compas_large')",
            "from var_widget.widget import VARWidget\nw = VARWidget(fitted.rset, test=fitted.test)\nw",
        ],
        subshell=True,
    )
    fitted = standard_set("compas_large")
    scores = scores_by_walking_the_trie(fitted.rset, *fitted.test)
    expect(screen.root).to_contain_text("166,177 models")
    for shares in ([0.6, 0.95], [0.2, 0.7]):
        corners = screen.drag(*scores.quantile(shares).to_numpy())
        selected = screen.evaluate("w.selected.tolist()")  # at once, as the next cell would
        assert len(selected) > 1000
        assert selected == in_box(scores, corners)
    expect(screen.root).to_contain_text(f"{len(selected):,} selected")
    assert screen.evaluate("w._threads._subshell is not None")
    screen.plot.press("b")
    expect(screen.page.locator(".jp-CodeCell")).to_have_count(2)


def test_a_file_above_the_sockets_limit_uploads_and_the_set_comes_back(notebook, tmp_path):
    screen = notebook(
        [
            "from tests.browser.tables import metrics\nfrom var_widget.widget import VARWidget\n"
            "w = VARWidget(metrics(), selected=[3, 4])\nw"
        ]
    )
    scattered(200_000).to_csv(path := tmp_path / "many.csv", index=False)
    assert path.stat().st_size > 11e6
    screen.upload(path)
    screen.open_as_metrics()
    expect(screen.root).to_contain_text("200,000 models", timeout=60_000)
    assert screen.evaluate("len(w.models)") == 200_000
    screen.click("Back to the set")
    assert screen.evaluate("[len(w.models), w.selected.tolist()]") == [400, [3, 4]]
    screen.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(screen.root).to_have_attribute("data-vw-theme", "dark", timeout=60_000)


def test_a_set_fitted_to_raw_fico_opens_every_tab(data_dir, notebook):
    screen = notebook(
        [
            f"import pandas as pd\nX = pd.read_csv({str(data_dir.resolve() / 'fico.csv')!r}, sep=';')\n"
            "y = X.pop(X.columns[-1])",
            "from var_widget import RashomonSet, VARWidget\n"
            "w = VARWidget(RashomonSet.fit(X, y, missing_values=[-7, -8, -9]))\nw",
        ]
    )
    expect(screen.root).to_contain_text(f"{screen.evaluate('len(w.models)'):,} models")
    titles = screen.root.get_by_role("tab").all_inner_texts()[: len(MODULES)]
    for name, title in zip(MODULES, titles, strict=True):
        panel = screen.open_tab(title)
        expect(panel).not_to_contain_text("Working…")
        expect(screen.root.get_by_role("alert")).to_have_count(0)
        assert screen.evaluate("[w._tab['name'], w._tab['error'], w._tab['needs']]") == [name, None, None]


def test_a_cell_run_again_frees_its_old_widgets_and_a_shut_down_is_told_untouched(notebook):
    screen = notebook(
        [
            "import weakref\nfrom tests.browser.tables import metrics\nfrom var_widget import VARWidget\n"
            "sets = []\ndef make(size):\n    w = VARWidget(metrics(size), height=200)\n"
            "    sets.append(weakref.ref(w.models))\n    return w",
            "display(make(50))",
            "w = make(100 + len(sets))\nw",
        ],
        subshell=True,
    )
    for size in range(102, 108):
        screen.run_cell(2)
        expect(screen.views.nth(1)).to_contain_text(f"{size} models", timeout=60_000)
    # IPython's _, __ and ___ hold the last three results.
    assert screen.evaluate("[len(each()) for each in sets if each() is not None]") == [50, 105, 106, 107]
    screen.choose("X", "leaves")
    expect(screen.button("Undo")).to_be_enabled()
    screen.command("kernelmenu:shutdown")
    expect(screen.root.get_by_role("note")).to_contain_text(
        "the kernel has stopped. To carry on, run the cell again", timeout=30_000
    )
    expect(screen.button("X")).to_be_disabled()
