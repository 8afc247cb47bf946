"""The `zsboost` command. The workflows are imported late, so that `--help` is quick."""

import sys

import typer

from ..errors import RowsSetAside, ZsboostError
from . import boost, review, training, zero_shot
from .display import messages, printable

ROWS_SET_ASIDE = 3

app = typer.Typer(
    help="Find entities, relations and categories of new classes in text, with no labelled data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    boost.boost,
    zero_shot.annotate,
    review.select,
    review.tasks,
    review.convert,
    review.merge,
    training.learn,
    review.report,
    training.train,
    zero_shot.evaluate,
    training.package,
):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="zsboost")
    except RowsSetAside as error:
        messages.print(printable(str(error)))
        sys.exit(ROWS_SET_ASIDE)
    except ZsboostError as error:
        messages.print(printable(f"Error: {' '.join(str(error).splitlines())}"))
        sys.exit(1)
