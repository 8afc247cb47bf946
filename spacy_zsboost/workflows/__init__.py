"""One function for each job that the `zsboost` command does."""

from .annotate import annotate, annotate_rows
from .evaluate import evaluate
from .load import load_pipeline

__all__ = ["annotate", "annotate_rows", "evaluate", "load_pipeline"]
