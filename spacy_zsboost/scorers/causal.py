"""The causal scorer of REDEX (section 3.1.2): how likely a label's words are to come next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from spacy.tokens import Doc

from ..errors import ZsboostError
from ..models.causal_lm import CausalLM
from ..models.shared import shared
from .items import find_items
from .keywords import LexiconKeywords
from .protocol import Given, Judge, Panel, Scored, Task
from .statements import fill

# A label holds when the text makes its words this much likelier, in logs, than no text does.
LIFT_NEEDED = 2.0


@dataclass
class CausalScorer(LexiconKeywords):
    model: str
    prompt: str

    def check(self, lang: str, task: Task) -> None:
        super().check(lang, task)
        if task != "categories":
            raise ZsboostError(f"The causal scorer scores categories only, not {task}.")
        if self.prompt.count("{text}") != 1 or not fill(self.prompt, text="").strip():
            raise ZsboostError(f"The prompt {self.prompt!r} needs one {{text}}, and some words")

    def judge(self, panel: Panel) -> Judge:
        wordings = [
            [[*concept.wordings, *([keyword] if keyword else [])] for keyword in keywords]
            for concept, keywords in zip(panel.concepts, panel.keywords, strict=True)
        ]
        words = sorted({word for label in wordings for voter in label for word in voter})
        shares = torch.zeros(len(wordings), panel.voters, len(words))
        for label, voters in enumerate(wordings):
            for voter, own in enumerate(voters):
                shares[label, voter, [words.index(word) for word in own]] = 1 / len(set(own))
        null = shared(CausalLM, self.model)(fill(self.prompt, text=""), words)

        def judge(docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
            model = shared(CausalLM, self.model)
            for index, passages in enumerate(
                given or find_items(docs, panel.task, model.tokenizer)
            ):
                for start, end in passages:
                    lift = model(fill(self.prompt, text=docs[index][start:end].text), words) - null
                    logits = (shares @ lift - LIFT_NEEDED)[None].numpy()
                    yield Scored([index], [(start, end)], logits, logits)

        return judge
