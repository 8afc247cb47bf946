"""The `annotate` and `evaluate` commands."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import RowsSetAside, ZsboostError
from .display import highlighted, messages, printable, progress_bar, results, score_table
from .options import EmbedderFolder, EncoderFolder, Labels, Mode, NLIModel, Overwrite, TextColumn

SHOWN_BAD_ROWS = 20


def annotate(
    labels: Labels,
    corpus: Annotated[
        Path, typer.Argument(help="A file of texts, a folder, or - for standard input.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The JSONL file to write. Without it, show the text."),
    ] = None,
    overwrite: Overwrite = False,
    text_column: TextColumn = None,
    input_format: Annotated[
        str | None, typer.Option("--format", help="Such as csv or jsonl.gz, if no name gives it.")
    ] = None,
    processes: Annotated[int, typer.Option(min=1, help="Worker processes, of one core each.")] = 1,
    ray: Annotated[str | None, typer.Option(help="A Ray cluster's address, or auto.")] = None,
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
    bad_rows = 0

    def on_bad_row(problem: str) -> None:
        nonlocal bad_rows
        bad_rows += 1
        if bad_rows <= SHOWN_BAD_ROWS or output is None:
            messages.print(printable(f"Bad row: {problem}"))

    reading: dict[str, Any] = {
        "text_column": text_column,
        "input_format": input_format,
        "on_bad_row": on_bad_row,
    }
    if output is None:
        if ray or processes > 1:
            raise ZsboostError("--processes and --ray need an output file; add -o")
        for row in workflows.annotate_rows(nlp, corpus, **reading):
            results.print(highlighted(row), soft_wrap=True)
        if bad_rows:
            raise RowsSetAside(f"Bad rows, not shown: {bad_rows:,}")
        return
    if output.is_file() and labels.is_file() and output.samefile(labels):
        raise ZsboostError(f"{output}: this is the labels file; choose another output file")
    with progress_bar("Annotating") as progress:
        count = workflows.annotate(
            nlp,
            corpus,
            output,
            overwrite=overwrite,
            progress=progress,
            processes=processes,
            ray=ray,
            **reading,
        )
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
    if evaluation.unused:
        kind = "not test rows" if evaluation.on_test else "machine-labelled"
        results.print(f"Left out, {kind}: {evaluation.unused}")
