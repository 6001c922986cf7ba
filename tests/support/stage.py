"""Sites and a chat service for the gadget's tests and benchmark. The service backs what it finds word for word."""

import json
import re
import time

from tests.support.fakes import answer, chat_reply
from tests.support.web import Web


class Stage(Web):
    def __init__(self, model_seconds=0.0):
        super().__init__()
        self.reset(model_seconds)
        self.options = ("--provider", "openai", "--base-url", f"{self.url}/v1", "--model", "literal")

    def reset(self, model_seconds=0.0):
        self.model_seconds = model_seconds
        self.asked = []
        self.recalled = {"queries": [], "explanation": "I do not know.", "verdict": "Unverifiable", "confidence": 0}
        self.serve("/v1/chat/completions", self.judge)

    def judge(self, seen):
        time.sleep(self.model_seconds)
        task = json.loads(seen.body)["messages"][1]["content"]
        if task.startswith("<page>"):  # a request for a page's claims: each sentence is one
            sentences = re.findall(r"[^.\n<>#]{20,}\.", task)
            return chat_reply(json.dumps({"claims": [{"quote": each, "claim": each} for each in sentences]}))
        if "<source>" not in task:
            return chat_reply(json.dumps(self.recalled))
        self.asked.append(re.findall(r"^(?:Claim|Words to check): (.*)", task, re.M)[-1])
        return chat_reply(literal_answer(self.asked[-1], task.partition("<source>")[2]))


def literal_answer(claim, source):
    """A part per sentence. A line of the source that starts with "Denied: " and the sentence contradicts it."""
    parts = []
    for sentence in re.split(r"(?<=\.) ", claim):
        denial = re.search(f"Denied: {re.escape(sentence)}.*", source)
        status = "contradicted" if denial else "supported" if sentence in source else "absent"
        parts.append((sentence, status, denial[0] if denial else sentence))
    return answer(*parts, explanation=f"Parts: {', '.join(status for _, status, _ in parts)}.")
