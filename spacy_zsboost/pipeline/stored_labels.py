"""Keep a component's labels in its own file, and out of spaCy's config.

The config format changes `$5`, fails on `${x}` and splits keys at `:`, `=` and `.`.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

from spacy.language import Language
from spacy.pipeline import Pipe

from ..boost.fitted import Fit, state_from_bytes, state_to_bytes
from ..errors import ZsboostError
from ..labels_file import LabelsSource, load_section
from ..labels_writer import plain
from ..schema import FORMAT_VERSION, Label, LabelsFile, parse_labels
from ..scorers.protocol import Task

FILE_NAME, STATE_NAME = "labels.json", "state.safetensors"


class LabelledPipe(Pipe):
    task: ClassVar[Task]

    def __init__(
        self, nlp: Language, name: str, labels: LabelsSource | None, labels_saved: bool
    ) -> None:
        self._name = name
        self._unscrubbed: Language | None = nlp
        self.stored, self.fit = LabelsFile(), Fit()
        if labels:
            self.set_labels(labels)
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
        stored, fit = load_section(labels, self.task), Fit()
        if stored.state and isinstance(labels, str | Path):
            fit = self._read_fit(Path(labels).parent / stored.state)
        self.stored, self.fit = stored, fit

    def update_labels(self, labels: Mapping[str, Label], fit: Fit) -> None:
        self.stored, self.fit = self.stored.model_copy(update={self.task: dict(labels)}), fit

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._as_json(b64encode(state_to_bytes({self.task: self.fit})).decode())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        origin = f"the saved '{self.name}'"
        return self._restore(
            data, origin, lambda state: state_from_bytes(b64decode(state), origin)[self.task]
        )

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        if self.fit.corrections:
            (Path(path) / STATE_NAME).write_bytes(state_to_bytes({self.task: self.fit}))
        (Path(path) / FILE_NAME).write_bytes(self._as_json(STATE_NAME))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path) / FILE_NAME
        return self._restore(
            file.read_bytes(), str(file), lambda state: self._read_fit(file.parent / state)
        )

    def _as_json(self, state: str) -> bytes:
        own = {k: v for k, v in plain(self.stored).items() if k in (self.task, "multi_label")}
        own |= {"state": state} if self.fit.corrections else {}
        return json.dumps({"version": FORMAT_VERSION, **own}, indent=2).encode()

    def _restore(self, data: bytes, origin: str, read_fit: Callable[[str], Fit]) -> Self:
        try:
            stored: Any = json.loads(data)
        except ValueError as error:
            raise ZsboostError(f"{origin} is damaged ({error}); save the pipeline again") from None
        if not self._overridden:
            labels = parse_labels(stored, origin)
            self.stored, self.fit = labels, read_fit(labels.state) if labels.state else Fit()
        self._overridden = False
        return self

    def _read_fit(self, path: Path) -> Fit:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ZsboostError(
                f"{path}: {error.strerror}; keep this state file beside its labels file, or "
                "remove the `state` key to go without the fit"
            ) from None
        return state_from_bytes(data, str(path)).get(self.task, Fit())
