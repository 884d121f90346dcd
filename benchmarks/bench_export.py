"""Saving the plot as a picture in Chromium, from the click to the file being handed to the browser."""

from collections.abc import Iterator

from benchmarks.harness import Result
from benchmarks.sets import standard_set
from tests.browser.harness import showing
from var_widget import VARWidget

TIMED = """(item) => new Promise((resolve) => {
  const started = performance.now();
  const note = ({ target }) => target.download && resolve((performance.now() - started) / 1000);
  addEventListener("click", note, true);
  item.click();
})"""


def run() -> Iterator[Result]:
    fitted = standard_set("compas_huge")
    with showing(VARWidget(fitted.rset, test=fitted.test)) as screen:
        screen.settle()
        for form, target in (("PNG", 1), ("SVG", None)):
            times = []
            for _ in range(3):
                screen.click("Export")
                with screen.page.expect_download():
                    times.append(screen.root.get_by_role("menuitem", name=f"Plot as {form}").evaluate(TIMED))
            yield Result(
                f"Plot of compas_huge as {form}, slowest of three", max(times), 0.3, "budget", target
            )
