"""The commands that prepare a review and collect its answers."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from .display import messages, show_left_out
from .options import Labels, OutputFile, OutputFolder, Overwrite, Seed

Annotations = Annotated[Path, Argument(help="Annotated rows.")]


def select(
    annotated: Annotations,
    output: OutputFolder,
    size: Annotated[int, Option(help="Rows in the review queue.")] = 100,
    test_size: Annotated[int, Option(help="Rows in the random test set.")] = 100,
    answered: Annotated[
        list[Path] | None, Option(help="Earlier answers, whose texts are not asked again.")
    ] = None,
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Choose a review queue and a test set."""
    from .. import workflows

    result = workflows.select(
        annotated,
        output,
        size=size,
        test_size=test_size,
        answered=answered or (),
        seed=seed,
        overwrite=overwrite,
    )
    for path, count in result.rows.items():
        messages.print(f"Wrote {count:,} rows to {path}")
    show_left_out(result.left_out)


def tasks(
    labels: Labels,
    corpus: Annotated[Path, Argument(help="Texts, or a queue from `select`.")],
    output: OutputFile,
    kind: Literal["ner", "spans", "rel", "textcat"] = "ner",
    overwrite: Overwrite = False,
) -> None:
    """Write the tasks that a Prodigy recipe would show."""
    from .. import workflows

    count = workflows.write_tasks(labels, corpus, output, kind=kind, overwrite=overwrite)
    messages.print(f"Wrote {count:,} tasks to {output}")


def convert(
    source: Annotations,
    output: Annotated[
        Path, Option("--output", "-o", help=".jsonl for Prodigy, .json for Label Studio, .spacy.")
    ],
    labels: Annotated[Path | None, Option(help="The labels for Label Studio's config.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Convert between Prodigy, Label Studio and DocBin, and from CoNLL."""
    from .. import workflows

    result = workflows.convert(source, output, labels=labels, overwrite=overwrite)
    messages.print(f"Wrote {result.rows:,} rows to {' and '.join(map(str, result.files))}")
    show_left_out(result.left_out)


def merge(
    exports: Annotated[list[Path], Argument(help="Exports, and any machine-labelled rows.")],
    output: OutputFile,
    labels: Annotated[Path | None, Option(help="Leave out annotations with other labels.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Combine answers into one row for each text."""
    from .. import workflows

    result = workflows.merge(exports, output, labels=labels, overwrite=overwrite)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in result.rows.items())
    messages.print(f"Wrote {result.rows.total():,} rows to {output}: {kinds}")
    show_left_out(result.left_out)


def report(
    labels: Labels,
    annotated: Annotations,
    output: OutputFile,
    reviewed: Annotated[Path | None, Option(help="Reviewed rows, to measure quality on.")] = None,
    documents: Annotated[int, Option(help="How many documents to show.")] = 100,
    overwrite: Overwrite = False,
) -> None:
    """Write an HTML page about an annotated corpus."""
    from .. import workflows

    workflows.report(
        labels, annotated, output, reviewed=reviewed, documents=documents, overwrite=overwrite
    )
    messages.print(f"Wrote {output}")
