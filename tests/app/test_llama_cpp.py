"""The chat path against a real llama.cpp server. Opt-in: docs/development.md says how to run it."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from tests.support.commands import records, run
from tests.support.web import PROSE
from tests.support.wiki import free_port

GGUF = os.environ.get("LLAMA_TEST_MODEL")
pytestmark = pytest.mark.skipif(
    not (GGUF and shutil.which("llama-server")),
    reason="Set LLAMA_TEST_MODEL to a GGUF file, with llama-server on PATH.",
)


@pytest.fixture(scope="module")
def judge():
    port = str(free_port())
    command = [
        "llama-server",
        "-m",
        GGUF,
        "--port",
        port,
        "-c",
        "4096",
        "-np",
        "1",
        "--api-key",
        "right",
        "--seed",
        "1",
    ]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def judge(text, key="right"):
        row = json.dumps({"claim": "The Orm Bridge opened in 1932.", "source_text": text})
        return records(run("judge", "--base-url", f"http://127.0.0.1:{port}/v1", stdin=row, OPENAI_API_KEY=key))[0]

    try:
        while server.poll() is None:
            with suppress(httpx.HTTPError):
                httpx.get(f"http://127.0.0.1:{port}/health").raise_for_status()
                break
            time.sleep(0.2)
        yield judge
    finally:
        server.terminate()
        server.wait()


@pytest.mark.parametrize("filler", [0, 600], ids=["short", "past its context"])
def test_an_answer_in_the_schema_is_read_and_its_quotes_are_checked(judge, filler):
    text = PROSE + "".join(f" Bridge {number * 7919} opened in {number}." for number in range(filler))
    row = judge(text)
    assert row["verdict"] != "error", row["explanation"]
    assert row["parts"] and all(part["quote"] in text for part in row["parts"])


def test_a_wrong_key(judge):
    assert judge(PROSE, "wrong")["reason"] == "bad_key"
