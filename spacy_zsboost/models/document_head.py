"""The document head: which words would complete "It was ..." after a passage."""

from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import linear, normalize

from .entity_heads import EntityHeads
from .weights import DOCUMENT_HEAD, read_facts, read_weights


class DocumentHead:
    def __init__(self, heads: EntityHeads) -> None:
        parts = read_weights(DOCUMENT_HEAD, heads.embedder.device)["document"]
        nouns = heads.lexicon.word_meanings
        self.words = [*heads.lexicon.terms[: len(nouns)], *read_facts(DOCUMENT_HEAD)["words"]]
        self.index = {word: row for row, word in enumerate(self.words)}
        self.meanings = torch.cat([nouns, normalize(parts["extra_meanings"])])
        embeddings = heads.encoder.word_embeddings[parts["pieces"]]
        self.word_vectors = (embeddings - embeddings.mean(dim=0)) @ parts["word_basis"].T
        self.log_prior, self.usual_meaning = parts["log_prior"], parts["usual_meaning"]
        # How much a word is used to judge a text ("awful") and not to name its topic ("sport").
        self.opinion_share = parts["opinion_share"]
        self.weight, self.bias = parts["weight"], parts["bias"]

    def __call__(self, mean_vectors: Tensor) -> Tensor:
        """Times a unit word vector, this is the word's logit in standard deviations."""
        return linear(mean_vectors, self.weight, self.bias)


document_head = cache(DocumentHead)
