import re

import httpx

from tests.support.commands import run, serving
from tests.support.web import page


def states(done):
    return dict(reversed([(subject, state) for state, subject in re.findall(r"^(\w+) +(\w+)", done.stdout, re.M)]))


def test_all_is_well(model, wiki):
    with serving("serve") as url:
        httpx.post(f"{url}/gadget/config", timeout=120)  # the doctor waits only seconds for one that is starting
        done = run("doctor", "--proxy", url, "--wiki", wiki.url)
    assert done.returncode == 0, done.stdout
    assert states(done).items() >= dict.fromkeys(("Model", "Keys", "Store", "Proxy", "Wiki"), "ok").items()


def test_each_fault_has_its_fix(web, tmp_path):
    web.serve("/v1/models", (401, {"error": "No"}))
    (tmp_path / "file").write_text("")
    broken = {"OPENAI_API_KEY": "secret", "OPENAI_BASE_URL": f"{web.url}/v1", "CITEPROOF_LOCAL_MODEL": str(tmp_path)}
    done = run(
        "doctor", "--proxy", web.url, "--wiki", web.url, CITEPROOF_HOME=str(tmp_path / "file" / "home"), **broken
    )
    faults = re.findall(r"^fault +(\w+)", done.stdout, re.M)
    assert (done.returncode, faults) == (1, ["Model", "Keys", "Store", "Proxy", "Wiki"])
    fixes = ("needs config.json", "key in OPENAI_API_KEY", "CITEPROOF_HOME", "--port", "--wiki", "npm")
    assert [fix for fix in fixes if fix not in done.stdout] == []
    assert "secret" not in done.stdout


def test_with_no_model_and_no_hub_the_message_says_what_to_do(web, tmp_path):
    web.serve("/hub*", (503, "Down"))
    offline = {
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_ENDPOINT": f"{web.url}/hub",
        "CITEPROOF_LOCAL_MODEL": "",
    }
    text = " ".join(f"Pier {n} was opened in 1932 ({web.serve('/a', page())})." for n in range(100))
    done = run("check", "-", "-o", "csv", stdin=text, **offline)
    assert (done.returncode, "Connect to the internet" in done.stderr, "--provider" in done.stderr) == (1, True, True)
    assert sum(path.startswith("/hub") for path in web.paths) == 1
    assert "not here yet" in run("doctor", "--proxy", web.url, "--wiki", web.url, **offline).stdout
