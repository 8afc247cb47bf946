"""The unit of work of a corpus run. Chunks depend on the input alone, so a resumed run, a run in
several processes and a run on Ray all make the same batches."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import ZsboostError
from ..pipeline.base import ZeroShotPipe
from .row import BadRow, Json, Row
from .rows import to_doc
from .tasks import annotated_row, finds_relations

CHUNK_CHARACTERS, CHUNK_ROWS = 20_000, 256

Chunk = list[Row | BadRow]


class Done(NamedTuple):
    annotated: list[bytes]  # JSONL lines
    rejected: list[BadRow]


def chunks_of(rows: Iterable[Row | BadRow]) -> Iterator[Chunk]:
    chunk: Chunk = []
    size = 0
    for row in rows:
        chunk.append(row)
        size += len(row.data["text"]) if isinstance(row, Row) else 0
        if size >= CHUNK_CHARACTERS or len(chunk) >= CHUNK_ROWS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def annotate_chunk(nlp: Language, chunk: Chunk) -> Done:
    rows, docs, rejected = [], [], []
    for row in chunk:
        if isinstance(row, BadRow):
            rejected.append(row)
            continue
        try:
            docs.append(to_doc(nlp, row))
            rows.append(row)
        except ZsboostError as error:
            rejected.append(BadRow(str(error), row.data))
    warm_up(nlp)
    try:
        docs = _in_one_batch(nlp, docs)
    except ZsboostError as error:
        # The models are loaded, so a row is at fault. Find it.
        if len(rows) == 1:
            return Done([], [*rejected, BadRow(f"{rows[0].place}: {error}", rows[0].data)])
        alone = [annotate_chunk(nlp, [row]) for row in rows]
        lines = [line for done in alone for line in done.annotated]
        return Done(lines, [*rejected, *(bad for done in alone for bad in done.rejected)])
    with_relations = finds_relations(nlp)
    annotated = (annotated_row(r, doc, with_relations) for r, doc in zip(rows, docs, strict=True))
    return Done(list(map(json_line, annotated)), rejected)


def warm_up(nlp: Language) -> None:
    """Load the models, so that a failure to do so is not blamed on a row."""
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, ZeroShotPipe):
            pipe.load_models()


def json_line(row: Json) -> bytes:
    """A lone surrogate is written as its JSON escape."""
    return f"{json.dumps(row, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def _in_one_batch(nlp: Language, docs: list[Doc]) -> list[Doc]:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, ZeroShotPipe):
            pipe.set_annotations(docs, pipe.predict(docs))
        else:
            docs = list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
    return docs
