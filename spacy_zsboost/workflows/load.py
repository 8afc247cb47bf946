"""Make a pipeline from whatever a user gives as labels."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..corpus.rows import GIVEN_SPANS
from ..errors import ZsboostError
from ..labels_file import LabelsSource, read_labels
from ..pipeline.base import ZeroShotPipe
from ..scorers.registry import HEADS_SCORER

FACTORIES = {"entities": "zsboost_ner", "relations": "zsboost_rel", "categories": "zsboost_textcat"}
ASSIGNED = {"entities": "doc.ents", "relations": "doc._.zs_relations", "categories": "doc.cats"}


def load_pipeline(
    labels: LabelsSource | Language,
    *,
    mode: str | None = None,
    encoder: str | None = None,
    embedder: str | None = None,
    nli_model: str | None = None,
) -> Language:
    """`labels` is a labels file, a saved pipeline's folder, a pipeline, or entity labels as a
    list or a mapping. The other arguments, where given, override the components' settings."""
    if isinstance(labels, Language):
        return labels
    settings = {key: value for key, value in [("mode", mode), ("nli_model", nli_model)] if value}
    folders = {key: path for key, path in [("encoder", encoder), ("embedder", embedder)] if path}
    sections = ["entities"]
    if isinstance(labels, str | Path):
        if Path(labels).is_dir():
            return _load_saved(Path(labels), settings, folders)
        file = read_labels(Path(labels))
        sections = [section for section in FACTORIES if getattr(file, section)] or sections
    nlp = spacy.blank("en")
    for section in sections:
        config: dict[str, Any] = {**settings, "scorer": {"@misc": HEADS_SCORER, **folders}}
        if section == "relations":
            config["spans_key"] = GIVEN_SPANS
        nlp.add_pipe(FACTORIES[section], config=config).set_labels(labels)  # type: ignore[attr-defined]
    return nlp


def pipes_that_assign(nlp: Language, attribute: str) -> list[Any]:
    return [pipe for name, pipe in nlp.pipeline if attribute in nlp.get_pipe_meta(name).assigns]


def label_names(labels: LabelsSource | Language) -> dict[str, list[str]]:
    nlp = load_pipeline(labels)
    return {
        section: [
            key for p in pipes_that_assign(nlp, attribute) for key in getattr(p, "labels", ())
        ]
        for section, attribute in ASSIGNED.items()
    }


def is_multi_label(nlp: Language) -> bool:
    return any(getattr(pipe, "multi_label", False) for _, pipe in nlp.pipeline)


def zero_shot_pipes(nlp: Language) -> dict[str, ZeroShotPipe]:
    found = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, ZeroShotPipe)]
    by_task: dict[str, ZeroShotPipe] = {pipe.task: pipe for pipe in found}
    if not found or len(by_task) < len(found):
        raise ZsboostError(
            f"The pipeline {nlp.pipe_names} needs at least one zsboost component, and no two of "
            "the same kind."
        )
    return by_task


def _load_saved(folder: Path, settings: dict[str, str], model_folders: dict[str, str]) -> Language:
    if not (folder / "config.cfg").is_file():
        raise ZsboostError(
            f"{folder}: this folder has no config.cfg; give a labels file or a saved pipeline"
        )
    overrides: dict[str, str] = {}
    for name, component in spacy.util.load_config(folder / "config.cfg")["components"].items():
        if component.get("factory") in FACTORIES.values():
            own = dict(settings)
            if component["scorer"]["@misc"] == HEADS_SCORER:
                own |= {f"scorer.{key}": path for key, path in model_folders.items()}
            overrides |= {f"components.{name}.{key}": value for key, value in own.items()}
    return spacy.load(folder, config=overrides)
