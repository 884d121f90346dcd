"""Long work shows its progress, and can be stopped and continued."""

from playwright.sync_api import expect

from tests.widget.test_long_work import Counting, counting_models
from var_widget import VARWidget

# Within the page, so that the work cannot finish while the test is on its way to the button.
STOP_SOON = """(panel) => new MutationObserver((_, observer) => {
  if (!panel.querySelector("progress")?.value) return;
  observer.disconnect();
  panel.querySelector(".vw-long-work button").click();
}).observe(panel, { subtree: true, attributes: true })"""


def test_effects_can_be_stopped_and_continued(show, monkeypatch):
    monkeypatch.setattr("var_widget.widget.long_work.SECONDS_AT_ONCE", 0)
    models, train = counting_models()
    screen = show(VARWidget(models, train=train, resolution=50))
    screen.open_tab("Effects")
    Counting.rows, total = 0, 6 * 2 * 4 * 70
    screen.panel.evaluate(STOP_SOON)
    screen.click("Compute effects")
    assert 0 < Counting.rows < total
    expect(screen.panel).to_contain_text(f"{Counting.rows / total:.0%}")
    screen.click("Continue")
    expect(screen.panel.get_by_role("img", name="Effect of a")).to_be_visible()
    assert Counting.rows == total
