"""The `boost` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from rich.table import Table
from rich.text import Text
from typer import Option

from .display import messages, printable, progress_bar, results
from .options import EmbedderFolder, EncoderFolder, Labels, OutputFile, Overwrite, Seed, TextColumn

if TYPE_CHECKING:
    from ..boost.booster import Boosted

SHOWN_CONFUSIONS = 5


def boost(
    labels: Labels,
    output: OutputFile,
    corpus: Annotated[Path | None, Option(help="Unlabelled texts to fit the labels to.")] = None,
    reviewed: Annotated[Path | None, Option(help="Reviewed rows, for task-aware keywords.")] = None,
    text_column: TextColumn = None,
    keywords: Annotated[int, Option(help="The most new keywords for a label.")] = 5,
    variants: Annotated[int, Option(help="The most new descriptions for a label.")] = 3,
    weights: Annotated[
        tuple[float, float, float] | None,
        Option(help="CE-MMR's relevance, diversity and exclusivity."),
    ] = None,
    ranking: Literal["agreement", "entropy"] = "agreement",
    language_model: Annotated[
        str | None, Option(help="The causal model for keywords and extensions.")
    ] = None,
    rewriter: Annotated[str | None, Option(help="The model for summaries and paraphrases.")] = None,
    completer: Annotated[
        str | None, Option(help="A model that was fine-tuned to complete definitions.")
    ] = None,
    decoding: Literal["sample", "paper"] = "sample",
    max_words: Annotated[int, Option(help="A larger corpus is sampled down to this.")] = 40_000,
    seed: Seed = 0,
    overwrite: Overwrite = False,
    encoder: EncoderFolder = None,
    embedder: EmbedderFolder = None,
) -> None:
    """Write better labels, with no annotated data."""
    from .. import workflows
    from ..boost.variations import LANGUAGE_MODEL, REWRITER

    models = {
        "Extension": language_model or LANGUAGE_MODEL,
        "Completion": completer,
        "Summary": rewriter or REWRITER,
        "Paraphrase": rewriter or REWRITER,
    }
    settings: dict[str, Any] = {"weights": weights} if weights else {}
    with progress_bar("Boosting") as progress:
        result = workflows.boost(
            labels,
            output,
            corpus=corpus,
            reviewed=reviewed,
            text_column=text_column,
            overwrite=overwrite,
            models={"encoder": encoder, "embedder": embedder},
            progress=progress,
            keywords=keywords,
            variants=variants,
            variations=[
                {"@misc": f"zsboost.{kind}.v1", "model": model, "decoding": decoding}
                for kind, model in models.items()
                if model
            ],
            keyword_model=models["Extension"],
            ranking=ranking,
            max_words=max_words,
            seed=seed,
            **settings,
        )
    for section, boosted in result.sections.items():
        _show(section, boosted)
    if corpus:
        messages.print(f"Read {result.words:,} of the corpus's {result.corpus_words:,} words.")
    messages.print(f"Wrote {output}")


def _show(section: str, boosted: "Boosted") -> None:
    table = Table(title=section.capitalize(), show_lines=True)
    for heading in ("Label", "New keywords", "New variants", *["Matches"] * bool(boosted.matches)):
        table.add_column(heading, overflow="fold")
    for key, label in boosted.labels.items():
        cells = [key, ", ".join(label.generated.keywords), "\n".join(label.generated.variants)]
        cells += [str(boosted.matches[key])] if boosted.matches else []
        table.add_row(*(Text(printable(cell)) for cell in cells))
    results.print(table)
    for one, other, share in boosted.confusions[:SHOWN_CONFUSIONS]:
        results.print(printable(f"Easily confused: {one} and {other} ({share:.0%} close calls)"))
    if unmatched := [key for key, count in boosted.matches.items() if not count]:
        results.print(printable(f"Matched nothing: {', '.join(unmatched)}"))
    if boosted.matches and not boosted.fit.corrections:
        results.print(f"The corpus has too little to fit the {section} to, so they are unfitted.")
