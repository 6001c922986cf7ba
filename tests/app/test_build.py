"""build.py."""

import shutil
import sys

import pytest

from tests.support.commands import run
from tests.support.needs import ROOT


@pytest.fixture
def copy(tmp_path):
    for name in ("core", "gadget"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("build.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def build(folder, *options):
    return run(*options, command=[sys.executable, folder / "build.py"])


def test_the_same_bytes_anywhere(copy):
    shutil.rmtree(copy / "gadget/dist")
    rule = copy / "core/citeproof_core/judges/verdict.py"
    rule.write_bytes(rule.read_bytes().replace(b"\n", b"\r\n"))
    assert build(copy).returncode == 0
    assert {path.name: path.read_bytes() for path in (copy / "gadget/dist").iterdir()} == {
        path.name: path.read_bytes() for path in (ROOT / "gadget/dist").iterdir()
    }


def test_check_names_the_stale_file_of_its_own_checkout(copy):
    with (copy / "core/citeproof_core/judges/verdict.py").open("a") as rule:
        rule.write("# changed\n")
    done = build(copy, "--check")
    assert (done.returncode, done.stderr) == (
        1,
        "".join(
            f"gadget/dist/{name} is stale: run python build.py\n"
            for name in ("citeproof.js", "citeproof-bundle.js", "manifest.json")
        ),
    )


def test_a_bundle_over_the_wikis_limit_is_refused(copy):
    (copy / "core/citeproof_core/large.py").write_text("#" * 2_100_000)
    done = build(copy)
    assert done.returncode == 1 and "its limit is 2,097,152" in done.stderr
