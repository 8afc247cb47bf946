"""Keep a component's labels in its own file, and out of spaCy's config.

The config format changes `$5`, fails on `${x}` and splits keys at `:`, `=` and `.`.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.pipeline import Pipe

from ..errors import ZsboostError
from ..labels_file import LabelsSource, entity_labels
from ..schema import FORMAT_VERSION, Label, parse_labels

FILE_NAME = "labels.json"


class LabelledPipe(Pipe):
    def __init__(
        self, nlp: Language, name: str, labels: LabelsSource | None, labels_saved: bool
    ) -> None:
        self._name = name
        self._unscrubbed: Language | None = nlp
        self.definitions: dict[str, Label] = entity_labels(labels) if labels else {}
        # A saved config has no labels, so any that come with one are from spacy.load(config=...).
        self._overridden = labels_saved and bool(labels)

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        # spaCy records the config after the factory returns, then names the component.
        self._name = name
        if self._unscrubbed is not None:
            self._unscrubbed.get_pipe_config(name).update(labels={}, labels_saved=True)
            self._unscrubbed = None

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.definitions)

    def set_labels(self, labels: LabelsSource) -> None:
        """Replace the labels. The models stay loaded."""
        self.definitions = entity_labels(labels)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        entities = {
            key: label.model_dump(exclude_defaults=True) for key, label in self.definitions.items()
        }
        return json.dumps({"version": FORMAT_VERSION, "entities": entities}, indent=2).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(data, f"the saved '{self.name}'")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / FILE_NAME).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path) / FILE_NAME
        return self._restore(file.read_bytes(), str(file))

    def _restore(self, data: bytes, origin: str) -> Self:
        try:
            stored: Any = json.loads(data)
        except ValueError as error:
            raise ZsboostError(f"{origin} is damaged ({error}); save the pipeline again") from None
        if not self._overridden:
            self.definitions = parse_labels(stored, origin).entities
        self._overridden = False
        return self
