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
    from ..corpus.left_out import LeftOut
    from ..workflows.evaluate import Scores
    from ..workflows.progress import Progress

results = Console(highlight=False, markup=False, emoji=False)
messages = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)

SHOWN_CATEGORIES = 3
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


def show_left_out(left_out: "LeftOut") -> None:
    for note in left_out.notes:
        messages.print(printable(note))
    for reason, count in left_out.counts.most_common():
        messages.print(printable(f"Left out, {reason}: {count:,}"))


def highlighted(row: dict[str, Any]) -> Text:
    """The row's text, with each span in brackets beside its label, and then the rest."""
    text, shown, position = printable(row["text"]), Text(), 0
    for span in row["spans"]:
        if span["start"] < position:
            continue
        label = printable(span["label"])
        colour = _COLOURS[crc32(label.encode()) % len(_COLOURS)]
        shown.append(text[position : span["start"]])
        shown.append(f"[{text[span['start'] : span['end']]}", style=f"bold {colour}")
        shown.append(f" | {label}{_score(span)}]", style=colour)
        position = span["end"]
    shown.append(text[position:])
    for link in row.get("relations") or ():
        head, child = (text[link[k]["start"] : link[k]["end"]] for k in ("head_span", "child_span"))
        shown.append(f"\n    {head} --{printable(link['label'])}--> {child}{_score(link)}", "dim")
    if cats := row.get("cats"):
        best = sorted(cats, key=cats.get, reverse=True)[:SHOWN_CATEGORIES]
        shown.append(printable("\n    " + ", ".join(f"{k} {cats[k]:.2f}" for k in best)), "dim")
    return shown


def _score(item: dict[str, Any]) -> str:
    return f" {item['score']:.2f}" if isinstance(item.get("score"), float) else ""


def score_table(section: str, scores: "Scores") -> Table:
    table = Table(title=section.capitalize(), caption=f"Macro F1 {100 * scores.macro_f:.1f}")
    table.add_column("Label", overflow="fold")
    for heading in ("Precision", "Recall", "F1", "Gold", "Found"):
        table.add_column(heading, justify="right")
    rows = [*scores.per_label.items(), ("all (micro)", scores.micro)]
    for index, (label, score) in enumerate(rows):
        rates = [f"{100 * rate:.1f}" for rate in (score.precision, score.recall, score.fscore)]
        counts = [str(score.tp + score.fn), str(score.tp + score.fp)]
        table.add_row(Text(label), *rates, *counts, end_section=index == len(rows) - 2)
    return table


def printable(text: str) -> str:
    """Escape codes in a corpus must not drive the terminal."""
    return _UNPRINTABLE.sub("\ufffd", text)
