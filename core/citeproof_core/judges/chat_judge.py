"""The judge that asks a chat model."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from citeproof_core.judges.prompt import build_prompt
from citeproof_core.judges.providers.chat import Chat
from citeproof_core.judges.reply import parse_reply, uncovered
from citeproof_core.ports import Failure
from citeproof_core.values import Claim, Excerpt, Judgement, Status


class ChatJudge:
    def __init__(self, chat: Chat) -> None:
        self.budget = chat.endpoint.provider.budget
        self.capacity = chat.endpoint.provider.capacity
        self._chat = chat
        self._endpoint = chat.endpoint

    async def judge(self, claim: Claim, evidence: Sequence[Excerpt]) -> Judgement:
        """An answer that cannot be read, or that leaves out some of the claim, is asked for once more."""
        notices = (self._endpoint.notice,) if self._endpoint.notice else ()
        judgement = Judgement(self._endpoint.name, notices=notices)
        reminder = ""
        while True:
            completion = await self._chat.complete(build_prompt(claim, evidence, date.today(), reminder))
            judgement = replace(
                judgement,
                tokens_in=judgement.tokens_in + completion.tokens_in,
                tokens_out=judgement.tokens_out + completion.tokens_out,
            )
            try:
                parts, explanation = parse_reply(completion.text)
            except Failure:
                if reminder:
                    raise
                reminder = "Answer with the JSON object alone."
                continue
            missing = ", ".join(uncovered(claim, parts))
            statuses = {part.status for part in parts}
            # Words left out could change "all supported" and "all absent", but no other answer.
            if not missing or statuses not in ({Status.SUPPORTED}, {Status.ABSENT}):
                share = sum(part.status is Status.SUPPORTED for part in parts) / len(parts)
                return replace(
                    judgement, parts=parts, explanation=explanation, p_supported=share if share == 1 else share / 2
                )
            if reminder:
                explanation = f"The judge passed over some of the claim: {missing}."
                return replace(judgement, parts=parts, explanation=explanation, abstained="claim_not_covered")
            reminder = f"The parts must hold every word to check, including: {missing}."
