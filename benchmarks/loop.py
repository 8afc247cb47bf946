"""The review loop. Gold data plays the reviewer."""

import random
import time
from pathlib import Path
from statistics import harmonic_mean, mean
from tempfile import TemporaryDirectory
from typing import Any

import spacy
import srsly
import typer
from spacy.language import Language

from spacy_zsboost import workflows

from .boosting import labels_of
from .data import CROSSNER, label_names, read_split
from .memo import remember
from .scoring import Rows, as_file, figure, pipeline, score
from .speed import compare, seconds_for


def learnt(labels: dict[str, Any], rows: Rows) -> Language:
    with as_file(rows) as reviewed:
        return workflows.learn(pipeline(labels), reviewed).nlp


def with_keywords_as_own(labels: dict[str, Any], nlp: Any) -> dict[str, Any]:
    written = nlp.get_pipe("zsboost_textcat").definitions
    own = labels["categories"].items()
    return {"categories": {k: v | {"keywords": written[k].generated.keywords} for k, v in own}}


def trained(teacher: Language, data: Path, max_steps: int | None) -> Language:
    with TemporaryDirectory() as folder:
        result = workflows.train(teacher, data, Path(folder, "out"), max_steps=max_steps)
        return spacy.load(str(result.pipeline))


def curve(
    data: Path, split: str = "test", sizes: str = "10,25,50,100", cnn_steps: int = 300
) -> None:
    """F1 after `learn` on the first training sentences, and after `spacy train` on all 100."""
    remember()
    for name in CROSSNER:
        labels, test = labels_of(data, name, split), read_split(data, name, split)
        rows = read_split(data, name, "train")
        figures = {n: figure(learnt(labels, rows[: int(n)]), test) for n in sizes.split(",")}
        if cnn_steps:
            with as_file(rows) as path:
                figures["spacy train"] = figure(trained(pipeline(labels), path, cnn_steps), test)
        print(name, ", ".join(f"{run}: {f1:.1f}" for run, f1 in figures.items()), flush=True)


def selection(data: Path, split: str = "test", size: int = 50, pool: int = 300) -> None:
    """For each seed, a new pool of training and dev sentences, and both ways to pick from it."""
    remember()
    for name in CROSSNER:
        labels, test = labels_of(data, name, split), read_split(data, name, split, 200)
        rows = [*read_split(data, name, "train"), *read_split(data, name, "dev")]
        with as_file([{"text": row["text"], "n": n} for n, row in enumerate(rows)]) as corpus:
            annotated = list(workflows.annotate_rows(pipeline(labels), corpus))
        chosen: list[tuple[float, int]] = []
        at_random: list[tuple[float, int]] = []
        for seed in range(5):
            own = random.Random(seed).sample(annotated, pool)
            with as_file(own) as path:
                workflows.select(path, path.parent, size=size, test_size=0, seed=seed)
                queue: Any = list(srsly.read_jsonl(path.with_name("queue.jsonl")))
            for picked, results in ((queue, chosen), (own[:size], at_random)):
                gold = [rows[row["n"]] for row in picked]
                words = sum(len(row["text"].split()) for row in gold)
                results.append((round(figure(learnt(labels, gold), test), 1), words))
        for run, results in (("select", chosen), ("random", at_random)):
            f1, words_read = zip(*results, strict=True)
            print(
                f"{name}, {run}: {f1}, mean {mean(f1):.1f}, {mean(words_read):.0f} words",
                flush=True,
            )


def generalised(data: Path, rows: int = 700) -> None:
    """The first half of the classes, in the alphabet, have reviewed rows, from the dev split."""
    remember()
    for name in ("snips", "tweeteval_emotion"):
        labels = {"categories": label_names(data, name)}
        seen = sorted(labels["categories"])[: (len(labels["categories"]) + 1) // 2]
        reviewed = [row for row in read_split(data, name, "dev") if row["label"] in seen][:100]
        test = read_split(data, name, "test", rows)
        with as_file(reviewed) as path:
            plain = workflows.boost(pipeline(labels), variants=0).nlp
            aware = workflows.boost(pipeline(labels), variants=0, reviewed=path).nlp
        runs = {
            "zero-shot": pipeline(labels),
            "no keywords": learnt(labels, reviewed),
            "plain keywords": learnt(with_keywords_as_own(labels, plain), reviewed),
            "task-aware keywords": learnt(with_keywords_as_own(labels, aware), reviewed),
        }
        for run, nlp in runs.items():
            per_label = score(nlp, test).sections["categories"].per_label
            halves = [
                [s for key, s in per_label.items() if (key in seen) == own] for own in (True, False)
            ]
            rates = [100 * sum(half[1:], half[0]).recall for half in halves]
            shown = (
                f"seen {rates[0]:.1f}, unseen {rates[1]:.1f}, harmonic {harmonic_mean(rates):.1f}"
            )
            print(f"{name}, {run}: {shown}", flush=True)


def student(data: Path, rows: int = 5424, max_steps: int | None = None) -> None:
    """A CNN trained on the machine's labels for NCBI disease's training text."""
    remember()
    teacher = pipeline(labels_of(data, "ncbi_disease", "test"))
    texts = [{"text": row["text"]} for row in read_split(data, "ncbi_disease", "train", rows)]
    with as_file(texts) as corpus:
        workflows.annotate(teacher, corpus, corpus.with_name("machine.jsonl"))
        cnn = trained(teacher, corpus.with_name("machine.jsonl"), max_steps)
    cnn.to_disk("cache/student")
    test = read_split(data, "ncbi_disease", "test")
    print(f"teacher {figure(teacher, test):.1f}, student {figure(cnn, test):.1f}")


def times(data: Path) -> None:
    """`learn` on 100 sentences, and the student beside its teacher. Run it alone, after student."""
    for name in CROSSNER:
        start = time.perf_counter()
        learnt(labels_of(data, name, "test"), read_split(data, name, "train"))
        print(f"learn, {name}: {time.perf_counter() - start:.0f} s", flush=True)
    texts = [row["text"] for row in read_split(data, "ncbi_disease", "test", 100)]
    cnn, teacher = spacy.load("cache/student"), pipeline(labels_of(data, "ncbi_disease", "test"))
    teacher(texts[0])
    runs = {
        "student": lambda: seconds_for(cnn, texts),
        "teacher": lambda: seconds_for(teacher, texts),
    }
    compare(runs, len(texts), 1)


if __name__ == "__main__":
    app = typer.Typer()
    for command in (curve, selection, generalised, student, times):
        app.command()(command)
    app()
