"""The `zsboost` command. The workflows are imported late, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import ZsboostError
from .display import highlighted, messages, progress_bar, results, score_table

app = typer.Typer(
    help="Find entities, relations and categories of new classes in text, with no labelled data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Labels = Annotated[Path, typer.Argument(help="A labels file, or a saved pipeline's folder.")]
Mode = Annotated[
    Literal["fast", "accurate"] | None,
    typer.Option(help="In accurate mode an NLI model judges the unsure cases."),
]
NLIModel = Annotated[str | None, typer.Option(help="The name or folder of that NLI model.")]
EncoderFolder = Annotated[str | None, typer.Option(help="A folder with a copy of the encoder.")]
EmbedderFolder = Annotated[str | None, typer.Option(help="A folder with a copy of the embedder.")]


@app.command()
def annotate(
    labels: Labels,
    corpus: Annotated[
        Path, typer.Argument(help="JSONL with a 'text' key, or text with a document on each line.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The JSONL file to write. Without it, show the text."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an existing output file.")
    ] = False,
    mode: Mode = None,
    nli_model: NLIModel = None,
    encoder: EncoderFolder = None,
    embedder: EmbedderFolder = None,
) -> None:
    """Mark the entities, relations and categories in a corpus."""
    from .. import workflows

    nlp = workflows.load_pipeline(
        labels, mode=mode, nli_model=nli_model, encoder=encoder, embedder=embedder
    )
    if output is None:
        for row in workflows.annotate_rows(nlp, corpus):
            results.print(highlighted(row), soft_wrap=True)
        return
    with progress_bar("Annotating") as progress:
        count = workflows.annotate(nlp, corpus, output, overwrite=overwrite, progress=progress)
    messages.print(f"Wrote {count:,} rows to {output}")


@app.command()
def evaluate(
    labels: Labels,
    gold: Annotated[Path, typer.Argument(help="Annotated JSONL, or a DocBin.")],
    mode: Mode = None,
    nli_model: NLIModel = None,
    encoder: EncoderFolder = None,
    embedder: EmbedderFolder = None,
) -> None:
    """Show precision, recall and F1 for each label."""
    from .. import workflows

    nlp = workflows.load_pipeline(
        labels, mode=mode, nli_model=nli_model, encoder=encoder, embedder=embedder
    )
    with progress_bar("Evaluating") as progress:
        evaluation = workflows.evaluate(nlp, gold, progress=progress)
    for section, scores in evaluation.sections.items():
        results.print(score_table(section, scores))
        if scores.unasked:
            counts = ", ".join(f"{label} {n}" for label, n in scores.unasked.most_common())
            results.print(f"Left out, gold {section} with other labels: {counts}")
    for section in evaluation.without_gold:
        results.print(f"Not scored, because the gold has none of these labels: {section}")
    if evaluation.unaccepted:
        results.print(f"Left out, rejected or ignored rows: {evaluation.unaccepted}")


def main() -> None:
    try:
        app(prog_name="zsboost")
    except ZsboostError as error:
        messages.print(f"Error: {' '.join(str(error).splitlines())}")
        sys.exit(1)
