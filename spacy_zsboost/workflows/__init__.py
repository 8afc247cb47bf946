"""One function for each job that the `zsboost` command does."""

from .annotate import annotate, annotate_rows
from .boost import boost
from .evaluate import evaluate
from .load import load_pipeline

__all__ = ["annotate", "annotate_rows", "boost", "evaluate", "load_pipeline"]
