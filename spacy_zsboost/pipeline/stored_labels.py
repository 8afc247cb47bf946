"""Keep a component's labels in its own file, and out of spaCy's config.

The config format changes `$5`, fails on `${x}` and splits keys at `:`, `=` and `.`.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

from spacy.language import Language
from spacy.pipeline import Pipe

from ..errors import ZsboostError
from ..labels_file import LabelsSource, load_section
from ..schema import FORMAT_VERSION, LabelsFile, parse_labels
from ..scorers.protocol import Task

FILE_NAME = "labels.json"


class LabelledPipe(Pipe):
    task: ClassVar[Task]

    def __init__(
        self, nlp: Language, name: str, labels: LabelsSource | None, labels_saved: bool
    ) -> None:
        self._name = name
        self._unscrubbed: Language | None = nlp
        self.stored = load_section(labels, self.task) if labels else LabelsFile()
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
    def definitions(self) -> dict[str, Any]:
        return getattr(self.stored, self.task)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.definitions)

    def set_labels(self, labels: LabelsSource) -> None:
        """Replace the labels. The models stay loaded."""
        self.stored = load_section(labels, self.task)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        stored = self.stored.model_dump(include={self.task, "multi_label"}, exclude_defaults=True)
        return json.dumps({"version": FORMAT_VERSION, **stored}, indent=2).encode()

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
            self.stored = parse_labels(stored, origin)
        self._overridden = False
        return self
