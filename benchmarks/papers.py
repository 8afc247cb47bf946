"""The papers' own comparisons, on the heads scorer."""

from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import typer
from scipy.stats import spearmanr

from spacy_zsboost.boost.booster import Booster
from spacy_zsboost.boost.candidates import sampled_keywords
from spacy_zsboost.boost.cemmr import Weights, choose_keywords
from spacy_zsboost.boost.ranking import RANKINGS, Trial
from spacy_zsboost.boost.settings import BoostSettings
from spacy_zsboost.boost.variations import (
    LANGUAGE_MODEL,
    make_completion,
    make_extension,
    make_paraphrase,
    make_summary,
)
from spacy_zsboost.corpus.row import Row
from spacy_zsboost.corpus.rows import to_doc
from spacy_zsboost.models.embedder import Embedder
from spacy_zsboost.models.shared import shared
from spacy_zsboost.scorers.protocol import KeywordPool
from spacy_zsboost.scorers.registry import EMBEDDER

from .boosting import labels_of
from .data import read_labels, read_split
from .memo import remember
from .scoring import figure, pipeline, score, unlabelled

VARIANTS = 10
MMR = {"Sim": (1, 0, 0), "Sim+Exc": (1, 0, 1), "Sim+Div": (1, 1, 0), "all three": (1, 1, 1)}


class Variants:
    """Ten variants of each description by each strategy, tried on dev text."""

    def __init__(self, data: Path, name: str, split: str, completer: str, rows: int) -> None:
        ((self.section, labels),) = labels_of(data, name, split).items()
        own = read_labels(data, name)
        self.labels = {k: v | {"description": own[k]["description"]} for k, v in labels.items()}
        nlp = pipeline({self.section: self.labels})
        pipe = cast(Any, nlp.pipeline[0][1])
        self.dev = read_split(data, name, "dev", rows)
        bare = unlabelled(self.dev, self.section == "relations")
        self.docs = [to_doc(nlp, Row(row, "")) for row in bare]
        given = pipe.given(self.docs)
        booster = Booster(pipe.task, pipe.label_scorer, "en", self.docs, given, False)
        smith = booster.wordsmith(pipe.definitions, BoostSettings())
        strategies = {
            "pre-trained": make_extension(count=VARIANTS),
            "fine-tuned": make_completion(completer, VARIANTS),
            "summary": make_summary(count=VARIANTS),
            "paraphrase": make_paraphrase(count=VARIANTS),
        }
        self.strategies = list(strategies)
        self.written = {
            key: [(kind, text) for kind, vary in strategies.items() for text in vary(concept, 0)]
            for key, concept in smith.concepts.items()
        }
        rewordings = [
            [replace(smith.concepts[key], descriptions=(text,)) for _, text in own]
            for key, own in self.written.items()
        ]
        self.trial = cast(Trial, smith.trial(rewordings))

    def chosen(self, ranking: str, kinds: list[str]) -> dict[str, Any]:
        labels = dict(self.labels)
        for row, (key, own) in enumerate(self.written.items()):
            merits = RANKINGS[ranking](self.trial, row, self.trial.columns[row])
            ranked = [own[i][1] for i in np.argsort(-merits) if own[i][0] in kinds]
            labels[key] = labels[key] | {"description": ranked[0]} if ranked else labels[key]
        return labels

    def ensemble(self) -> dict[str, Any]:
        return {
            key: self.labels[key] | {"generated": {"variants": [text for _, text in own]}}
            for key, own in self.written.items()
        }

    def f1_of_each(self, row: int, key: str) -> list[float]:
        """The label's F1 on dev with each variant. Overlapping spans are not resolved."""
        scored = self.trial.scored
        gold = []
        for index, bounds in zip(scored.doc_indices, scored.bounds, strict=True):
            own, span = self.dev[index], self.docs[index][bounds[0] : bounds[1]]
            marked = {(s["start"], s["end"]): s["label"] for s in own.get("spans", [])}
            gold.append(own.get("label") or marked.get((span.start_char, span.end_char)))
        right = np.array(gold) == key
        figures = []
        for column in self.trial.columns[row]:
            best = self.trial.probabilities(row, column).argmax(axis=1)
            found = (best == row) & (self.trial.chance[:, column] >= 0.25)
            figures.append(2 * (found & right).sum() / (found.sum() + right.sum()))
        return figures


def udebo(data: Path, completer: str, rows: int = 500) -> None:
    """Tables 2 and 3, in macro F1."""
    for name in ("medmentions_zs_approx", "fewrel_wiki"):
        variants, test = (
            Variants(data, name, "test", completer, rows),
            read_split(data, name, "test", rows),
        )
        runs = {"original": variants.labels}
        runs |= {kind: variants.chosen("entropy", [kind]) for kind in variants.strategies}
        runs |= {f"combined, {r}": variants.chosen(r, variants.strategies) for r in RANKINGS}
        for run, labels in (*runs.items(), ("ensemble", variants.ensemble())):
            nlp = pipeline({variants.section: labels})
            cast(Any, nlp.pipeline[0][1]).voters = 1 + 4 * VARIANTS * (run == "ensemble")
            macro = score(nlp, test).sections[variants.section].macro_f
            print(f"{name}, {run}: {100 * macro:.1f}", flush=True)


def rankings(data: Path, completer: str, rows: int = 500) -> None:
    """How well each ranking foretells a variant's F1, on dev splits."""
    for name in ("medmentions_zs_approx", "fewrel_wiki"):
        variants = Variants(data, name, "dev", completer, rows)
        trial = variants.trial
        f1 = [variants.f1_of_each(row, key) for row, key in enumerate(variants.written)]
        for ranking, rank in RANKINGS.items():
            rhos = [spearmanr(rank(trial, r, trial.columns[r]), own)[0] for r, own in enumerate(f1)]
            print(
                f"{name}, {ranking}: mean Spearman over labels {np.nanmean(rhos):.2f}", flush=True
            )


def redex(data: Path, rows: int = 500) -> None:
    """Table 3. As in the paper, there is no corpus, no filter for drift, and 5 of 15 candidates
    are chosen. They count as the user's own keywords."""
    embed = shared(Embedder, EMBEDDER)
    for name in ("ag_news", "dbpedia", "sst2"):
        labels, test = labels_of(data, name, "test"), read_split(data, name, "test", rows)
        pools = {}
        for key, label in labels["categories"].items():
            words = sampled_keywords(label["name"], {}, LANGUAGE_MODEL, 15, 0)
            pools[key] = KeywordPool(embed([label["name"]])[0].numpy(), words, embed(words).numpy())
        figures = {"none": figure(pipeline(labels), test)}
        for run, weights in MMR.items():
            chosen = choose_keywords(pools, 5, Weights(*weights))
            own = {
                key: label | {"keywords": chosen[key]}
                for key, label in labels["categories"].items()
            }
            figures[run] = figure(pipeline({"categories": own}), test)
        print(name, ", ".join(f"{run} {value:.1f}" for run, value in figures.items()), flush=True)


if __name__ == "__main__":
    remember()
    app = typer.Typer()
    for command in (udebo, rankings, redex):
        app.command()(command)
    app()
