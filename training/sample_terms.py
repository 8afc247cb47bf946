"""Put WordNet's terms into short sentences, so that the is-a head meets more than the sets hold."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import spacy
import srsly
import typer

from spacy_zsboost.models.hub import load_tokenizer
from spacy_zsboost.scorers.registry import ENCODER

from .sample import read_source
from .wordnet import WordNet

TERMS = 24_000
CARRIERS = ("ewt_noun_phrases", "multiconer2", "bionlp13cg", "wikigold", "snips_slots")
MOST_OTHER_WORDS = 2.5  # for each term
# Below 1, a small field such as the body gets more than its share, and the plants less.
FIELD_POWER = 0.5


def main(data: Path, wordnet_folder: Path, output: Path) -> None:
    rng = random.Random(0)
    terms = _choose_terms(WordNet(wordnet_folder), rng)
    rng.shuffle(terms)
    nlp = spacy.blank("en")
    rows = []
    for carriers in cycle([list(_carriers(data / "entities" / name)) for name in CARRIERS]):
        first, *gaps = rng.choice(carriers)
        if len(terms) < len(gaps):
            break
        text, placed = first, []
        for gap in gaps:
            term, synset = terms.pop()
            placed.append((len(text), len(text + term), synset))
            text += term + gap
        doc = nlp.make_doc(text)
        found = (doc.char_span(start, end, synset) for start, end, synset in placed)
        spans = [{"start": s.start, "end": s.end, "label": s.label_} for s in found if s]
        rows.append({"source": "wordnet", "text": text, "spans": spans, "asked": []})
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, rows)


def _choose_terms(wordnet: WordNet, rng: random.Random) -> list[tuple[str, str]]:
    """One lemma for a synset, in its usual sense. Few pieces to a word are a sign of wide use."""
    tokenizer = load_tokenizer(ENCODER)
    by_field = defaultdict(list)
    for synset, lemmas in wordnet.lemmas.items():
        if usual := [lemma for lemma in lemmas if wordnet.senses[lemma.lower()][0] == synset]:
            term = rng.choice(usual[:2])
            rarity = len(tokenizer.tokenize(" " + term)) / len(term.split()) ** 0.5
            by_field[wordnet.fields[synset]].append((rarity + rng.uniform(0, 4), term, synset))
    total = sum(len(terms) ** FIELD_POWER for terms in by_field.values())
    return [
        (term, synset)
        for terms in by_field.values()
        for _, term, synset in sorted(terms)[: int(TERMS * len(terms) ** FIELD_POWER / total)]
    ]


def _carriers(folder: Path) -> Iterator[list[str]]:
    """The text around the spans of the rows that have little of it."""
    for row in read_source(folder):
        edges = [0, *sorted(s[key] for s in row["spans"] for key in ("start", "end")), None]
        gaps = [row["text"][start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        is_short = len("".join(gaps).split()) <= MOST_OTHER_WORDS * len(row["spans"])
        if row["spans"] and is_short and all(gap.strip() for gap in gaps[1:-1]):
            yield gaps


if __name__ == "__main__":
    typer.run(main)
