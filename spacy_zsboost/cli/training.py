"""The commands that make a pipeline from the answers."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from .display import messages, printable, progress_bar, results, show_left_out
from .options import EmbedderFolder, EncoderFolder, Labels, OutputFolder, Overwrite, Seed


def learn(
    labels: Labels,
    reviewed: Annotated[list[Path], Argument(help="Exports, or the output of `merge`.")],
    output: OutputFolder,
    overwrite: Overwrite = False,
    encoder: EncoderFolder = None,
    embedder: EmbedderFolder = None,
) -> None:
    """Adapt the zero-shot pipeline to a few reviewed rows."""
    from .. import workflows
    from ..workflows.load import label_names

    models = {"encoder": encoder, "embedder": embedder}
    with progress_bar("Learning") as progress:
        result = workflows.learn(
            labels, reviewed, output, overwrite=overwrite, models=models, progress=progress
        )
    names = label_names(result.nlp)
    for section, examples in result.examples.items():
        counts = (f"{key} {examples[key] or 'none (stays zero-shot)'}" for key in names[section])
        results.print(printable(f"Examples of {section}: {', '.join(counts)}"))
    show_left_out(result.left_out)
    messages.print(f"Wrote {output}")


def train(
    labels: Labels,
    data: Annotated[list[Path], Argument(help="Reviewed and machine-labelled rows.")],
    output: OutputFolder,
    model: Literal["cnn", "transformer"] = "cnn",
    transformer: Annotated[str | None, Option(help="Its name or folder.")] = None,
    relabel: Annotated[
        bool, Option("--relabel", help="Annotate the machine's rows anew, with LABELS.")
    ] = False,
    max_steps: Annotated[
        int | None, Option(min=1, help="By default, until it stops improving.")
    ] = None,
    config_only: Annotated[
        bool, Option("--config-only", help="Write the config and data for `spacy train`.")
    ] = False,
    gpu: Annotated[int, Option(help="The GPU's number, or -1 for the CPU.")] = -1,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Train a spaCy pipeline that needs no zero-shot model."""
    from .. import workflows
    from ..scorers.registry import ENCODER

    result = workflows.train(
        labels,
        data,
        output,
        model="transformer" if transformer else model,
        transformer=transformer or ENCODER,
        relabel=relabel,
        max_steps=max_steps,
        config_only=config_only,
        gpu=gpu,
        seed=seed,
        overwrite=overwrite,
    )
    messages.print(
        f"Used {result.people_rows:,} reviewed and {result.machine_rows:,} machine rows."
    )
    show_left_out(result.left_out)
    messages.print(f"Wrote {result.pipeline or output}")


def package(
    pipeline: Annotated[Path, Argument(help="A pipeline's folder.")],
    output: OutputFolder,
    name: str = "pipeline",
    version: str = "0.0.1",
    overwrite: Overwrite = False,
) -> None:
    """Make an installable wheel of a pipeline."""
    from .. import workflows

    wheel = workflows.package(pipeline, output, name=name, version=version, overwrite=overwrite)
    messages.print(f"Wrote {wheel}")
