"""Make an installable wheel of a pipeline."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import ZsboostError
from .files import check_output, replacing


def package(
    pipeline: str | Path,
    folder: str | Path,
    *,
    name: str = "pipeline",
    version: str = "0.0.1",
    overwrite: bool = False,
) -> Path:
    """The wheel's path. Once it is installed, `spacy.load("en_NAME")` loads the pipeline."""
    from spacy.cli.package import package as spacy_package

    if not Path(pipeline, "meta.json").is_file():
        raise ZsboostError(f"{pipeline}: this is not a pipeline's folder, such as model-best")
    if not re.fullmatch(r"[a-z0-9_]+", name):
        raise ZsboostError(f"name: found {name!r}; use lower-case letters, digits and _")
    with TemporaryDirectory() as work:
        spacy_package(
            Path(pipeline),
            Path(work),
            name=name,
            version=version,
            create_sdist=False,
            create_wheel=True,
        )
        built = next(Path(work).glob("*/dist/*.whl"), None)
        if built is None:
            raise ZsboostError("The wheel could not be built; the output above says why.")
        check_output(wheel := Path(folder, built.name), overwrite)
        with replacing(wheel) as path:
            shutil.copyfile(built, path)
    return wheel
