"""Runs tests/core inside Pyodide. pytest is pure Python, so it goes along."""

import importlib.util
import io
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import TimeoutError

from citeproof.setup.runtimes import PYODIDE
from tests.support.commands import serving
from tests.support.needs import ROOT

LIBRARIES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py", "citeproof_core")
OPTIONS = ["-q", "--noconftest", "-p", "tests.support.coroutines", "-p", "no:cacheprovider", "tests/core"]
RUN = """async ([base, archive, options]) => {
    const { loadPyodide } = await import(base + 'pyodide.mjs');
    const pyodide = await loadPyodide({ indexURL: base, stdout: (line) => lines.push(line) });
    pyodide.unpackArchive(await (await fetch(archive)).arrayBuffer(), 'zip');
    await pyodide.runPythonAsync(`import pytest; pytest.main(${JSON.stringify(options)})`);
}"""


def archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as members:
        for origin in (
            *(Path(importlib.util.find_spec(name).origin) for name in LIBRARIES),
            ROOT / "tests/__init__.py",
        ):
            home = origin.parent if origin.name == "__init__.py" else origin
            for path in [home] if home.is_file() else [*home.rglob("*.py"), *home.rglob("*.txt")]:
                members.write(path, path.relative_to(home.parent))
    return file.getvalue()


def test_the_core_tests_pass_in_pyodide(new_tab, web):
    listed = subprocess.run(
        [sys.executable, "-m", "pytest", "--co", *OPTIONS], cwd=ROOT, capture_output=True, text=True
    )
    count = re.search(r"(\d+) tests collected", listed.stdout)[1]
    with serving("serve", "--origin", web.url) as proxy:
        page = new_tab().page
        page.goto(web.serve("/", "<title>Tests</title>"))
        assert PYODIDE.package in page.request.get(f"{proxy}/gadget/runtimes").json()
        base = f"{proxy}/gadget/runtimes/{PYODIDE.package}/"
        options = [*OPTIONS, "--capture=sys", "-p", "no:faulthandler", "--tb=short"]
        arguments = [base, web.serve("/tests.zip", archive()), options]
        start = (
            f"(all) => {{ window.lines = []; ({RUN})(all).catch((e) => lines.push(e)).then(() => window.done = 1) }}"
        )
        page.evaluate(start, arguments)
        with suppress(TimeoutError):  # a fatal error never settles the promise
            page.wait_for_function("window.done", timeout=120_000)
        output = page.evaluate("lines.join('\\n')")
    assert re.search(rf"^{count} passed", output, re.M), output
