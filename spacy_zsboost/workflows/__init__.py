"""One function for each job that the `zsboost` command does."""

from .annotate import annotate, annotate_rows
from .boost import boost
from .convert import convert
from .evaluate import evaluate
from .learn import learn
from .load import load_pipeline
from .merge import merge
from .package import package
from .report import report
from .review import write_tasks
from .select import select
from .train import train

__all__ = [
    "annotate",
    "annotate_rows",
    "boost",
    "convert",
    "evaluate",
    "learn",
    "load_pipeline",
    "merge",
    "package",
    "report",
    "select",
    "train",
    "write_tasks",
]
