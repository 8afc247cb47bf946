"""What the commands show in a terminal. Users' text goes in as Text, never as markup."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from zlib import crc32

from rich.console import Console
from rich.progress import MofNCompleteColumn
from rich.progress import Progress as ProgressBar
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from ..workflows.evaluate import Evaluation
    from ..workflows.progress import Progress

results = Console(highlight=False, markup=False, emoji=False)
messages = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)

_COLOURS = ("cyan", "green", "yellow", "magenta", "blue", "red")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    columns = (*ProgressBar.get_default_columns(), MofNCompleteColumn())
    bar = ProgressBar(*columns, console=messages, redirect_stdout=False)
    task = bar.add_task(title)

    def report(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


def highlighted(row: dict[str, Any]) -> Text:
    """The row's text, with each span in brackets beside its label and score."""
    text, shown, position = _printable(row["text"]), Text(), 0
    for span in row["spans"]:
        if span["start"] < position:
            continue
        label = _printable(span["label"])
        colour = _COLOURS[crc32(label.encode()) % len(_COLOURS)]
        score = f" {span['score']:.2f}" if isinstance(span.get("score"), float) else ""
        shown.append(text[position : span["start"]])
        shown.append(f"[{text[span['start'] : span['end']]}", style=f"bold {colour}")
        shown.append(f" | {label}{score}]", style=colour)
        position = span["end"]
    return shown.append(text[position:])


def score_table(evaluation: "Evaluation") -> Table:
    table = Table()
    table.add_column("Label", overflow="fold")
    for heading in ("Precision", "Recall", "F1", "Gold", "Found"):
        table.add_column(heading, justify="right")
    rows = [*evaluation.per_label.items(), ("all (micro)", evaluation.micro)]
    for index, (label, score) in enumerate(rows):
        rates = [f"{100 * rate:.1f}" for rate in (score.precision, score.recall, score.fscore)]
        counts = [str(score.tp + score.fn), str(score.tp + score.fp)]
        table.add_row(Text(label), *rates, *counts, end_section=index == len(rows) - 2)
    return table


def _printable(text: str) -> str:
    """Escape codes in a corpus must not drive the terminal."""
    return _UNPRINTABLE.sub("\ufffd", text)
