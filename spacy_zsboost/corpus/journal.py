"""The files of a run that can be stopped at any moment and taken up again."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import ZsboostError
from .chunks import Done, json_line

JOURNAL_VERSION = 1


@dataclass
class Position:
    labels: str  # a hash of the pipeline
    corpus: str  # and of the input
    version: int = JOURNAL_VERSION
    chunks: int = 0
    rows: int = 0
    rejected_rows: int = 0
    size: int = 0  # bytes of each file that are known to be whole
    rejected_size: int = 0
    finished: bool = False


class Journal:
    """Rows are appended to OUT.partial, and then OUT.journal says how much of it counts."""

    def __init__(self, output: Path) -> None:
        self.output = output
        self.partial, self.record = (
            output.with_name(output.name + s) for s in (".partial", ".journal")
        )
        self.rejected = output.with_name(f"{output.stem}.rejected.jsonl")

    def start(self, labels: str, corpus: str, overwrite: bool) -> Position:
        """Where an earlier run of the same job stopped, or else the beginning."""
        earlier = self._read()
        if (
            earlier
            and (earlier.labels, earlier.corpus) == (labels, corpus)
            and self._is_whole(earlier)
        ):
            self.position = earlier
            return earlier
        if not overwrite:
            self._refuse(earlier, labels, corpus)
        self.position = Position(labels, corpus)
        self._save()
        self.rejected.unlink(missing_ok=True)
        return self.position

    def append(self, done: Done) -> None:
        at = self.position
        at.size = _write_at(self.partial, at.size, b"".join(done.annotated))
        if done.rejected:
            lines = (json_line({"error": bad.problem, "row": bad.content}) for bad in done.rejected)
            at.rejected_size = _write_at(self.rejected, at.rejected_size, b"".join(lines))
        at.chunks += 1
        at.rows += len(done.annotated)
        at.rejected_rows += len(done.rejected)
        self._save()

    def finish(self, overwrite: bool) -> None:
        if not self.position.finished:
            _write_at(self.partial, self.position.size, b"")
            self.position.finished = True
            self._save()
        if self.partial.exists():
            if self.output.exists() and not overwrite:
                raise ZsboostError(f"{self.output}: the file exists; move it, or use --overwrite")
            self.partial.replace(self.output)
        self.record.unlink()

    def _refuse(self, earlier: Position | None, labels: str, corpus: str) -> None:
        if earlier and earlier.chunks:
            cause = "its files were changed or removed"
            if (earlier.labels, earlier.corpus) != (labels, corpus):
                cause = (
                    "the input changed"
                    if earlier.labels == labels
                    else "the labels or settings changed"
                )
            raise ZsboostError(
                f"{self.output}: an unfinished run is there, but {cause} since; undo that to go "
                "on with it, or use --overwrite to start again"
            )
        for path in (self.output, *(() if earlier else (self.partial, self.rejected, self.record))):
            if path.exists():
                raise ZsboostError(f"{path}: the file exists; choose another, or use --overwrite")

    def _is_whole(self, at: Position) -> bool:
        rows = self.output if at.finished and not self.partial.exists() else self.partial
        sizes = ((rows, at.size), (self.rejected, at.rejected_size))
        return at.chunks > 0 and all(
            not size or (p.is_file() and p.stat().st_size >= size) for p, size in sizes
        )

    def _read(self) -> Position | None:
        try:
            position = Position(**json.loads(self.record.read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None
        return position if position.version == JOURNAL_VERSION else None

    def _save(self) -> None:
        new = self.record.with_name(f".{self.record.name}.new")
        _write_at(new, 0, json.dumps(asdict(self.position)).encode())
        new.replace(self.record)


def _write_at(path: Path, offset: int, data: bytes) -> int:
    """What lies past `offset` is from a run that was stopped."""
    with path.open("ab") as file:
        file.truncate(offset)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return offset + len(data)
