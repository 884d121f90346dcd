import os
import re
import signal
import sys
import sysconfig
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.harness import Screen
from tests.serving import serving
from var_widget import RashomonSet, cli
from var_widget.datasets import make_loans

COMMAND = Path(sysconfig.get_path("scripts"), "var-widget")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("metrics.csv").write_text("acc,f1,size\n0.7,0.6,2\n0.8,0.5,3\n0.9,0.7,4\n")


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1300, "height": 1200}) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()


def test_html_writes_a_page_without_tornado(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "tornado", None)
    cli.main(["metrics.csv", "--x", "Size", "--html", "out.html"])
    page.goto(Path("out.html").absolute().as_uri())
    expect(Screen(page).root).to_contain_text("3 models")
    expect(Screen(page).button("X")).to_have_text("size")


def test_the_app_opens_a_browser_and_a_reload_carries_on_in_the_same_process(page, tmp_path):
    (opener := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    opener.chmod(0o700)
    with serving([COMMAND, "metrics.csv"], env=os.environ | {"BROWSER": str(opener)}) as app:
        deadline = time.monotonic() + 30
        while not (Path("opened").exists() and (opened := Path("opened").read_text().strip())):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert opened.startswith(app.url)
        assert app.token not in opened
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(opened)
        assert app.get(opened.removeprefix(app.url))[0] == 403  # it works once
        screen = Screen(page)
        screen.plot.wait_for()
        screen.choose("X", "size")
        screen.panel.get_by_role("button", name="Star").first.click()
        screen.settle()

        page.reload()
        expect(screen.button("X")).to_have_text("size")
        expect(screen.panel.get_by_role("button", name="Star", pressed=True).first).to_be_visible()
        assert all(url.startswith(app.url) for url in asked)
        server = psutil.Process(app.process.pid)
        assert not [each for each in server.children() if each.status() != psutil.STATUS_ZOMBIE]

        app.process.send_signal(signal.SIGINT)
        assert app.process.wait(60) == 0
        assert "Saved your 1 star" in app.log.read_text()
        expect(screen.root).to_contain_text("Not live")


def test_a_raw_table_goes_from_upload_to_a_download_with_reloads_on_the_way(page):
    X, y = make_loans(400)
    X.fillna({"credit_score": -9}).assign(default=y).to_csv("loans.csv", index=False)
    note = "Short enough to explain."
    with serving([COMMAND, "--no-browser"]) as app:
        page.goto(f"{app.url}/?token={app.token}")
        screen = Screen(page)
        screen.upload("loans.csv")
        screen.root.get_by_role("radio", name="Data to fit models to").check()
        screen.choose("Target", "default")
        screen.root.get_by_label("Missing codes").fill("-9")
        for role in ("Leave out", "Group by"):
            screen.root.get_by_label(f"{role} region").check()
        screen.settle()
        page.reload()
        expect(screen.root.get_by_label("Missing codes")).to_have_value("-9")
        screen.button("Fit models").click()
        screen.button("Stop").or_(screen.plot).wait_for()
        page.reload()

        screen.plot.wait_for()
        screen.settle()
        expect(screen.root).to_contain_text("predict default = 1")
        screen.panel.get_by_role("textbox", name="Note").fill(note)
        page.reload()  # with the note still being typed
        expect(screen.panel.get_by_role("textbox", name="Note")).to_have_value(note, timeout=60_000)
        shared, report = screen.export("Page as HTML"), screen.export("Report")
        with page.expect_download() as download:
            screen.button("Write report").click()
        assert download.value.path().read_bytes() == report
    page.goto("about:blank")
    page.set_content(report.decode())
    expect(page.get_by_role("heading", level=1)).to_have_text("Model report: predicting default = 1")
    expect(page.get_by_role("blockquote")).to_have_text(note)
    expect(page.get_by_role("heading", name="By region")).to_be_visible()
    exec(page.locator("pre.python").inner_text(), names := {})
    assert names["model"].to_sql() == page.locator("pre.sql").text_content()

    Path("shared.html").write_bytes(shared)
    page.goto(Path("shared.html").absolute().as_uri())
    assert re.fullmatch(r"loans\.csv: .* predict default = 1", page.title())
    expect(screen.root.get_by_role("region", name="Starred models")).to_contain_text(note)


def test_work_saved_from_the_menu_opens_again_by_command_and_by_upload(page):
    X, y = make_loans(400)
    RashomonSet.fit(X, y, engine="praxis").save("loans.varset")
    screen, note = Screen(page), "Short enough to explain."
    field = screen.panel.get_by_role("textbox", name="Note")
    with serving([COMMAND, "loans.varset", "--no-browser"]) as app:
        page.goto(f"{app.url}/?token={app.token}")
        screen.plot.wait_for()
        screen.settle()
        field.fill(note)
        screen.click("Dots")
        for name in ("with rows", "without rows"):
            Path(f"{name}.varset").write_bytes(screen.export(f"Save {name}"))
    assert RashomonSet.load("with rows.varset").train is not None
    assert RashomonSet.load("without rows.varset").train is None

    with serving([COMMAND, "with rows.varset", "--no-browser"]) as app:
        page.goto(f"{app.url}/?token={app.token}")
        expect(field).to_have_value(note, timeout=60_000)
        expect(screen.panel.get_by_role("button", name="Star", pressed=True).first).to_be_visible()
        field.fill("Another note")
        screen.click("Heatmap")
        screen.upload("without rows.varset")
        expect(screen.root).to_contain_text("saved without its rows", timeout=60_000)
        expect(screen.root.get_by_role("button", name="Dots", pressed=True)).to_be_visible()
        expect(screen.panel).to_contain_text(note)


def test_the_app_fits_a_data_file_and_brushes_it_and_names_stay_text(page):
    name = "a'); b(\"{{ 7*7 }}<img src=x onerror=window.ran=1>.csv"
    target, feature = "y\"'); raise SystemExit #", "</script><img src=x onerror=window.ran=1>"
    X, y = make_loans(400)
    X.rename(columns={"debt_ratio": feature}).assign(**{target: y}).to_csv(name, index=False)
    rs = RashomonSet.fit(X, y, engine="praxis")
    view = ["--color", f"{feature}_used", "--theme", "dark", "--no-browser"]
    with serving([COMMAND, name, "--target", target, "--engine", "praxis", *view]) as app:
        page.goto(f"{app.url}/?token={app.token}")
        screen = Screen(page)
        screen.plot.wait_for()
        screen.settle()
        scores = rs.metrics(["test_acc_all", "test_f1_all"]).to_numpy()
        expect(screen.root).to_contain_text(f"{len(scores):,} models")
        expect(screen.root).to_have_attribute("data-vw-theme", "dark")
        low, high = np.sort(screen.brush(*np.quantile(scores, [0.1, 0.9], axis=0)), axis=0)
        inside = ((low <= scores) & (scores <= high)).all(axis=1).sum()
        assert 0 < inside < len(scores)
        expect(screen.root).to_contain_text(f"{inside:,} selected")
        expect(screen.open_tab("Importance")).to_contain_text(feature)
        with page.expect_download() as download:
            screen.button("Export").click()
            screen.root.get_by_role("menuitem", name="HTML").click()
        assert "Plot of models" in download.value.path().read_text(encoding="utf-8")
        assert page.title() == name
        assert page.evaluate("window.ran") is None
