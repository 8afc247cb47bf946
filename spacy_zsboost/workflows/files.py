"""Write results without harming what is there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
