"""The `zsboost` command. The workflows are imported late, so that `--help` is quick."""

import sys

import typer

from ..errors import ZsboostError
from . import boost, zero_shot
from .display import messages, printable

app = typer.Typer(
    help="Find entities, relations and categories of new classes in text, with no labelled data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (boost.boost, zero_shot.annotate, zero_shot.evaluate):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="zsboost")
    except ZsboostError as error:
        messages.print(printable(f"Error: {' '.join(str(error).splitlines())}"))
        sys.exit(1)
