"""The encoder, the embedder and the shipped heads, put together."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from spacy.tokens import Doc
from torch import Tensor

from .embedder import Embedder
from .encoder import Encoder
from .lexicon import shipped_lexicon
from .mention_head import MentionHead, with_phrase_parts, without_articles, word_shapes
from .runtime import Precision, limit_threads_in_workers, prepare
from .shared import shared
from .span_head import SpanHead, span_features
from .weights import ENTITY_HEADS, check_weights, read_weights
from .windows import Place, Window, is_break

# The least probability, as a name, a term or a phrase, for a span to be typed at all.
CANDIDATE_FLOORS = (0.05, 0.05, 0.2)


@dataclass(frozen=True)
class Reading:
    """The spans of a batch of windows, with all that can be known of them without labels."""

    places: list[list[Place]]  # for each window
    kinds: Tensor  # (spans, 3): the probability of being a name, a term, a phrase
    types: Tensor  # (spans, type words): log-probabilities
    features: Tensor  # what the span head read


class EntityHeads:
    def __init__(
        self, encoder: str, device: torch.device, embedder: str, precision: Precision
    ) -> None:
        self.encoder = shared(Encoder, encoder, precision)
        self.embedder = shared(Embedder, embedder)
        parts = read_weights(ENTITY_HEADS, device)
        check_weights("encoder", encoder, self.encoder.fingerprint)
        check_weights("embedder", embedder, self.embedder.fingerprint)
        self.mention_head = MentionHead(parts["mention"]["project.weight"].shape[1])
        self.span_head = SpanHead(
            parts["span"]["project.weight"].shape[1], len(parts["span"]["to_state.bias"])
        )
        for head, part in ((self.mention_head, "mention"), (self.span_head, "span")):
            head.load_state_dict(parts[part])
            head.to(device).eval().requires_grad_(False)

        words = parts["lexicon"]
        # The teacher's output layer is the encoder's own input embedding.
        self.span_head.fold_words(self.encoder.word_embeddings[words["pieces"]], words["bias"])
        for head in (self.mention_head, self.span_head):
            prepare(head, device)
        self.log_prior = words["log_prior"]
        self.lexicon = shipped_lexicon(device)

    def begin_batch(self, docs: Sequence[Doc]) -> None:
        """Share these Docs' vectors with the next component, and free those of earlier Docs."""
        limit_threads_in_workers()
        self.encoder.recent.keep_only(docs)
        self.embedder.recent.keep_only(docs)

    @torch.no_grad()
    def read(self, windows: Sequence[Window], given: Sequence[list[Place]] | None) -> Reading:
        """Type the given spans or, with None, those that the mention head finds."""
        vectors = self.encoder.recent(windows)
        if given is None:
            places, kinds = self._find(windows, vectors)
        else:
            places = list(given)
            kinds = vectors[0].new_ones(sum(map(len, places)), len(CANDIDATE_FLOORS))
        features = torch.cat(list(map(span_features, vectors, places)))
        return Reading(places, kinds, self.types_of(features), features)

    def type_spans(self, vectors: Sequence[Tensor], places: Sequence[Sequence[Place]]) -> Tensor:
        return self.types_of(torch.cat(list(map(span_features, vectors, places))))

    def types_of(self, features: Tensor) -> Tensor:
        return self.span_head(features).log_softmax(dim=1)

    def _find(
        self, windows: Sequence[Window], vectors: list[Tensor]
    ) -> tuple[list[list[Place]], Tensor]:
        shapes = [word_shapes(window.words).to(vectors[0].device) for window in windows]
        floors = vectors[0].new_tensor(CANDIDATE_FLOORS)
        places, kinds = [], []
        for window, logits in zip(windows, self.mention_head(vectors, shapes), strict=True):
            probabilities = without_articles(with_phrase_parts(logits.sigmoid()), window.words)
            likely = (probabilities > floors).any(dim=2).nonzero().tolist()
            found = [(start, start + extra + 1) for start, extra in likely]
            found = [place for place in found if window.owns(*place) and _unbroken(window, place)]
            places.append(found)
            kinds.append(probabilities[[a for a, _ in found], [b - a - 1 for a, b in found]])
        return places, torch.cat(kinds)


def _unbroken(window: Window, place: Place) -> bool:
    start, end = window.token_bounds(*place)
    return not any(map(is_break, window.words[0].doc[start:end]))
