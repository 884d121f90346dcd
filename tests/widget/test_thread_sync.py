import asyncio
import threading

import pytest

from tests.browser.tables import AXES, metrics
from tests.browser.wire import Wire
from var_widget import VARWidget


@pytest.fixture
def subshell():
    loop = asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever, daemon=True)).start()
    yield loop
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def test_a_cell_sees_every_request_that_the_subshell_had_yet_to_begin(subshell):
    wire = Wire(w := VARWidget(metrics(), **AXES))

    async def select(model, delay=0):
        threading.Event().wait(delay)  # as while another widget works
        wire.ask("set", traits={"selected": [model]})

    def deliver(model):
        """One message for each pass of the loop, as from a socket."""
        subshell.create_task(select(model, 0.1 * (model == 1)))
        if model < 40:
            subshell.call_soon(deliver, model + 1)

    asyncio.run_coroutine_threadsafe(select(0), subshell).result()
    subshell.call_soon_threadsafe(deliver, 1)
    assert w.selected.tolist() == [40]


def test_an_observer_reads_the_selection_while_the_subshell_waits_for_the_widget(subshell):
    wire, seen = Wire(w := VARWidget(metrics(), **AXES, selected=[1])), []

    async def select(model):
        wire.ask("set", traits={"selected": [model]})

    def observer(_):
        asyncio.run_coroutine_threadsafe(select(3), subshell)
        seen.extend(w.selected)

    asyncio.run_coroutine_threadsafe(select(2), subshell).result()
    w.observe(observer, "x")
    w.x = "loss"
    assert (seen, w.selected.tolist()) == ([2], [3])
