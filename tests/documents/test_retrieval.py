import sys

import pytest

from tests.support.commands import run
from tests.support.web import page

CLAIM = "The fish came back once the water was clean again"
FILLER = [
    f"Der Ausschuss der Stadt hat in seiner Sitzung Nummer {n} über den Haushalt und die Steuern beraten."
    for n in range(130)
]
FACT = "Als der Fluss wieder sauber war, kehrten die Lachse und Forellen zurück."
SCRIPT = """import sys, citeproof
result = citeproof.verify_document_sync("a.md", use_rag=sys.argv[1] == "yes")[0]
print(result.evidence[0].text, "citeproof.judges.embedded.embeddings" in sys.modules)"""


@pytest.mark.slow  # it downloads the embedding model
@pytest.mark.parametrize(("use_rag", "expected"), [("yes", f"{FACT} True\n"), ("no", "Der Fluss False\n")])
def test_embeddings_find_a_passage_in_another_language_unless_they_are_off(chat, tmp_path, use_rag, expected):
    url = chat.serve("/fluss", page("\n".join([*FILLER[:70], FACT, *FILLER[70:]]), "Der Fluss"))
    (tmp_path / "a.md").write_text(f"{CLAIM} ({url}).")
    assert run(SCRIPT, use_rag, command=(sys.executable, "-c")).stdout == expected
