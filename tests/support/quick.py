"""A pytest plugin for `--quick`: the tests that need no browser, wiki or model.

A test is marked `slow` when it uses a fixture that supplies one of those. Under `--quick` they are out of reach, so a
test that takes one without its fixture fails.
"""

import os
import re
import socket
import tempfile

import pytest

VARIABLE = "QUICK_TESTS"
_SLOW_FIXTURE = re.compile(r"browser|wiki|(\w+_)?models?")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that need no browser, wiki or model")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: needs a browser, a wiki or a model, or takes many seconds")
    if config.getoption("quick"):
        empty, closed = tempfile.TemporaryDirectory(), socket.socket()
        closed.bind(("127.0.0.1", 0))  # it never listens, so it refuses every connection
        config.add_cleanup(empty.cleanup)
        config.add_cleanup(closed.close)
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        os.environ.update({VARIABLE: "1", "HF_HOME": empty.name, "HF_HUB_CACHE": empty.name, "HF_ENDPOINT": hub})
        os.environ.pop("CITEPROOF_LOCAL_MODEL", None)


@pytest.hookimpl(tryfirst=True)  # before -m reads the marks
def pytest_collection_modifyitems(config, items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else ()
        if any(_SLOW_FIXTURE.fullmatch(name) for name in item.fixturenames if name not in parameters):
            item.add_marker("slow")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
