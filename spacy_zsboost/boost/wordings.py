"""Write new keywords and variants for the labels that have none yet."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from torch.nn.functional import normalize

from ..schema import Generated
from ..scorers.heads import HeadsScorer
from ..scorers.keywords import meanings_of
from ..scorers.mentions import read_mentions
from ..scorers.protocol import Bounds, Concept, Given, KeywordPool
from .candidates import class_tfidf, content_words, sampled_keywords
from .cemmr import Weights, choose_keywords
from .ranking import RANKINGS, Trial, agreement, try_wordings
from .settings import BoostSettings
from .variations import Variation

CANDIDATES_PER_KEYWORD = 3
# A new wording needs this cosine to its label, and this lead over the nearest other label.
VARIANT_COSINE, KEYWORD_COSINE, LEAD = 0.45, 0.42, 0.05
# A keyword that makes its label find other things in the corpus does not mean the label.
LEAST_AGREEMENT = 0.9
SURE = 0.5

Wordings = dict[str, list[str]]


@dataclass
class Wordsmith:
    scorer: HeadsScorer
    concepts: Mapping[str, Concept]
    settings: BoostSettings
    docs: Sequence[Doc]
    given: Given | None
    forced: bool

    def write(
        self, keys: Sequence[str], reviewed: Mapping[str, Sequence[str]], step: Callable[[], None]
    ) -> dict[str, Generated]:
        """`reviewed` has the texts of the seen classes. `step` is called once for each key."""
        wanted = CANDIDATES_PER_KEYWORD * self.settings.keywords
        counts = {key: Counter(content_words(" ".join(texts))) for key, texts in reviewed.items()}
        seen = class_tfidf(counts, wanted)
        shown = {self.concepts[key].name: words for key, words in seen.items()}
        from_corpus = self._cloze_words(wanted) if wanted and keys else {}
        variations = (
            list(map(_resolved, self.settings.variations)) if self.settings.variants else []
        )
        variants: Wordings = {key: [] for key in self.concepts}
        keywords: Wordings = {key: [] for key in self.concepts}
        for key in keys:
            concept, seed = self._spelt_out(self.concepts[key]), self.settings.seed
            written = [text for vary in variations for text in vary(concept, seed)]
            variants[key] = self.faithful(key, written, VARIANT_COSINE)
            words = seen.get(key, [])
            if wanted and not words:
                words = sampled_keywords(
                    concept.name, shown, self.settings.keyword_model, wanted, seed
                )
            keywords[key] = self.faithful(key, words + from_corpus.get(key, []), KEYWORD_COSINE)
            step()
        variants, keywords = self._tried(variants, keywords)
        pools = {key: self._pool(key, keywords[key]) for key in keys}
        chosen = choose_keywords(pools, self.settings.keywords, Weights(*self.settings.weights))
        most = self.settings.variants
        return {key: Generated(keywords=chosen[key], variants=variants[key][:most]) for key in keys}

    def faithful(self, key: str, texts: Sequence[str], least_cosine: float) -> list[str]:
        """Without repeats, denials, and texts that drift from the label or towards another."""
        concept = self.concepts[key]
        known = {_folded(text) for text in concept.wordings}
        denies = any(map(_denies, concept.wordings))
        new = {_folded(t): t for t in reversed(texts) if denies or not _denies(t)}
        texts = [text for folded, text in reversed(new.items()) if folded not in known]
        cosines = self._embed(texts) @ np.array(list(map(self._vector, self.concepts))).T
        row = list(self.concepts).index(key)
        rival = np.delete(cosines, row, axis=1).max(axis=1, initial=0)
        holds = (cosines[:, row] >= least_cosine) & (cosines[:, row] >= rival + LEAD)
        return [text for text, kept in zip(texts, holds, strict=True) if kept]

    def trial(self, rewordings: Sequence[Sequence[Concept]]) -> Trial | None:
        concepts = list(self.concepts.values())
        return try_wordings(self.scorer, concepts, rewordings, self.docs, self.given, self.forced)

    def _tried(self, variants: Wordings, keywords: Wordings) -> tuple[Wordings, Wordings]:
        """The variants, best first, and the keywords that hold up on the corpus. Without one, the
        best variant is the nearest to its label."""
        rewordings = [
            [replace(concept, descriptions=(text,)) for text in variants[key]]
            + [replace(concept, keywords=(*concept.keywords, word)) for word in keywords[key]]
            for key, concept in self.concepts.items()
        ]
        trial = self.trial(rewordings) if any(rewordings) else None
        ranked, kept = {}, dict(keywords)
        for row, (key, texts) in enumerate(variants.items()):
            merits = self._embed(texts) @ self._vector(key)
            if trial:
                columns = trial.columns[row]
                merits = RANKINGS[self.settings.ranking](trial, row, columns[: len(texts)])
                agreed = agreement(trial, row, columns[len(texts) :]) >= LEAST_AGREEMENT
                kept[key] = list(compress(keywords[key], agreed))
            ranked[key] = [texts[i] for i in np.argsort(-merits, kind="stable")]
        return ranked, kept

    def _cloze_words(self, most: int) -> dict[str, list[str]]:
        """What the span head, which stands in for the cloze, calls each label's sure matches:
        the mention itself, a pair's child, or the mentions in a passage."""
        if not (trial := self.trial([[] for _ in self.concepts])):
            return {}
        heads, scored = self.scorer.heads, trial.scored
        shares = trial.probabilities(0, 0)
        sure: list[dict[Bounds, int]] = [{} for _ in self.docs]
        for row in np.flatnonzero(shares.max(axis=1) >= SURE).tolist():
            sure[scored.doc_indices[row]][scored.bounds[row][-2:]] = int(shares[row].argmax())
        of_passages = next(iter(self.concepts.values())).task == "categories"
        given = None if of_passages else [dict.fromkeys(own) for own in sure]
        mass = np.zeros((len(self.concepts), len(heads.log_prior)))
        for mentions in read_mentions(heads, self.docs, given):
            types = (mentions.types.exp() * mentions.kinds.amax(dim=1, keepdim=True)).cpu().numpy()
            for index, bounds, own in zip(
                mentions.doc_indices, mentions.bounds, types, strict=True
            ):
                for (start, end), label in sure[index].items():
                    if start <= bounds[0] < end if of_passages else (start, end) == bounds:
                        mass[label] += own
        counts = {
            key: {heads.lexicon.terms[word]: own[word] for word in np.flatnonzero(own > 0.2)}
            for key, own in zip(self.concepts, mass, strict=True)
        }
        return class_tfidf(counts, most)

    def _spelt_out(self, concept: Concept) -> Concept:
        """A generator can make nothing of a code such as T1."""
        return replace(concept, name=concept.wordings[0])

    def _pool(self, key: str, words: list[str]) -> KeywordPool:
        return KeywordPool(self._vector(key), words, self._embed(words))

    def _vector(self, key: str) -> np.ndarray:
        meanings = meanings_of(self.concepts[key], self.scorer.heads.embedder)
        return normalize(meanings.sum(dim=0), dim=0).cpu().numpy()

    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        return self.scorer.heads.embedder(texts).cpu().numpy()


def _resolved(variation: str | Mapping | Variation) -> Variation:
    if callable(variation):
        return variation
    block = {"@misc": variation} if isinstance(variation, str) else dict(variation)
    return registry.get("misc", block.pop("@misc"))(**block)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".").removesuffix("s")


def _denies(text: str) -> bool:
    """A generator may turn "performs alone" into "does not perform solo", which embeds alike."""
    return any(w in ("no", "not", "never") or w.endswith("n't") for w in text.lower().split())
