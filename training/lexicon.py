"""Choose the type words, and find from WordNet what each of them is a kind of."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import srsly
import torch
import typer
from safetensors.torch import save_file
from torch import Tensor
from transformers import AutoModelForMaskedLM

from spacy_zsboost.models.embedder import Embedder
from spacy_zsboost.models.hub import load_model, load_tokenizer
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER

from .features import CPU, read_sentences
from .wordnet import WordNet

# How much of a word's mean log-probability is taken away, so that "name" does not fit everything.
PRIOR_WEIGHT = 0.5
COMPANIONS = 40


def main(cache_folder: Path, wordnet_folder: Path) -> None:
    wordnet = WordNet(wordnet_folder)
    vocabulary = whole_words(load_tokenizer(ENCODER))
    words = list(filter(wordnet.is_common_noun, vocabulary))
    pieces = torch.tensor([vocabulary[word] for word in words])
    decoder = load_model(AutoModelForMaskedLM, ENCODER).lm_head.decoder
    weight, bias = decoder.weight[pieces], decoder.bias[pieces]
    sentences = read_sentences(cache_folder)
    states = torch.stack([state for s in sentences for state in s.mask_states.values()]).float()
    bias += _article_correction(words, weight @ states.mean(dim=0).T)
    logits = states.mean(dim=1) @ weight.T + bias
    discount = PRIOR_WEIGHT * logits.softmax(dim=1).mean(dim=0).log()
    proposed = (logits - discount).softmax(dim=1)
    order = proposed.sum(dim=0).argsort(descending=True)
    words = [words[index] for index in order]
    proposed = proposed[:, order].where(proposed[:, order] > 0.002, 0).to_sparse()
    senses = _choose_senses(words, proposed.T @ proposed.to_dense(), wordnet)

    kinds = defaultdict(list)
    for index, word in enumerate(words):
        for synset in sorted(wordnet.ancestors(senses[word])):
            if not wordnet.same_field(senses[word], synset):
                continue
            for lemma in wordnet.lemmas[synset]:
                usual_sense = senses.get(lemma) or wordnet.senses[lemma.lower()][0]
                if lemma.islower() and lemma != word and usual_sense == synset:
                    kinds[lemma].append(index)
    broad = sorted(term for term, members in kinds.items() if len(members) > 1)
    terms = list(dict.fromkeys([*words, *broad]))
    links = [(row, member) for row, term in enumerate(terms) for member in kinds.get(term, [])]
    srsly.write_json(cache_folder / "terms.json", terms)
    tensors = {
        "vectors": Embedder(EMBEDDER, CPU)(terms),
        "links": torch.tensor(links),
        "pieces": pieces[order],
        "teacher_bias": (bias - discount)[order],
        "teacher_weight": weight[order],
    }
    save_file(tensors, cache_folder / "lexicon.safetensors")


def whole_words(tokenizer: Any) -> dict[str, int]:
    """The lower-case words that are one piece, in alphabetical order."""
    words = {piece[1:]: row for piece, row in tokenizer.get_vocab().items() if piece[0] == "Ġ"}
    return {w: words[w] for w in sorted(words) if len(w) > 2 and w.isalpha() and w.islower()}


def _article_correction(words: list[str], logits: Tensor) -> Tensor:
    """The first template says "is a", which is unfair to "album". Logits: (words, templates)."""
    lead = logits[:, 0] - logits[:, 1:].mean(dim=1)
    vowel = torch.tensor([word[0] in "aeio" or word.startswith(("um", "ur")) for word in words])
    return vowel * (lead[~vowel].mean() - lead[vowel].mean()) / logits.shape[1]


def _choose_senses(words: list[str], together: Tensor, wordnet: WordNet) -> dict[str, str]:
    """Give each word the sense that shares the most specific ancestors with the words that the
    teacher proposes beside it: "band" is then a group of musicians, and no strip of cloth."""
    under: dict[str, dict[int, float]] = defaultdict(dict)
    for index, word in enumerate(words):
        for rank, sense in enumerate(wordnet.senses[word]):
            for synset in wordnet.ancestors(sense):
                under[synset].setdefault(index, (rank + 1) ** -0.5)
    rarity = {synset: math.log(len(words) / sum(ws.values())) for synset, ws in under.items()}
    strengths, companions = (t.tolist() for t in together.fill_diagonal_(0).topk(COMPANIONS))

    def support(index: int, rank: int, sense: str) -> float:
        shared = [
            strength * max(rarity[s] * under[s].get(other, 0) for s in wordnet.ancestors(sense))
            for strength, other in zip(strengths[index], companions[index], strict=True)
        ]
        return sum(shared) * (rank + 1) ** -0.25

    return {
        word: max(enumerate(wordnet.senses[word]), key=lambda s: support(index, *s))[1]
        for index, word in enumerate(words)
    }


if __name__ == "__main__":
    typer.run(main)
