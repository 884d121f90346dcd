import gc
import os
import re

import pytest

from benchmarks import sets
from tests.long_run import LONG_RUN, ONLY_ON_A_LONG_RUN


def pytest_collection_modifyitems(items):
    for item in items:
        if not LONG_RUN and re.search("|".join(ONLY_ON_A_LONG_RUN), item.nodeid):
            item.add_marker(pytest.mark.skip(reason="Set VAR_WIDGET_SEEDS for a long run."))


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would walk through every library imported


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
