"""Prodigy finds these by entry point, or with `-F recipes/review.py`."""

from typing import Any

from prodigy.core import Arg, recipe

from spacy_zsboost.workflows.review import Reviewer

ARGUMENTS = {
    "dataset": Arg(help="The dataset to save the answers to."),
    "labels": Arg(help="A labels file, or a saved pipeline's folder."),
    "source": Arg(help="The texts, in any format that `zsboost annotate` reads."),
}


@recipe("zsboost.ner.correct", **ARGUMENTS)
def ner_correct(dataset: str, labels: str, source: str) -> dict[str, Any]:
    """Correct the zero-shot entities."""
    return {"dataset": dataset, **Reviewer(labels, source).correct("ner")}


@recipe("zsboost.spans.correct", **ARGUMENTS)
def spans_correct(dataset: str, labels: str, source: str) -> dict[str, Any]:
    """Correct the zero-shot spans, which may overlap."""
    return {"dataset": dataset, **Reviewer(labels, source).correct("spans")}


@recipe("zsboost.rel.correct", **ARGUMENTS)
def rel_correct(dataset: str, labels: str, source: str) -> dict[str, Any]:
    """Correct the zero-shot relations, and their entities."""
    return {"dataset": dataset, **Reviewer(labels, source).correct("rel")}


@recipe("zsboost.textcat.correct", **ARGUMENTS)
def textcat_correct(dataset: str, labels: str, source: str) -> dict[str, Any]:
    """Correct the zero-shot categories."""
    return {"dataset": dataset, **Reviewer(labels, source).correct("textcat")}


@recipe(
    "zsboost.teach",
    **ARGUMENTS,
    section=Arg("--section", "-s", help="entities, relations or categories."),
)
def teach(dataset: str, labels: str, source: str, section: str = "entities") -> dict[str, Any]:
    """Answer what the voters dispute. The model learns from each batch of answers."""
    return {"dataset": dataset, **Reviewer(labels, source).teach(section)}
