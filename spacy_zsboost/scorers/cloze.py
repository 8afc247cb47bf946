"""The plain cloze scorer: a masked language model says what each mention is.

It needs no trained heads, so it works with any model and language. It costs one pass for each
mention and template.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..errors import ZsboostError
from ..models.embedder import Embedder
from ..models.masked_lm import MaskedLM
from ..models.runtime import limit_threads_in_workers
from ..models.shared import shared
from ..models.text import without_surrogates
from ..models.windows import WINDOW_PIECES, cut_windows, place_spans
from .items import find_items
from .prompts import cloze_ids
from .protocol import Concept, Given, KeywordPool, Panel, Scored, Task

FILLERS = 20
# How much of a word's likelihood for an empty mention is taken away.
PRIOR_WEIGHT = 0.3
# A filler counts half for a label at this cosine, and the count falls off over this width.
MATCH_COSINE, MATCH_WIDTH = 0.55, 0.07
KEYWORD_SHARE = 0.5


@dataclass
class ClozeScorer:
    model_name: str
    embedder_name: str
    templates: Sequence[str]

    def __post_init__(self) -> None:
        for template in self.templates or [""]:
            if template.count("{mask}") != 1 or template.count("{mention}") != 1:
                raise ZsboostError(f"The template {template!r} needs one {{mention}}, one {{mask}}")

    def check(self, lang: str, task: Task) -> None:
        if task != "entities":
            raise ZsboostError(f"The cloze scorer scores entities only, not {task}.")

    def threshold(self, task: Task) -> float:
        return 0.4

    def propose_keywords(self, concept: Concept) -> KeywordPool:
        embed = shared(Embedder, self.embedder_name)
        wordings = self.wordings(concept)
        words = [word for wording in wordings for word in self.fill_alone(wording)]
        label_vector = torch.nn.functional.normalize(embed(wordings).sum(dim=0), dim=0)
        return KeywordPool(label_vector.cpu().numpy(), words, embed(words).cpu().numpy())

    def wordings(self, concept: Concept) -> list[str]:
        """An example stands for the word that the model likes best for it."""
        filled = (self.fill_alone(example) for example in concept.examples)
        typical = [max(words, key=words.__getitem__) for words in filled if words]
        return [concept.name, *concept.descriptions, *concept.keywords, *typical]

    def judge(self, panel: Panel) -> "_ClozeJudge":
        return _ClozeJudge(self, panel)

    def fill_alone(self, mention: str) -> dict[str, float]:
        tokenizer = shared(MaskedLM, self.model_name).tokenizer
        context = tokenizer(f" {without_surrogates(mention)}.", add_special_tokens=False)
        return self.fill(context["input_ids"][:WINDOW_PIECES], mention)

    def fill(self, context: Sequence[int], mention: str) -> dict[str, float]:
        """The likeliest words for what the mention is, with probabilities that sum to 1."""
        model = shared(MaskedLM, self.model_name)
        prior = _prior(model, tuple(self.templates))
        best = (_ask(model, self.templates, context, mention) - PRIOR_WEIGHT * prior).topk(200)
        words = (model.tokenizer.decode([piece]).strip() for piece in best.indices.tolist())
        fillers = [
            (word, logit)
            for word, logit in zip(words, best.values.tolist(), strict=True)
            if word.isalpha()
        ][:FILLERS]
        shares = torch.tensor([logit for _, logit in fillers]).softmax(dim=0).tolist()
        filled: dict[str, float] = {}
        for (word, _), share in zip(fillers, shares, strict=True):
            filled[word.lower()] = filled.get(word.lower(), 0.0) + share
        return filled


def _ask(model: MaskedLM, templates: Sequence[str], context: Sequence[int], mention: str) -> Tensor:
    # A given span can be as long as a document; the window around it is all that is read.
    mention = without_surrogates(mention)[:WINDOW_PIECES]
    rows = [[*context, *cloze_ids(template, mention, model.tokenizer)] for template in templates]
    return model(rows).mean(dim=0)


@cache
def _prior(model: MaskedLM, templates: tuple[str, ...]) -> Tensor:
    return _ask(model, templates, [], "X")


class _ClozeJudge:
    def __init__(self, scorer: ClozeScorer, panel: Panel) -> None:
        self.scorer = scorer
        self.tokenizer = shared(MaskedLM, scorer.model_name).tokenizer
        self.embedder = shared(Embedder, scorer.embedder_name)
        self.wordings = [self.embedder(scorer.wordings(concept)) for concept in panel.concepts]
        self.keywords = torch.stack(
            [
                self.embedder([keyword or concept.name for keyword in keywords])
                for concept, keywords in zip(panel.concepts, panel.keywords, strict=True)
            ]
        )

    def __call__(self, docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
        limit_threads_in_workers()
        given = given or find_items(docs, "entities", self.tokenizer)
        for index, doc in enumerate(docs):
            windows = cut_windows(doc, self.tokenizer)
            for window, spans in zip(windows, place_spans(windows, given[index]), strict=True):
                if spans:
                    rows = [self._score(window.ids, doc[start:end].text) for start, end in spans]
                    logits = torch.stack(rows).logit(eps=1e-6).cpu().numpy()
                    yield Scored([index] * len(spans), list(spans), logits, logits)

    def _score(self, context: Sequence[int], mention: str) -> Tensor:
        fillers = self.scorer.fill(context, mention)
        vectors = self.embedder(list(fillers))
        own = torch.stack([(wordings @ vectors.T).amax(dim=0) for wordings in self.wordings])
        own_match, keyword_match = (
            ((cosines - MATCH_COSINE) / MATCH_WIDTH).sigmoid()
            for cosines in (own[:, None], self.keywords @ vectors.T)
        )
        match = torch.maximum(own_match, KEYWORD_SHARE * keyword_match)
        return match @ vectors.new_tensor(list(fillers.values()))
