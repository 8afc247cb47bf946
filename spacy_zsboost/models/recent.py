"""Lets the components of a pipeline share one pass over a batch."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from spacy.tokens import Doc
from torch import Tensor

from .windows import Window

# About 400 MB of the encoder's vectors. What does not fit is computed again when it is needed.
KEPT_WORDS = 45_000


class RecentWindows:
    """Remembers a model's output for the Docs of one batch. Nothing is stored on the Docs."""

    def __init__(self, compute: Callable[[Sequence[Window]], list[Tensor]]) -> None:
        self.compute = compute
        self.by_doc: WeakKeyDictionary[Doc, dict[tuple[str, ...], Tensor]] = WeakKeyDictionary()

    def keep_only(self, docs: Sequence[Doc]) -> None:
        self.by_doc = WeakKeyDictionary({doc: self.by_doc.get(doc, {}) for doc in docs})

    def put(self, window: Window, output: Tensor) -> None:
        self.by_doc[window.words[0].doc][_key(window)] = output

    def __call__(self, windows: Sequence[Window]) -> list[Tensor]:
        stores = [self.by_doc.get(window.words[0].doc, {}) for window in windows]
        keys = list(map(_key, windows))
        missing = [row for row, key in enumerate(keys) if key not in stores[row]]
        outputs = self.compute([windows[row] for row in missing]) if missing else []
        fresh = dict(zip(missing, outputs, strict=True))
        results = [fresh[row] if row in fresh else stores[row][key] for row, key in enumerate(keys)]
        if sum(len(key) for store in self.by_doc.values() for key in store) < KEPT_WORDS:
            for row, output in fresh.items():
                stores[row][keys[row]] = output
        return results


def _key(window: Window) -> tuple[str, ...]:
    return tuple(word.text_with_ws for word in window.words)
