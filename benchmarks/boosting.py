"""What `zsboost boost` adds. It sees the text of dev splits, and never their labels."""

import time
from functools import partial
from pathlib import Path
from statistics import mean, pstdev
from typing import Any

import srsly
import typer
from spacy.scorer import PRFScore

from . import categories
from .accuracy import OTHER_SETS
from .data import CROSSNER, DESCRIPTIONS, described, label_names, read_split
from .memo import remember
from .relations import fewrel_labels, relation_labels
from .scoring import boosted, figure, pipeline, score
from .speed import compare, seconds_for

WORDINGS = srsly.read_yaml(Path(__file__).with_name("wordings.yml"))
SETS = (*CROSSNER, *OTHER_SETS, "fewrel_wiki", "conll04", *categories.SETS)


def labels_of(data: Path, name: str, split: str) -> dict[str, Any]:
    if name == "fewrel_wiki":
        return {"relations": fewrel_labels(data)}
    if name == "conll04":
        return {"relations": relation_labels(data, name)}
    return {"categories" if name in categories.SETS else "entities": label_names(data, name, split)}


def reworded(labels: dict[str, Any], descriptions: dict[str, str]) -> dict[str, Any]:
    own = labels["entities"].items()
    return {"entities": {key: label | {"description": descriptions[key]} for key, label in own}}


def gains(
    data: Path, only: str = "", split: str = "test", rows: int = 1600, generate: bool = True
) -> None:
    """Plain labels, and the same after boosting."""
    remember()
    settings = {} if generate else {"keywords": 0, "variants": 0}
    for name in only.split(",") if only else SETS:
        labels, test = labels_of(data, name, split), read_split(data, name, split, rows)
        dev = read_split(data, name, "dev")
        runs = {"plain": pipeline(labels), "boosted": boosted(labels, dev, "fast", **settings)}
        if "categories" in labels and generate:
            runs["no corpus"] = boosted(labels, [])
        figures = (f"{run} {figure(nlp, test):.1f}" for run, nlp in runs.items())
        print(f"{name}, {len(test)} rows:", ", ".join(figures), flush=True)


def spread(data: Path, only: str = "", split: str = "test") -> None:
    """F1 over five wordings of each description."""
    remember()
    wordings = [DESCRIPTIONS, *({k: own[i] for k, own in WORDINGS.items()} for i in range(4))]
    for name in only.split(",") if only else CROSSNER:
        test, dev = read_split(data, name, split), read_split(data, name, "dev")
        files = [reworded(labels_of(data, name, split), own) for own in wordings]
        for run, make in (("plain", pipeline), ("boosted", lambda f, d=dev: boosted(f, d))):
            f1 = [round(figure(make(file), test), 1) for file in files]  # type: ignore[operator]
            print(
                f"{name}, {run}: {f1}, mean {mean(f1):.1f}, range {max(f1) - min(f1):.1f}, "
                f"deviation {pstdev(f1):.2f}",
                flush=True,
            )


def best(
    data: Path, only: str = "", split: str = "test", rows: int = 1600, mode: str = "accurate"
) -> None:
    """Descriptions, boosting and accurate mode together."""
    remember()
    for name in only.split(",") if only else (*CROSSNER, *OTHER_SETS, "fewrel_wiki"):
        labels = labels_of(data, name, split)
        labels = {"entities": described(data, name, split)} if "entities" in labels else labels
        nlp, test = (
            boosted(labels, read_split(data, name, "dev"), mode),
            read_split(data, name, split, rows),
        )
        (scores,) = score(nlp, test).sections.values()
        with_misc = scores.micro + PRFScore(fn=scores.unasked["misc"])
        figures = f"micro F1 {100 * scores.micro.fscore:.1f}, macro F1 {100 * scores.macro_f:.1f}"
        figures += f", micro F1 with misc as misses {100 * with_misc.fscore:.1f}"
        print(f"{name}, {mode}, {len(test)} rows: {figures}", flush=True)


def times(data: Path) -> None:
    """15 described labels on 1,000 sentences, and the speed of the result. Run it alone."""
    own = labels_of(data, "crossner_music", "dev")["entities"]
    own |= {key: {"name": key} for key in ("book", "poem", "writer")}
    labels = reworded({"entities": own}, DESCRIPTIONS)
    rows = [row for name in CROSSNER for row in read_split(data, name, "dev")][-1000:]
    start = time.perf_counter()
    nlp = boosted(labels, rows)
    print(f"{len(own)} labels, {len(rows)} sentences: {time.perf_counter() - start:.0f} s")
    texts = [row["text"] for row in read_split(data, "crossner_music", "test", 48)]
    runs = {"plain": pipeline(labels), "boosted": nlp}
    for own_nlp in runs.values():
        own_nlp("Warm up in Paris.")
    compare({run: partial(seconds_for, own, texts) for run, own in runs.items()}, len(texts), 2)


if __name__ == "__main__":
    app = typer.Typer()
    for command in (gains, spread, best, times):
        app.command()(command)
    app()
