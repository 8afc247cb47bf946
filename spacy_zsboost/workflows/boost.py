"""Improve labels with no annotated data."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..boost.booster import Boosted
from ..boost.fitted import state_to_bytes
from ..boost.sampling import sample, sample_docs
from ..boost.settings import BoostSettings
from ..corpus.gold import read_merged
from ..corpus.left_out import LeftOut
from ..corpus.readers import read_rows
from ..corpus.row import Row
from ..corpus.rows import between, to_doc
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..labels_writer import rewritten
from ..pipeline.base import ZeroShotPipe
from ..schema import SECTIONS, LabelsFile
from .files import check_output, replacing, write_text
from .load import load_pipeline, zero_shot_pipes
from .progress import Progress


@dataclass(frozen=True)
class BoostResult:
    nlp: Language  # with the boosted labels
    sections: dict[str, Boosted]
    words: int  # of the corpus that were used
    corpus_words: int


def boost(
    labels: LabelsSource | Language,
    output: str | Path | None = None,
    *,
    corpus: str | Path | None = None,
    reviewed: str | Path | None = None,
    text_column: str | None = None,
    overwrite: bool = False,
    models: dict[str, Any] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> BoostResult:
    """Write a labels file to `output`, and its numeric state beside it. A pipeline that is given
    is boosted in place. `settings` are the fields of BoostSettings, and `models` are
    `load_pipeline`'s arguments."""
    chosen = BoostSettings(**settings)
    if output is not None:
        output = Path(output)
        if output.suffix.lower() not in (".yml", ".yaml", ".json"):
            raise ZsboostError(f"{output}: the name of a labels file ends in .yml or .json")
        for path in (output, _state_path(output)):
            check_output(path, overwrite, corpus, reviewed)
    nlp = load_pipeline(labels, **models or {})
    pipes = zero_shot_pipes(nlp)
    texts = _reviewed_texts(Path(reviewed), pipes) if reviewed else {}
    corpus_words = 0

    def words(row: Row) -> int:
        nonlocal corpus_words
        corpus_words += (count := len(row.data["text"].split()))
        return count

    rows = (
        sample(read_rows(Path(corpus), text_column), words, chosen.max_words, chosen.seed)
        if corpus
        else []
    )
    if corpus and not corpus_words:
        raise ZsboostError(f"{corpus}: there is no text in it")
    # Spans are kept as arguments, and the rest of any annotation is not looked at.
    bare = (Row({key: row.data.get(key) for key in ("text", "spans")}, row.place) for row in rows)
    docs = sample_docs((to_doc(nlp, row) for row in bare), chosen.max_words, chosen.seed)

    done, total = 0, sum(len(pipe.labels) + 1 for pipe in pipes.values())

    def step() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, total)

    if progress:
        progress(0, total)
    sections: dict[str, Boosted] = {}
    for _, pipe in nlp.pipeline:
        if len(sections) == len(pipes):
            break
        if not isinstance(pipe, ZeroShotPipe):
            docs = list(map(pipe, docs))
            continue
        sections[pipe.task] = pipe.boost(docs, chosen, texts.get(pipe.task, {}), step)
        if pipe.task == "entities" and "relations" in pipes:
            pipe.set_annotations(docs, pipe.predict(docs))
        step()
    if output is not None:
        _write(pipes, labels, output)
    used = sum(len(doc.text.split()) for doc in docs)
    return BoostResult(nlp, sections, used, corpus_words)


def _state_path(output: Path) -> Path:
    return output.with_suffix(".safetensors")


def _write(pipes: dict[str, ZeroShotPipe], source: object, output: Path) -> None:
    fits = {task: pipe.fit for task, pipe in pipes.items() if pipe.fit.corrections}
    labels = LabelsFile(
        **{task: pipe.definitions for task, pipe in pipes.items()},  # type: ignore[arg-type]
        multi_label="categories" in pipes and pipes["categories"].multi_label,  # type: ignore[attr-defined]
        state=_state_path(output).name if fits else None,
    )
    typed = Path(source) if isinstance(source, str | Path) and Path(source).is_file() else None
    text = rewritten(labels, typed, as_json=output.suffix.lower() == ".json")
    if fits:
        with replacing(_state_path(output)) as path:
            path.write_bytes(state_to_bytes(fits))
    write_text(output, text)


def _reviewed_texts(path: Path, pipes: dict[str, ZeroShotPipe]) -> dict[str, dict[str, list[str]]]:
    """Each annotation's words: a span's own, those between two arguments, or the whole text."""
    names: dict[str, tuple[str, ...]] = {task: pipe.labels for task, pipe in pipes.items()}
    texts: dict[str, dict[str, list[str]]] = {task: defaultdict(list) for task in SECTIONS}
    for review in read_merged(path, names, LeftOut()):
        if review.by_people and not review.held_out:
            text = review.text
            for start, end, label in review.holding("entities"):
                texts["entities"][label].append(text[start:end])
            for head, child, label in review.holding("relations"):
                texts["relations"][label].append(between(text, head, child))
            for label in review.holding("categories"):
                texts["categories"][label].append(text)
    if not any(texts[task] for task in pipes):
        raise ZsboostError(f"{path}: no reviewed row has one of the labels {names}")
    return texts
