"""What a scorer without trained heads is asked about, when nothing is given."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ..models.windows import cut_windows
from .phrases import rule_phrases
from .protocol import Given, Task


def find_items(docs: Sequence[Doc], task: Task, tokenizer: Any) -> Given:
    """Mentions by rule, or passages that cover each Doc."""
    return [
        {
            window.token_bounds(*place): None
            for window in cut_windows(doc, tokenizer)
            for place in (
                rule_phrases(window.words)
                if task == "entities"
                else [(window.core.start, window.core.stop)]
            )
            if window.owns(*place)
        }
        for doc in docs
    ]
