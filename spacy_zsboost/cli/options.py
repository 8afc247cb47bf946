"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Labels = Annotated[Path, Argument(help="A labels file, or a saved pipeline's folder.")]
Mode = Annotated[
    Literal["fast", "accurate"] | None,
    Option(help="In accurate mode an NLI model judges the unsure cases."),
]
NLIModel = Annotated[str | None, Option(help="The name or folder of that NLI model.")]
EncoderFolder = Annotated[str | None, Option(help="A folder with a copy of the encoder.")]
EmbedderFolder = Annotated[str | None, Option(help="A folder with a copy of the embedder.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace existing output.")]
OutputFile = Annotated[Path, Option("--output", "-o", help="The file to write.")]
OutputFolder = Annotated[Path, Option("--output", "-o", help="The folder to write.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
TextColumn = Annotated[str | None, Option(help="The column or key that holds the text.")]
