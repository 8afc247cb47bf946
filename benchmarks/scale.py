"""Every feature through Python and the command line, and how a run grows and survives."""

import multiprocessing
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_zsboost.cli.main import app as zsboost
from spacy_zsboost.corpus import chunks
from spacy_zsboost.models.runtime import batches_by_length
from spacy_zsboost.models.windows import cut_windows
from spacy_zsboost.workflows import annotate, load_pipeline

from .data import label_names, read_split
from .relations import relation_labels
from .scoring import as_file
from .speed import seconds_for


def corpora(data: Path, words: int) -> dict[str, list[str]]:
    """From training splits, on which nothing was tuned."""

    def first(name: str) -> list[str]:
        texts, total = [], 0
        for row in read_split(data, name, "train"):
            if total < words:
                texts.append(row["text"])
                total += len(row["text"].split())
        return texts

    sentences = first("conll04")
    return {
        "tweets": first("tweeteval_emotion"),
        "sentences": sentences,
        "long": [" ".join(sentences)],
    }


def features(data: Path, words: int = 3000, only: str = "") -> None:
    """Words a second. The command runs in this process, less its time for a corpus of one word."""
    entities = {"entities": label_names(data, "conll04")}
    categories = {"categories": label_names(data, "ag_news")}
    relations = entities | {"relations": relation_labels(data, "conll04")}
    files = {"entities": entities, "categories": categories, "all three": relations | categories}
    for feature, labels in files.items():
        with as_file([]) as corpus:
            srsly.write_json(path := corpus.with_name("labels.json"), labels)
            nlp = load_pipeline(path)
            nlp("Anna lives in Paris.")
            start_up = _command_seconds(path, ["Hello"])
            for kind, texts in corpora(data, words).items():
                if only and kind not in only:
                    continue
                python, command = seconds_for(nlp, texts), _command_seconds(path, texts) - start_up
                shown = f"Python {words / python:.0f}, command {words / command:.0f} words/s"
                if feature == "entities":
                    shown += f", {_bare_seconds(nlp, texts) / python:.0%} of the bare encoder"
                print(f"{feature}, {kind}: {shown}", flush=True)


def growth(data: Path, long: bool = True) -> None:
    """Processor seconds on one thread, less the start-up, and the peak of memory. The many
    documents have two words each, which leaves the most room for any other cost to show."""
    words = " ".join(row["text"] for row in read_split(data, "ncbi_disease", "train")).split()
    pairs = [" ".join(words[i : i + 2]) for i in range(0, 40_000, 2)]
    runs = {"start-up": ["Hello"], "2,000 documents": pairs[:2000], "20,000 documents": pairs}
    runs |= {f"{n:,} characters": [" ".join(words)[:n]] for n in (50_000, 500_000) if long}
    start_up = 0.0
    for run, texts in runs.items():
        with as_file([{"text": text} for text in texts]) as corpus:
            srsly.write_json(labels := corpus.with_name("labels.json"), {"entities": ["disease"]})
            command: list[Any] = [sys.executable, "-m", "spacy_zsboost", "annotate", labels, corpus]
            process = subprocess.Popen(
                [*command, "-o", corpus.with_name("out.jsonl")],
                env=os.environ | {"OMP_NUM_THREADS": "1"},
                stderr=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        seconds = usage.ru_utime + usage.ru_stime - start_up
        start_up = start_up or seconds
        print(f"{run}: {seconds:.0f} s, {usage.ru_maxrss / 2**20:.2f} GiB", flush=True)


def kills(data: Path, times: int = 20) -> None:
    """kill -9 at random moments. Small chunks put many of those moments among the writes."""
    chunks.CHUNK_ROWS = 1
    nlp = load_pipeline(["person", "location"])
    nlp("Warm up.")
    rng = random.Random(0)
    with as_file([{"text": text} for text in corpora(data, 1200)["tweets"]]) as corpus:

        def run(name: str, seconds: float | None) -> int | None:
            job = partial(annotate, nlp, corpus, corpus.with_name(name))
            process = multiprocessing.get_context("fork").Process(target=job)
            process.start()
            process.join(seconds)
            process.kill()
            process.join()
            return process.exitcode

        whole = _timed(lambda: run("whole", None))
        killed = sum(run("broken", rng.uniform(0, 1.5 * whole / times)) == -9 for _ in range(times))
        done = len(corpus.with_name("broken.partial").read_bytes().splitlines())
        run("broken", None)
        same = corpus.with_name("broken").read_bytes() == corpus.with_name("whole").read_bytes()
    print(f"{killed} kills over the first {done} rows; the same bytes as an unbroken run: {same}")


def _command_seconds(labels: Path, texts: list[str]) -> float:
    with as_file([{"text": text} for text in texts]) as corpus:
        arguments = ["annotate", str(labels), str(corpus), "-o", str(corpus.with_name("out"))]
        return _timed(lambda: zsboost(arguments, standalone_mode=False))


def _bare_seconds(nlp: Any, texts: list[str]) -> float:
    encoder = nlp.pipeline[0][1].label_scorer.heads.encoder
    windows = [w for text in texts for w in cut_windows(nlp.make_doc(text), encoder.tokenizer)]
    batches = list(batches_by_length([len(window) + 2 for window in windows]))
    return _timed(lambda: [encoder([windows[row] for row in batch]) for batch in batches])


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    app = typer.Typer()
    for command in (features, growth, kills):
        app.command()(command)
    app()
