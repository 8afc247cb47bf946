"""Entity accuracy with default settings."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any, cast

import spacy
import typer
from spacy.scorer import PRFScore

from spacy_zsboost.boost.vote import own_spans
from spacy_zsboost.scorers.mentions import read_mentions
from spacy_zsboost.scorers.protocol import Bounds

from .data import CROSSNER, described, label_names, read_split
from .memo import remember

Entity = tuple[int, int, int, str]  # row, start, end, label

OTHER_SETS = ("mit_restaurant", "ncbi_disease", "medmentions_zs_approx")
SUBTYPES = {
    "person": {"researcher", "writer", "musicalartist"},
    "organisation": {"university", "band"},
    "location": {"country"},
}
FOREIGN_LABELS = {
    "ncbi_disease": ["album", "song", "band", "music genre"],
    "crossner_music": ["disease"],
}


class Corpus:
    def __init__(self, data: Path, name: str, split: str) -> None:
        rows = read_split(data, name, split)
        self.labels = label_names(data, name, split)
        nlp = spacy.blank("en")
        self.ner = cast(Any, nlp.add_pipe("zsboost_ner"))
        self.docs = [nlp.make_doc(row["text"]) for row in rows]
        # Reading does not depend on the labels, so one reading serves every label set.
        self.mentions = list(read_mentions(self.ner.label_scorer.heads, self.docs, None))
        self.marked = {
            (index, span["start"], span["end"], span["label"])
            for index, row in enumerate(rows)
            for span in row["spans"]
        }
        self.gold = self.gold_of(self.labels)
        self.as_supertypes = {
            (*entity[:3], general)
            for general, subtypes in SUBTYPES.items()
            for entity in self.gold_of(subtypes)
        }
        self.described = described(data, name, split)

    def gold_of(self, labels: Iterable[str]) -> set[Entity]:
        return {entity for entity in self.marked if entity[3] in labels}

    def ask(self, labels: Any) -> None:
        self.ner.set_labels(labels)
        judge = self.ner.election.judge
        judge.read = lambda docs, given: self.mentions

    def find(self, labels: Any) -> set[Entity]:
        return set(self.find_with_scores(labels))

    def find_with_scores(self, labels: Any) -> dict[Entity, float]:
        self.ask(labels)
        return {
            self.entity(index, winner.bounds, winner.label): winner.score
            for index, prediction in enumerate(self.ner.predict(self.docs))
            for winner in prediction.winners
        }

    def find_by_each_voter(self) -> Iterator[set[Entity]]:
        self.ask(self.labels)
        candidates = self.ner.election.candidates(self.docs)
        for voter in range(self.ner.voters):
            yield {
                self.entity(index, span.bounds, span.choices[voter][0])
                for index, spans in enumerate(candidates)
                for span in own_spans(spans, voter)
            }

    def entity(self, index: int, bounds: Bounds, label: str) -> Entity:
        span = self.docs[index][bounds[0] : bounds[1]]
        return index, span.start_char, span.end_char, label


def f1(found: set[Entity], gold: set[Entity]) -> float:
    score = PRFScore()
    score.score_set(found, gold)
    return 100 * score.fscore


def macro_f1(found: set[Entity], gold: set[Entity]) -> float:
    return mean(
        f1(*({entity for entity in own if entity[3] == label} for own in (found, gold)))
        for label in {entity[3] for entity in gold}
    )


def errors(found: set[Entity], gold: set[Entity]) -> dict[str, float]:
    """Each kind, for 100 gold spans."""

    def characters(entities: Iterable[Entity]) -> set[tuple[int, int]]:
        return {(row, at) for row, start, end, _ in entities for at in range(start, end)}

    spans, covered, marked = {entity[:3] for entity in found}, characters(found), characters(gold)
    counts = Counter(dict.fromkeys(("missed", "wrong boundary", "wrong type"), 0))
    for entity in gold - found:
        overlaps = not covered.isdisjoint(characters([entity]))
        kind = "wrong type" if entity[:3] in spans else "wrong boundary" if overlaps else "missed"
        counts[kind] += 1
    counts["should have abstained"] = sum(marked.isdisjoint(characters([e])) for e in found)
    return {kind: 100 * count / len(gold) for kind, count in counts.items()}


def measure(corpus: Corpus) -> dict[str, float]:
    together = corpus.find(corpus.labels)
    alone = set().union(*(corpus.find({key: label}) for key, label in corpus.labels.items()))
    single = [f1(found, corpus.gold) for found in corpus.find_by_each_voter()]
    figures = {
        "F1": f1(together, corpus.gold),
        "F1, misc as misses": f1(together, corpus.gold | corpus.gold_of(["misc"])),
        "F1, mean single voter": mean(single),
        "F1, the voter without a keyword": single[0],
        # A hit on a gold subtype is neither right nor wrong.
        "F1, one label at a time": f1(alone - corpus.as_supertypes, corpus.gold),
    }
    with_descriptions = corpus.find(corpus.described)
    figures["F1 with descriptions"] = f1(with_descriptions, corpus.gold)
    figures["macro F1"] = macro_f1(together, corpus.gold)
    figures["macro F1 with descriptions"] = macro_f1(with_descriptions, corpus.gold)
    figures |= {f"% {kind}": share for kind, share in errors(together, corpus.gold).items()}
    if people := {entity for entity in corpus.as_supertypes if entity[3] == "person"}:
        figures["% of subtypes found by person alone"] = 100 * len(people & alone) / len(people)
    return figures


def main(data: Path, split: str = "test", others: bool = True) -> None:
    results = {}
    for name in (*CROSSNER, *(OTHER_SETS if others else ())):
        corpus = Corpus(data, name, split)
        results[name] = measure(corpus)
        if foreign := FOREIGN_LABELS.get(name):
            rate = 100 * len(corpus.find(foreign)) / len(corpus.docs)
            results[name][f"spans per 100 sentences for {foreign}"] = rate
        _show(name, results[name])
        if name == CROSSNER[-1]:
            means = {key: mean(results[n][key] for n in CROSSNER) for key in results[CROSSNER[0]]}
            _show("CrossNER mean", means)


def _show(title: str, figures: dict[str, float]) -> None:
    print(title, *(f"  {key}: {value:.1f}" for key, value in figures.items()), sep="\n", flush=True)


if __name__ == "__main__":
    remember()
    typer.run(main)
