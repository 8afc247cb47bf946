"""Choose the training sentences, and the mentions that the teacher is asked about."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import spacy
import srsly
import typer
from spacy.tokens import Doc

from spacy_zsboost.scorers.phrases import rule_phrases

from .amounts import with_amounts
from .truecase import Truecaser

Row = dict[str, Any]
MAX_CHARACTERS = 260
LOWER_CASE_SHARE = 0.15

# Classes whose members are ordinary words, not names.
COMMON_NOUN_CLASSES = {
    *("other_biologything", "other_chemicalthing", "other_currency", "other_disease"),
    *("other_educationaldegree", "other_livingthing", "other_medical", "product_food"),
    *("AnatomicalStructure", "Clothing", "Disease", "Drink", "Food", "MedicalProcedure"),
    *("Medication/Vaccine", "OtherPROD", "Symptom"),
}


@dataclass(frozen=True)
class Source:
    folder: str
    taught: int  # sentences that go to the teacher
    untaught: int  # sentences used for their own annotation only
    gold_asked: int = 0  # at most, per sentence
    phrases_asked: int = 0
    amounts: bool = False  # whether made-up amounts replace its numbers


# Each round is shuffled alone, so a change to one keeps the cached features of those before it.
ROUNDS = (
    (
        Source("joint/redocred", 1300, 1800, 3, 1),
        Source("relations/fewrel_train", 1900, 0, 2, 1),
        Source("entities/fewnerd", 1800, 1000, 2, 0),
        Source("entities/multiconer2", 2600, 2000, 2, 0),
        Source("entities/wikigold", 400, 700, 2, 1),
        Source("entities/gum", 1000, 500, 3, 0),
        Source("entities/ewt_noun_phrases", 500, 1500, 2, 0),
        Source("entities/bionlp13cg", 300, 100, 2, 1),
        Source("entities/craft", 200, 0, 1, 2),
        Source("entities/jnlpba", 100, 100, 1, 2),
        Source("entities/snips_slots", 400, 200, 2, 0),
        Source("entities/slurp_slots", 300, 300, 2, 0),
    ),
    (
        Source("entities/fewnerd", 0, 2000),
        Source("entities/multiconer2", 0, 2500),
        Source("entities/gum", 0, 700),
        Source("entities/ewt_noun_phrases", 0, 700),
        Source("entities/uner_ewt", 0, 300),
        Source("entities/bionlp13cg", 0, 1400),
        Source("entities/bionlp13pc", 0, 200),
        Source("entities/craft", 0, 500),
        Source("entities/jnlpba", 0, 300),
        Source("entities/snips_slots", 0, 2200),
        Source("entities/slurp_slots", 0, 1600),
    ),
    (
        Source("joint/redocred", 0, 550, amounts=True),
        Source("entities/ewt_noun_phrases", 0, 450, amounts=True),
    ),
)
LOWER_CASED = ("entities/fewnerd", "entities/multiconer2")


def main(data: Path, output: Path) -> None:
    rng = random.Random(0)
    nlp = spacy.blank("en")
    rows = {source.folder: read_source(data / source.folder) for source in chain(*ROUNDS)}
    truecase = Truecaser(
        row["text"] for s in ROUNDS[0] if s.folder not in LOWER_CASED for row in rows[s.folder]
    )
    times_asked: Counter[str] = Counter()
    queues: dict[str, Iterator[Row]] = {}

    def draw(source: Source) -> Iterator[Row]:
        if source.folder not in queues:
            queues[source.folder] = _balanced(rows[source.folder], rng)
        count = source.taught + source.untaught
        chosen: Iterator[Row] = islice(queues[source.folder], count)
        if source.amounts:
            chosen = with_amounts(rows[source.folder], count, rng)
        for index, row in enumerate(chosen):
            text = row["text"]
            if source.folder in LOWER_CASED and rng.random() > LOWER_CASE_SHARE:
                names = [span for span in row["spans"] if span["label"] not in COMMON_NOUN_CLASSES]
                text = truecase(text, [(span["start"], span["end"]) for span in names])
            doc = nlp.make_doc(text)
            if any(token.is_space for token in doc):
                continue
            spans = list(_token_spans(doc, row["spans"]))
            asked = _ask(doc, spans, source, times_asked, rng) if index < source.taught else []
            name = Path(source.folder).name
            yield {"source": name, "text": doc.text, "spans": spans, "asked": asked}

    sample = []
    for sources in ROUNDS:
        drawn = [row for source in sources for row in draw(source)]
        rng.shuffle(drawn)
        sample += drawn
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, sample)


def read_source(folder: Path) -> list[Row]:
    rows = [row for path in sorted(folder.glob("*.jsonl")) for row in srsly.read_jsonl(path)]
    for row in rows:
        if "head" in row:
            row["spans"] = [
                {**row[role], "label": f"{row['label']}:{role}"} for role in ("head", "child")
            ]
    unique = {row["text"]: row for row in rows}
    return [row for text, row in unique.items() if 15 <= len(text) <= MAX_CHARACTERS]


def _balanced(rows: list[Row], rng: random.Random) -> Iterator[Row]:
    """Take turns over the classes, each row standing for the rarest class in it."""
    counts = Counter(span["label"] for row in rows for span in row["spans"])
    groups = defaultdict(list)
    for row in rng.sample(rows, len(rows)):
        labels = [span["label"] for span in row["spans"]]
        groups[min(labels, key=counts.__getitem__, default=None)].append(row)
    unmarked = groups.pop(None, [])[: len(rows) // 100]
    return filter(None, chain.from_iterable(zip_longest(unmarked, *groups.values())))


def _token_spans(doc: Doc, spans: list[Row]) -> Iterator[Row]:
    for span in spans:
        tokens = doc.char_span(span["start"], span["end"], alignment_mode="expand")
        if not tokens:
            continue
        start = tokens.start
        # Only GUM has `named`. Its spans begin with their determiners, unlike all the others.
        while "named" in span and start < tokens.end - 1 and doc[start].is_stop:
            start += 1
        named = span.get("named")
        yield {"start": start, "end": tokens.end, "label": span["label"], "named": named}


def _ask(
    doc: Doc, spans: list[Row], source: Source, times_asked: Counter[str], rng: random.Random
) -> list[tuple[int, int]]:
    """Prefer strings that are new to the teacher: variety teaches more than repeats."""
    marked = {index for span in spans for index in range(span["start"], span["end"])}
    gold = [
        (span["start"], span["end"])
        for span in spans
        if span["end"] - span["start"] <= (4 if span["named"] is False else 8)
        and (span["label"] not in ("NUM", "TIME") or rng.random() < 0.1)
    ]
    phrases = [
        (start, end)
        for start, end in rule_phrases(list(doc))
        if marked.isdisjoint(range(start, end))
        and end - start <= 3
        and len(doc[start:end].text) > 7
        and not doc[end - 1].text.endswith(("ed", "ly"))
        and doc[start - 1].lower_ in ("the", "a", "an", "of", "in", "and", "with", "for", "by")
    ]
    asked = []
    for pool, limit in ((gold, source.gold_asked), (phrases, source.phrases_asked)):
        fresh = [(a, b) for a, b in pool if times_asked[doc[a:b].text.lower()] < 2]
        for start, end in rng.sample(fresh, min(limit, len(fresh))):
            times_asked[doc[start:end].text.lower()] += 1
            asked.append((start, end))
    return asked


if __name__ == "__main__":
    typer.run(main)
