"""Take the guides' pictures from the real widget in Chromium: `python -m docs.screenshots [name ...]`.

A name is that of a function below. None needs real data, but the shared page needs `npm run build` first.
"""

import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from docs.pictures import IMAGES, photograph, picture_of, save, top_of, tutorial_set
from tests.browser.harness import Bridged, chromium
from var_widget import RashomonSet, VARWidget
from var_widget.datasets import make_loans

WIDTH, SCALE = 1200, 1.35
REQUIREMENTS = {"n_tests": (None, 8), "housing_used": (0, 0)}
AS_IN_A_NOTEBOOK = """<!doctype html><style>
body { font: 13px system-ui; margin: 16px }
table { border-collapse: collapse; margin-bottom: 16px }
th, td { padding: 4px 10px }
tbody tr:nth-child(odd) { background: #f3f4f6 }
</style>"""
TABS = {
    "Compare": "compare",
    "Importance": "importance",
    "Missing data": "missing-data",
    "Groups": "fairness",
    "Disagreement": "disagreement",
    "Effects": "effects",
    "Structure": "structure",
}


def show(browser: Browser, widget: VARWidget, width: int = WIDTH, theme: str = "light") -> Bridged:
    return Bridged(browser, widget, width=width, scale=SCALE, theme=theme)


def keep(name: str, picture: Image.Image) -> None:
    save(picture, IMAGES / f"{name}.webp")


def top_of_page(browser: Browser, html: str, width: int, height: int) -> Image.Image:
    page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=SCALE)
    page.set_content(html)
    page.wait_for_timeout(1500)  # a shared page draws its plot once it has loaded
    return picture_of(page.screenshot())


def tutorial(browser: Browser) -> None:
    w = VARWidget(tutorial_set(), height=520)
    screen = show(browser, w)
    keep("first-view", top_of(screen))
    keep("estimates", photograph(screen, screen.panel))
    w.select_box(y=(0.85, None))
    w.filters = REQUIREMENTS
    keep("requirements", top_of(screen))
    keep("scorecard", photograph(screen, screen.panel))


def handing_over(browser: Browser) -> None:
    rs = tutorial_set()
    w = VARWidget(rs, filters=REQUIREMENTS, height=440)
    w.select_box(y=(0.85, None))
    chosen = rs.recommend(models=w.selected)
    rs.confirm(chosen, ["test_auc_all", "test_acc_all"])
    w.shortlist = {chosen: "The best that has at most eight tests and ignores housing."}
    with tempfile.TemporaryDirectory() as folder:
        w.to_report(path := Path(folder, "page.html"))
        keep("report", top_of_page(browser, path.read_text(encoding="utf-8"), 860, 760))
        w.to_html(path, name="loans")
        keep("share", top_of_page(browser, path.read_text(encoding="utf-8"), WIDTH, 760))


def tabs(browser: Browser) -> None:
    w = VARWidget(tutorial_set())
    screen = show(browser, w)
    for title, name in TABS.items():
        keep(name, photograph(screen, screen.open_tab(title)))
    w.filters = {"model_type": ["tree"]}
    keep("export", photograph(screen, screen.open_tab("Models")))


def costs(browser: Browser) -> None:
    screen = show(browser, VARWidget(tutorial_set(), threshold=0.2))
    screen.click("Compare with boosting")
    screen.panel.get_by_text("Profit", exact=True).click()
    payoff = {"true positive": 0, "true negative": 0, "false positive": -1, "false negative": -4}
    for outcome, value in payoff.items():
        field = screen.panel.get_by_label(f"Payoff of a {outcome}")
        field.fill(str(value))
        field.press("Enter")
        screen.settle()
    field.blur()
    keep("costs", photograph(screen, screen.panel))


def plot(browser: Browser) -> None:
    w = VARWidget(tutorial_set(), height=520)
    screen = show(browser, w)
    screen.click("All kernels")
    screen.root.locator(".vw-gallery[aria-busy=false]").wait_for()
    keep("kernels", photograph(screen, screen.root.get_by_role("listbox", name="Kernels")))
    screen.page.keyboard.press("Escape")
    w.update(x="test_auc_all", y="region_parity_gap", mode="dots", show_pareto=True)
    keep("plot", top_of(screen))
    keep("dark", top_of(show(browser, VARWidget(tutorial_set(), height=400), width=760, theme="dark")))


def fit(browser: Browser) -> None:
    report = RashomonSet.fit(*load_wine(return_X_y=True, as_frame=True)).report
    keep("fit", top_of_page(browser, AS_IN_A_NOTEBOOK + report._repr_html_(), 900, 500))


def regression(browser: Browser) -> None:
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    rs = RashomonSet.fit(X, y, monotone={"bmi": 1}, max_tests=5)
    keep("regression", top_of(show(browser, VARWidget(rs, height=520))))


def sources(browser: Browser) -> None:
    X, X_test, y, y_test = train_test_split(
        *load_breast_cancer(return_X_y=True, as_frame=True), random_state=0
    )
    models = {f"depth {d}": DecisionTreeClassifier(max_depth=d, random_state=0) for d in (1, 2, 3)} | {
        "Bayes": GaussianNB(),
        "forest": RandomForestClassifier(random_state=0),
        "neighbours": KNeighborsClassifier(),
    }
    rs = RashomonSet({name: each.fit(X, y) for name, each in models.items()}, test=(X_test, y_test))
    w = VARWidget(rs, y="test_auc_all", color="n_features", mode="dots", marker_size=12, height=440)
    keep("sources", top_of(show(browser, w)))


def challenge(browser: Browser) -> None:
    X, X_test, y, y_test = train_test_split(*make_loans(2000), random_state=0)
    mine = HistGradientBoostingClassifier(max_iter=30).fit(X.select_dtypes("number"), y)
    rs = RashomonSet.fit(
        X, y, test=(X_test, y_test), groups="region", exclude="region", reference={"mine": mine}
    )
    screen = show(browser, VARWidget(rs))
    screen.open_tab("Groups").get_by_role("button", name="mine").click()
    screen.settle()
    screen.click("Search")
    keep("challenge", photograph(screen, screen.panel))


def app(browser: Browser) -> None:
    X, y = make_loans(1000)
    screen = show(browser, VARWidget(), width=800)
    table = X.join(y).to_csv(index=False).encode()
    screen.upload({"name": "loans.csv", "mimeType": "text/csv", "buffer": table})
    screen.root.get_by_role("radio", name="Data to fit models to").check()
    keep("app", photograph(screen, screen.root.get_by_role("region", name="Open loans.csv")))


TAKES = [tutorial, handing_over, tabs, costs, plot, fit, regression, sources, challenge, app]

if __name__ == "__main__":
    by_name = {take.__name__: take for take in TAKES}
    for name in sys.argv[1:] or by_name:
        with chromium() as browser:
            by_name[name](browser)
