"""The default scorer: one pass of a frozen encoder, and the shipped heads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import normalize

from ..errors import ZsboostError
from ..models.entity_heads import EntityHeads
from ..models.runtime import Precision, batches_by_length
from ..models.shared import shared
from ..models.windows import Window, cut_windows, place_spans
from .profiles import merge, profiles_of
from .protocol import Bounds, Concept, KeywordPool, Panel, Scored

# A score is the logistic function of this weighted sum. Tuned on dev: benchmarks/tune.py.
WEIGHTS = {
    "bias": 0.4,
    "mention": 1.2,
    "name_or_term": 0.2,
    "one_common_word": -0.8,
    "label_itself": -2.5,
    "members": 0.9,
    "focus": 0.4,
}
EXAMPLE_BONUS = 4.0
# How far a narrow label ("writer") is preferred to a broad one ("person") when both hold.
NARROWNESS = 0.55
KEYWORD_SHARE = 0.8
KEYWORD_CANDIDATES = 20
FOCUS_WORDS = 12
FOCUS_SLACK = 4.0


@dataclass(frozen=True)
class Mentions:
    """Spans from several Docs, with all that can be known of them without labels."""

    doc_indices: list[int]
    bounds: list[Bounds]
    texts: list[str]
    kinds: Tensor
    types: Tensor
    given: bool


@dataclass
class HeadsScorer:
    encoder: str
    embedder: str
    precision: Precision = "auto"
    threshold: float = 0.25

    @property
    def heads(self) -> EntityHeads:
        return shared(EntityHeads, self.encoder, self.embedder, self.precision)

    def check_language(self, lang: str) -> None:
        if lang != "en":
            raise ZsboostError(
                f"This pipeline's language is '{lang}', and the shipped heads read English only. "
                'Use the cloze scorer: config={"scorer": {"@misc": "zsboost.ClozeScorer.v1", '
                '"model": ..., "embedder": ..., "templates": [...]}}, with a masked language '
                "model, a sentence embedder and templates for your language."
            )

    def propose_keywords(self, concept: Concept) -> KeywordPool:
        """The type words nearest to the label, favouring those that the span head really says."""
        heads = self.heads
        vectors = heads.lexicon.word_vectors
        profile = merge(profiles_of(concept, heads))
        label_vector = normalize(profile.focus @ vectors, dim=0)
        rows = (vectors @ label_vector + 0.03 * heads.log_prior).topk(KEYWORD_CANDIDATES).indices
        words = [heads.lexicon.terms[row] for row in rows.tolist()]
        return KeywordPool(label_vector.cpu().numpy(), words, vectors[rows].cpu().numpy())

    def judge(self, panel: Panel) -> "HeadsJudge":
        return HeadsJudge(self, panel)

    def read(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Bounds]] | None
    ) -> Iterator[Mentions]:
        heads = self.heads
        heads.encoder.recent.keep_only(docs)
        jobs: list[tuple[int, Window, dict[Bounds, Bounds]]] = []
        for index, doc in enumerate(docs):
            windows = cut_windows(doc, heads.encoder.tokenizer)
            placed = place_spans(windows, given[index] if given else [])
            jobs += [(index, w, p) for w, p in zip(windows, placed, strict=True) if p or not given]
        for batch in batches_by_length([len(window) + 2 for _, window, _ in jobs]):
            indices, windows_read, spans = zip(*(jobs[row] for row in batch), strict=True)
            reading = heads.read(windows_read, [list(s.values()) for s in spans] if given else None)
            found = [
                (index, bounds)
                for index, window, own, places in zip(
                    indices, windows_read, spans, reading.places, strict=True
                )
                for bounds in own or [window.token_bounds(*place) for place in places]
            ]
            if found:
                yield Mentions(
                    [index for index, _ in found],
                    [bounds for _, bounds in found],
                    [docs[index][start:end].text for index, (start, end) in found],
                    reading.kinds,
                    reading.types,
                    bool(given),
                )


class HeadsJudge:
    def __init__(self, scorer: HeadsScorer, panel: Panel) -> None:
        self.scorer = scorer
        heads = scorer.heads
        self.log_prior = heads.log_prior
        members, focus = [], []
        self.own_words: dict[str, list[int]] = defaultdict(list)
        self.examples: dict[str, list[int]] = defaultdict(list)
        for label, concept in enumerate(panel.concepts):
            profiles = profiles_of(concept, heads)
            whole = merge(profiles)
            members.append(whole.members)
            voters = whole.focus.repeat(len(panel.keywords[label]), 1)
            for voter, keyword in enumerate(panel.keywords[label]):
                if keyword is not None:
                    # Each voter leans on one of the label's wordings, and on its own keyword.
                    leaning = whole.focus.lerp(profiles[voter % len(profiles)].focus, 0.5)
                    voters[voter] = (1 - KEYWORD_SHARE) * leaning
                    voters[voter, heads.lexicon.index[keyword]] += KEYWORD_SHARE
            focus.append(voters.topk(FOCUS_WORDS))
            for word in {concept.name, concept.name.rpartition(" ")[2]}:
                self.own_words[_plain(word)].append(label)
            for example in concept.examples:
                self.examples[_plain(example)].append(label)
        self.members = torch.stack(members)
        self.breadth = (self.members @ self.log_prior.exp()).log()
        self.focus_words = torch.stack([top.indices for top in focus])
        self.focus_shares = normalize(torch.stack([top.values for top in focus]), p=1, dim=2)

    def __call__(
        self, docs: Sequence[Doc], given: Sequence[Sequence[Bounds]] | None
    ) -> Iterator[Scored]:
        for mentions in self.scorer.read(docs, given):
            logits = EXAMPLE_BONUS * self._matches(self.examples, mentions.texts)
            for name, values in self.evidence(mentions).items():
                logits = logits + WEIGHTS[name] * values
            fit = logits - NARROWNESS * self.breadth[:, None]
            yield Scored(
                mentions.doc_indices,
                mentions.bounds,
                logits.sigmoid().cpu().numpy(),
                fit.cpu().numpy(),
            )

    def evidence(self, mentions: Mentions) -> dict[str, Tensor]:
        """Each value broadcasts to (spans, labels, voters)."""
        name, term, phrase = mentions.kinds.T[..., None, None]
        one_word = name.new_tensor([end - start == 1 for start, end in mentions.bounds])
        # "the album" is no album, though "The Band" is a band.
        common = [text if text.islower() and not mentions.given else "" for text in mentions.texts]
        members = (mentions.types.exp() @ self.members.T).log()[..., None]
        focus = torch.nn.functional.embedding_bag(
            self.focus_words.flatten(0, 1),
            (mentions.types - self.log_prior).T.contiguous(),
            per_sample_weights=self.focus_shares.flatten(0, 1),
            mode="sum",
        ).T.unflatten(1, self.focus_words.shape[:2])
        # Being sure of "company" leaves little for the word "organization", and is no objection.
        focus_floor = members - self.breadth[:, None] - FOCUS_SLACK
        return {
            "bias": torch.ones_like(name),
            "mention": name.maximum(term).maximum(phrase).log(),
            "name_or_term": name.maximum(term).clamp(min=1e-4).log(),
            "one_common_word": one_word[:, None, None] * (1 - name),
            "label_itself": self._matches(self.own_words, common),
            "members": members,
            "focus": focus.maximum(focus_floor),
        }

    def _matches(self, labels_by_text: dict[str, list[int]], texts: list[str]) -> Tensor:
        matches = self.members.new_zeros(len(texts), len(self.members), 1)
        for row, text in enumerate(texts):
            if labels := labels_by_text.get(_plain(text)):
                matches[row, labels] = 1
        return matches


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix("s")
