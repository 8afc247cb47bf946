"""Speed beside GLiNER, the cost of many labels, and the start of the command. Run it alone."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import srsly
import typer
from spacy.language import Language

from spacy_zsboost.models.weights import read_terms
from spacy_zsboost.workflows import load_pipeline

from .data import label_names, read_split

CORPUS = "crossner_music"


def main(data: Path, gliner_python: Path, sentences: int = 64, rounds: int = 3) -> None:
    all_texts = [row["text"] for row in read_split(data, CORPUS, "test")]
    texts = random.Random(0).sample(all_texts, sentences)
    labels = [label["name"] for label in label_names(data, CORPUS).values()]
    time_command(all_texts, labels)
    time_beside_gliner(texts, labels, gliner_python, rounds)
    time_label_counts(texts, labels, rounds)


def time_command(texts: list[str], labels: list[str]) -> None:
    with TemporaryDirectory() as folder:
        corpus, labels_file = Path(folder, "corpus.jsonl"), Path(folder, "labels.json")
        srsly.write_jsonl(corpus, [{"text": text} for text in texts])
        srsly.write_json(labels_file, {"entities": labels})
        command = [sys.executable, "-m", "spacy_zsboost", "annotate", labels_file, corpus]
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE)
        assert process.stdout
        arrivals = [time.perf_counter() - start for _ in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0 and len(arrivals) == len(texts)
    print(f"command: first document after {arrivals[0]:.1f} s, {len(texts)} after", end=" ")
    print(f"{arrivals[-1]:.1f} s, peak memory {usage.ru_maxrss / 2**20:.2f} GiB", flush=True)


def time_beside_gliner(texts: list[str], labels: list[str], python: Path, rounds: int) -> None:
    command = [python, Path(__file__).with_name("gliner_peer.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def gliner(size: str, dtype: str, texts: list[str]) -> float:
            assert peer.stdin and peer.stdout
            request = {"size": size, "dtype": dtype, "texts": texts, "labels": labels}
            print(json.dumps(request), file=peer.stdin, flush=True)
            return float(peer.stdout.readline())

        dtype = min(("float32", "bfloat16"), key=lambda dtype: gliner("small", dtype, texts[:8]))
        nlp = warmed_up(labels)
        runs = {
            "zsboost": lambda: seconds_for(nlp, texts),
            f"GLiNER medium, {dtype}": lambda: gliner("medium", dtype, texts),
            f"GLiNER small, {dtype}": lambda: gliner("small", dtype, texts),
        }
        compare(runs, len(texts), rounds)


def time_label_counts(texts: list[str], labels: list[str], rounds: int) -> None:
    # The terms begin with the commonest type words, so many of these labels do match.
    many = list(dict.fromkeys([*labels, *read_terms()]))[:200]
    few_nlp = warmed_up(many[:10])
    start = time.perf_counter()
    many_nlp = warmed_up(many)
    print(f"preparing 200 labels: {time.perf_counter() - start:.1f} s")
    runs = {
        "10 labels": lambda: seconds_for(few_nlp, texts),
        "200 labels": lambda: seconds_for(many_nlp, texts),
    }
    compare(runs, len(texts), rounds)


def compare(runs: dict[str, Callable[[], float]], count: int, rounds: int) -> None:
    """The runs take turns, so that a change in the machine's load reaches all of them."""
    laps = [[run() for run in runs.values()] for _ in range(rounds)]
    medians = [median(times) for times in zip(*laps, strict=True)]
    for name, seconds in zip(runs, medians, strict=True):
        ratio = seconds / medians[0]
        print(f"{name}: {count / seconds:.2f} texts/s, {ratio:.2f}x the time", flush=True)


def warmed_up(labels: list[str]) -> Language:
    nlp = load_pipeline(labels)
    nlp("Warm up in Paris.")
    return nlp


def seconds_for(nlp: Language, texts: list[str]) -> float:
    start = time.perf_counter()
    for _ in nlp.pipe(texts):
        pass
    return time.perf_counter() - start


if __name__ == "__main__":
    typer.run(main)
