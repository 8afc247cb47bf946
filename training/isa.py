"""Train the is-a head: which of some 15,000 wordings, names and glosses, is each span one of?"""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import torch
import typer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, dropout1d, embedding_bag

from spacy_zsboost.models.encoder import LAYERS
from spacy_zsboost.models.entity_heads import EntityHeads
from spacy_zsboost.models.isa_head import BIAS, IsAHead
from spacy_zsboost.models.weights import write_weights
from spacy_zsboost.scorers.registry import EMBEDDER, ENCODER

from .classes import WORDINGS, Classes
from .features import CPU
from .isa_examples import Example, read_examples
from .loop import fit, fold_scaling
from .senses import Senses
from .wordnet import WordNet

# A synset needs this many kinds among the examples for its lemmas, and its gloss, to be wordings.
KINDS_FOR_LEMMAS, KINDS_FOR_GLOSS = 4, 8
WORDINGS_PER_STEP = 1280
TYPE_WORDS = 24  # of the span head's, for each example
FEATURE_SCALE = 0.25
# Users word their labels otherwise than WordNet does.
WORDING_NOISE = 0.3
USUAL_SPANS = 2400


def main(cache_folder: Path, wordnet_folder: Path, output: Path, epochs: int = 4) -> None:
    torch.manual_seed(0)
    heads = EntityHeads(ENCODER, CPU, EMBEDDER, "fp32")
    wordnet, classes, lexicon = WordNet(wordnet_folder), Classes(wordnet_folder), heads.lexicon
    examples, features = read_examples(cache_folder, classes, Senses(wordnet, wordnet_folder))
    wordings, known = _known_wordings(examples, wordnet, classes, lexicon.terms)
    meanings = torch.cat([lexicon.meanings, heads.embedder(wordings[len(lexicon.terms) :])])
    members = torch.stack([lexicon.profile(meaning).members.half() for meaning in meanings])
    words, shares = _types(examples, features, classes, heads)
    is_mention = torch.tensor([not example.senses for example in examples])

    by_word = torch.bincount(
        words[is_mention].flatten(), shares[is_mention].flatten(), len(members.T)
    )
    counts = known.sum(dim=0).to_dense() + torch.stack([m.float() @ by_word for m in members])
    chances = (counts + 1) ** 0.6
    mean, deviation = features[::10].float().mean(dim=0), features[::10].float().std(dim=0)
    centre = meanings.mean(dim=0)
    spread = (meanings - centre).std()
    head = IsAHead(len(mean), len(centre))
    for name in ("project.weight", "refine.4.weight"):
        head.label.get_parameter(name).data *= 0.1

    def loss_of(batch: list[int]) -> Tensor:
        asked = torch.multinomial(chances, WORDINGS_PER_STEP)
        fitting = members[asked].T.float().contiguous()
        typed = embedding_bag(words[batch], fitting, per_sample_weights=shares[batch], mode="sum")
        listed = known.index_select(0, torch.tensor(batch)).to_dense()[:, asked]
        typed, listed, mentions = typed.clamp(max=1), listed.clamp(max=1), is_mention[batch, None]
        # WordNet lacks many true kinds, so it is not believed against a confident span head.
        weights = torch.where(mentions, 1, (1 - typed) ** 2 + listed).clamp(max=1)
        blocks = ((features[batch] - mean) / deviation).unflatten(1, (2 * len(LAYERS), -1))
        spans = head.span(FEATURE_SCALE * dropout1d(blocks, 0.1).flatten(1))
        wording = (meanings[asked] - centre) / spread
        labels = head.label(wording + WORDING_NOISE * torch.randn_like(wording))
        return binary_cross_entropy_with_logits(
            spans @ labels.T + BIAS, listed.maximum(typed * mentions), weights, reduction="sum"
        ) / len(batch)

    fit(head, range(len(examples)), loss_of, epochs=epochs, batch_size=512, rate=2e-3, decay=0.1)
    head.requires_grad_(False)
    fold_scaling(head.span.project, mean, deviation / FEATURE_SCALE)
    fold_scaling(head.label.project, centre, spread.expand_as(centre))
    usual = torch.randperm(len(examples))[:USUAL_SPANS]
    tensors = {f"isa.{key}": value for key, value in head.state_dict().items()}
    tensors["usual.spans"] = head.span(features[usual].float())
    write_weights(output, tensors, {})


def _known_wordings(
    examples: list[Example], wordnet: WordNet, classes: Classes, terms: list[str]
) -> tuple[list[str], Tensor]:
    """The wordings, which begin with the lexicon's terms, and a sparse (examples, wordings)."""
    above = cache(wordnet.kinds_of)
    met = {synset for example in examples for synset, p in example.senses.items() if p > 0.2}
    kinds = Counter(ancestor for synset in met for ancestor in above(synset))
    columns = {term: column for column, term in enumerate(terms)}

    more = {wordnet.senses[noun][0]: own for noun, own in WORDINGS["kinds"].items()}
    of_classes = classes.wordings()

    @cache
    def columns_of(synset: str) -> list[int]:
        wordings = [
            lemma
            for lemma in wordnet.lemmas[synset]
            if lemma.islower() and synset in wordnet.senses[lemma][:3]
            if lemma in columns or kinds[synset] >= KINDS_FOR_LEMMAS
        ]
        wordings += more.get(synset, [])
        wordings += [wordnet.glosses[synset][1]] * (kinds[synset] >= KINDS_FOR_GLOSS)
        return [columns.setdefault(wording, len(columns)) for wording in wordings]

    cells: dict[tuple[int, int], float] = defaultdict(float)
    for row, example in enumerate(examples):
        for wording in of_classes[example.class_row]:
            cells[row, columns.setdefault(wording, len(columns))] = 1
        for synset, share in example.senses.items():
            for column in {c for a in sorted(above(synset)) for c in columns_of(a) if share > 0.05}:
                cells[row, column] += share
    size = len(examples), len(columns)
    targets = torch.sparse_coo_tensor(
        torch.tensor(list(cells)).T, list(cells.values()), size, check_invariants=True
    )
    return list(columns), targets.coalesce()


def _types(
    examples: list[Example], features: Tensor, classes: Classes, heads: EntityHeads
) -> tuple[Tensor, Tensor]:
    """The span head's likeliest words for each example, corrected by its class, with shares."""
    log_fits = (classes.fits(heads.lexicon) + 0.003).log()
    rows = torch.tensor([example.class_row for example in examples])
    best = [
        (heads.types_of(part.float()) + log_fits[own]).softmax(dim=1).topk(TYPE_WORDS)
        for part, own in zip(features.split(2000), rows.split(2000), strict=True)
    ]
    shares = torch.cat([top.values for top in best])
    return torch.cat([top.indices for top in best]), shares / shares.sum(1, True).clamp(min=0.7)


if __name__ == "__main__":
    typer.run(main)
