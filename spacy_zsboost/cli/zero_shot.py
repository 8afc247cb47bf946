"""The `annotate` and `evaluate` commands."""

from pathlib import Path
from typing import Annotated

import typer

from .display import highlighted, messages, progress_bar, results, score_table
from .options import EmbedderFolder, EncoderFolder, Labels, Mode, NLIModel, Overwrite


def annotate(
    labels: Labels,
    corpus: Annotated[
        Path, typer.Argument(help="JSONL with a 'text' key, or text with a document on each line.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The JSONL file to write. Without it, show the text."),
    ] = None,
    overwrite: Overwrite = False,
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
