"""Runs citeproof as its users do."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

CITEPROOF = (sys.executable, "-m", "citeproof")


def run(*arguments, stdin="", command=CITEPROOF, **variables):
    options = {"capture_output": True, "encoding": "utf-8", "env": os.environ | variables, "timeout": 600}
    return subprocess.run([*command, *map(str, arguments)], input=stdin, **options)


def records(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.split("\n") if line]


@contextmanager
def serving(*arguments, command=CITEPROOF, kill=False, **variables):
    """Start `serve` or `demo` on a free port, and give its address. It must log no traceback."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        with log.open("w") as file:
            line = [*command, *arguments] + ["--port", "0"] * ("--port" not in arguments)
            process = subprocess.Popen(line, stdout=file, stderr=file, cwd=folder, env=os.environ | variables)
        try:
            while not (address := re.search(r"http://localhost:\d+", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield address[0]
        finally:
            process.kill() if kill else process.terminate()
            process.wait(30)
        assert "Traceback" not in log.read_text(), log.read_text()
