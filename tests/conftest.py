import gc
import os

import pytest

from benchmarks import sets

# The longest files start first, so that no worker is left alone with one at the end.
FIRST = (
    "tests/browser/test_hosts.py",
    "tests/test_packaging.py",
    "tests/test_notebooks.py",
    "tests/browser/",
)

gc.set_threshold(50_000)  # at Python's 700, collecting garbage takes a twentieth of the time


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(start) for start in FIRST])


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would walk through every library imported


@pytest.fixture(scope="module", autouse=True)
def _garbage_stays_with_its_file():
    """What outlives a file's tests is cached, and is frozen as the libraries are."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("VAR_WIDGET_DATA"):
        pytest.skip("VAR_WIDGET_DATA does not name the folder of real tables")
    return sets.data_folder()


@pytest.fixture(scope="session")
def standard_set(data_dir):
    """Gives (rset, train, test, fit_seconds) for a name such as "compas_paper"."""
    pytest.importorskip("treefarms")
    return sets.standard_set
