"""Score mentions against entity labels, with the shipped heads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import normalize

from ..models.entity_heads import EntityHeads
from ..models.isa_head import IsAJudge
from .evidence import as_scored, weigh
from .keywords import KEYWORD_CANDIDATES
from .mentions import Mentions, read_mentions
from .profiles import focus_of, merge, profiles_of
from .protocol import Concept, Given, KeywordPool, Panel, Scored

# A score is the logistic function of this weighted sum. Tuned on dev: benchmarks/tune.py.
WEIGHTS = {
    "bias": 0.46,
    "mention": 0.94,
    "name": 0.5,
    "name_or_term": 0.34,
    "one_common_word": -0.78,
    "label_itself": -2.14,
    "either_head": 1.06,
    "focus": 0.35,
    "is_a_ceiling": -0.72,
    "is_a_breadth": 0.31,
}
# Of two labels that both hold, the higher in this sum wins. The two breadths together prefer a
# narrow label ("writer") to a broad one ("person").
FIT_WEIGHTS = {
    "label_itself": -2.0,
    "members": 0.4,
    "focus": 0.4,
    "is_a": 0.7,
    "is_a_breadth": -0.9,
    "breadth": 0.45,
}
EXAMPLE_BONUS = 4.0
KEYWORD_SHARE = 0.35
FOCUS_WORDS = 12
FOCUS_SLACK = 3.0


def type_keywords(concept: Concept, heads: EntityHeads) -> KeywordPool:
    """The type words nearest to the label, favouring those that the span head really says."""
    vectors = heads.lexicon.word_vectors
    profile = merge(profiles_of(concept, heads))
    label_vector = normalize(profile.focus @ vectors, dim=0)
    rows = (vectors @ label_vector + 0.03 * heads.log_prior).topk(KEYWORD_CANDIDATES).indices
    words = [heads.lexicon.terms[row] for row in rows.tolist()]
    return KeywordPool(label_vector.cpu().numpy(), words, vectors[rows].cpu().numpy())


class EntityJudge:
    def __init__(self, panel: Panel, heads: EntityHeads) -> None:
        self.read = partial(read_mentions, heads)
        self.log_prior = heads.log_prior
        members, focus, meanings = [], [], []
        self.own_words: dict[str, list[int]] = defaultdict(list)
        self.examples: dict[str, list[int]] = defaultdict(list)
        for label, concept in enumerate(panel.concepts):
            profiles = profiles_of(concept, heads)
            whole = merge(profiles)
            members.append(whole.members)
            meanings.append(whole.meanings)
            voters = whole.focus.repeat(len(panel.keywords[label]), 1)
            for voter, keyword in enumerate(panel.keywords[label]):
                if keyword is not None:
                    # Each voter leans on one of the label's wordings, and on its own keyword.
                    leaning = whole.focus.lerp(profiles[voter % len(profiles)].focus, 0.5)
                    voters[voter] = leaning.lerp(focus_of(keyword, concept, heads), KEYWORD_SHARE)
            focus.append(voters.topk(FOCUS_WORDS))
            for word in {concept.name, concept.name.rpartition(" ")[2]}:
                self.own_words[_plain(word)].append(label)
            for example in concept.examples:
                self.examples[_plain(example)].append(label)
        self.members, self.is_a = torch.stack(members), IsAJudge(meanings)
        self.breadth = (self.members @ self.log_prior.exp()).log()
        focus_words = torch.stack([top.indices for top in focus])
        self.used_words, self.focus_words = focus_words.unique(return_inverse=True)
        self.focus_shares = normalize(torch.stack([top.values for top in focus]), p=1, dim=2)

    def __call__(self, docs: Sequence[Doc], given: Given | None) -> Iterator[Scored]:
        for mentions in self.read(docs, given):
            bonus = EXAMPLE_BONUS * self._matches(self.examples, mentions.texts)
            evidence = self.evidence(mentions)
            logits, fit = (weigh(evidence, own) + bonus for own in (WEIGHTS, FIT_WEIGHTS))
            views = {"span": mentions.features, "kind": mentions.kinds.clamp(min=1e-3).log()}
            yield as_scored(mentions.doc_indices, mentions.bounds, logits, fit, views)

    def evidence(self, mentions: Mentions) -> dict[str, Tensor]:
        """Each value broadcasts to (spans, labels, voters)."""
        name, term, phrase = mentions.kinds.T[..., None, None]
        one_word = name.new_tensor([end - start == 1 for start, end in mentions.bounds])
        # "the album" is no album, though "The Band" is a band.
        common = [text if text.islower() and not mentions.given else "" for text in mentions.texts]
        members = (mentions.types.exp() @ self.members.T).log()[..., None]
        is_a = self.is_a(mentions.features)[..., None]
        either_head = members.logaddexp(is_a)
        focus = torch.nn.functional.embedding_bag(
            self.focus_words.flatten(0, 1),
            mentions.types.T[self.used_words] - self.log_prior[self.used_words, None],
            per_sample_weights=self.focus_shares.flatten(0, 1),
            mode="sum",
        ).T.unflatten(1, self.focus_words.shape[:2])
        # Being sure of "company" leaves little for the word "organization", and is no objection.
        focus_floor = either_head - self.breadth[:, None] - FOCUS_SLACK
        return {
            "bias": torch.ones_like(name),
            "mention": name.maximum(term).maximum(phrase).log(),
            "name": name,
            "name_or_term": name.maximum(term).clamp(min=1e-4).log(),
            "one_common_word": one_word[:, None, None] * (1 - name),
            "label_itself": self._matches(self.own_words, common),
            "members": members,
            "focus": focus.maximum(focus_floor),
            "is_a": is_a,
            "either_head": either_head,
            "is_a_ceiling": self.is_a.ceiling[:, None],
            "is_a_breadth": self.is_a.breadth[:, None],
            "breadth": self.breadth[:, None],
        }

    def _matches(self, labels_by_text: dict[str, list[int]], texts: list[str]) -> Tensor:
        matches = self.members.new_zeros(len(texts), len(self.members), 1)
        for row, text in enumerate(texts):
            if labels := labels_by_text.get(_plain(text)):
                matches[row, labels] = 1
        return matches


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix("s")
