"""Make a pipeline from whatever a user gives as labels."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import ZsboostError
from ..labels_file import LabelsSource, read_labels
from ..scorers.registry import HEADS_SCORER


def load_pipeline(
    labels: LabelsSource | Language, *, encoder: str | None = None, embedder: str | None = None
) -> Language:
    """`labels` is a list, a mapping, a labels file, a saved pipeline's folder or a pipeline.

    `encoder` and `embedder` are folders that hold copies of the default scorer's models.
    """
    if isinstance(labels, Language):
        return labels
    folders = {key: path for key, path in [("encoder", encoder), ("embedder", embedder)] if path}
    if isinstance(labels, str | Path) and Path(labels).is_dir():
        return _load_saved(Path(labels), folders)
    if isinstance(labels, str | Path):
        file = read_labels(Path(labels))
        for section in ("relations", "categories"):
            if getattr(file, section):
                raise ZsboostError(
                    f"{labels}: {section}: this release finds entities only; remove the section"
                )
    nlp = spacy.blank("en")
    ner = nlp.add_pipe("zsboost_ner", config={"scorer": {"@misc": HEADS_SCORER, **folders}})
    ner.set_labels(labels)  # type: ignore[attr-defined]
    return nlp


def _load_saved(folder: Path, model_folders: dict[str, str]) -> Language:
    if not (folder / "config.cfg").is_file():
        raise ZsboostError(
            f"{folder}: this folder has no config.cfg; give a labels file or a saved pipeline"
        )
    components = spacy.util.load_config(folder / "config.cfg")["components"]
    overrides = {
        f"components.{name}.scorer.{key}": path
        for name, component in components.items()
        if (component.get("scorer") or {}).get("@misc") == HEADS_SCORER
        for key, path in model_folders.items()
    }
    return spacy.load(folder, config=overrides)
