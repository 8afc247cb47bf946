"""Write results without harming what is there."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..corpus.chunks import json_line
from ..corpus.row import Json
from ..errors import ZsboostError


def check_output(output: Path, overwrite: bool, *inputs: object) -> None:
    if not output.exists():
        return
    if not output.is_file():
        raise ZsboostError(f"{output}: this is not a regular file; give a file name")
    for path in inputs:
        if isinstance(path, str | Path) and Path(path).exists() and output.samefile(path):
            raise ZsboostError(f"{output}: this is the input; choose another output file")
    if not overwrite:
        raise ZsboostError(f"{output}: the file exists; choose another, or use --overwrite")


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """A path to write to. It becomes `output` only when it is whole."""
    unfinished = output.with_name(f".{output.name}.new")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield unfinished
            unfinished.replace(output)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise ZsboostError(f"{output}: cannot write ({error.strerror})") from None


def write_text(output: Path, text: str) -> None:
    with replacing(output) as path:
        path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")


def write_rows(output: Path, rows: Iterable[Json]) -> int:
    with replacing(output) as path, path.open("wb") as file:
        return sum(1 for row in rows if file.write(json_line(row)))


def check_folder(folder: Path, overwrite: bool, own_file: str, *inputs: object) -> None:
    """Only a folder that has `own_file`, and so is an earlier output, is ever replaced."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not (folder / own_file).is_file():
        raise ZsboostError(f"{folder}: this exists, and is no earlier output; give a new folder")
    for path in (one for own in inputs for one in (own if isinstance(own, list) else [own])):
        if isinstance(path, str | Path) and folder.resolve() in Path(path).resolve().parents:
            raise ZsboostError(f"{folder}: the input {path} is in it; choose another folder")
    if not overwrite:
        raise ZsboostError(f"{folder}: the folder exists; choose another, or use --overwrite")


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """A folder to write to. When it is whole, its entries replace those of the same name."""
    unfinished = folder.resolve().with_name(f".{folder.resolve().name}.new")
    try:
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        yield unfinished
        folder.mkdir(exist_ok=True)
        for entry in unfinished.iterdir():
            if (old := folder / entry.name).is_dir():
                shutil.rmtree(old)
            entry.replace(old)
        unfinished.rmdir()
    except OSError as error:
        raise ZsboostError(f"{folder}: cannot write ({error.strerror})") from None
