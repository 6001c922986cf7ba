"""The demo, installed outside the checkout."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.commands import serving
from tests.support.needs import ROOT, program


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_demo(origin, tmp_path, new_tab, model):
    git, copy = program("git"), tmp_path / "copy"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "runs"))
    if origin == "wheel":
        call(sys.executable, "-P", "-m", "build", "--outdir", tmp_path, cwd=copy)
        requirement = next(tmp_path.glob("*.whl"))
    else:
        for step in (["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-mx"]):
            call(git, *step, cwd=copy)
        requirement = f"git+{copy.as_uri()}"
    python = tmp_path / "venv" / "bin" / "python"
    call(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    call(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    shutil.rmtree(copy)
    # It borrows our dependencies. A path added so has no .pth files read, so the checkout stays out of sight.
    packages = Path(call(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip())
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    with serving("demo", "--no-browser", command=[python.with_name("citeproof")]) as url:
        tab = new_tab().open(f"{url}/demo")
        assert tab.check(0) == "supported"
        expect(tab.sidebar.locator("blockquote mark")).to_have_text("The lamp was first lit on 1 November 1874.")
    assert tab.errors == []
