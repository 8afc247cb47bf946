"""Turn a Doc into word pieces, and cut them into overlapping windows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any
from unicodedata import normalize

from spacy.tokens import Doc, Token

WINDOW_PIECES = 160
MARGIN_PIECES = 24
# One token is one word whatever its length; a URL or a base64 blob is known by its beginning.
WORD_PIECES = 24
# A line shorter than this was ended on purpose, and was not wrapped.
SHORT_LINE = 40

_CLOSING = re.compile(r"[,.;:!?)\]%]+|n['’]t|['’](s|d|m|re|ve|ll)", re.IGNORECASE)
_INVISIBLE = re.compile("[\ufeff\u200b\u00ad]")

Place = tuple[int, int]  # among a window's words


@dataclass(frozen=True)
class Window:
    """A run of words. It answers for those in `core`; the others are their context."""

    words: Sequence[Token]
    pieces: Sequence[Sequence[int]]
    core: range

    @property
    def ids(self) -> list[int]:
        return [piece for word in self.pieces for piece in word]

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    def owns(self, start: int, end: int) -> bool:
        """Whether the middle word of `words[start:end]` is in the core."""
        return (start + end - 1) // 2 in self.core

    def token_bounds(self, start: int, end: int) -> tuple[int, int]:
        return self.words[start].i, self.words[end - 1].i + 1


def cut_windows(doc: Doc, tokenizer: Any) -> list[Window]:
    """Every word of the Doc is in the core of exactly one window."""
    words = [token for token in doc if _is_word(token)]
    if not words:
        return []
    spellings = list(map(_spelling, words, [None, *words]))
    encoded = tokenizer(spellings, add_special_tokens=False, verbose=False)["input_ids"]
    pieces = [ids[:WORD_PIECES] or [tokenizer.unk_token_id] for ids in encoded]
    offsets = [0, *accumulate(map(len, pieces))]

    windows = []
    core_start = 0
    while core_start < len(words):
        start = bisect_left(offsets, offsets[core_start] - MARGIN_PIECES)
        end = bisect_right(offsets, offsets[start] + WINDOW_PIECES) - 1
        core_end = end
        if end < len(words):
            core_end = bisect_right(offsets, offsets[end] - MARGIN_PIECES) - 1
        core = range(core_start - start, core_end - start)
        windows.append(Window(words[start:end], pieces[start:end], core))
        core_start = core_end
    return windows


def place_spans(
    windows: Sequence[Window], spans: Iterable[tuple[int, ...]]
) -> list[dict[tuple[int, ...], tuple[int, int]]]:
    """For each window, the token bounds of the spans that it owns, with their place in its words.

    A span that is longer than its window is judged by the words that the window has.
    """
    placed: list[dict[tuple[int, ...], tuple[int, int]]] = [{} for _ in windows]
    core_starts = [window.words[window.core.start].i for window in windows]
    for start, end in spans if windows else ():
        owner = max(bisect_right(core_starts, (start + end - 1) // 2) - 1, 0)
        indices = [word.i for word in windows[owner].words]
        first, last = bisect_left(indices, start), bisect_left(indices, end)
        if first < last:
            placed[owner][start, end] = (first, last)
    return placed


def is_break(token: Token) -> bool:
    """Whitespace that no mention crosses: a blank line, a tab, or the end of a short line."""
    if not token.is_space:
        return False
    if "\t" in token.text or token.text.count("\n") > 1:
        return True
    if "\n" not in token.text:
        return False
    before = token.doc[max(token.i - SHORT_LINE, 0) : token.i].text
    return len(before.rpartition("\n")[2]) < SHORT_LINE


def _is_word(token: Token) -> bool:
    """A break counts as a word, read as a full stop, unless it follows punctuation."""
    if token.is_space:
        return token.i > 0 and not token.nbor(-1).is_punct and is_break(token)
    return bool(_INVISIBLE.sub("", token.text))


def _spelling(word: Token, previous: Token | None) -> str:
    """Space punctuation one way, so that "a , b" and "a, b" reach the model alike."""
    text = "." if word.is_space else normalize("NFC", _INVISIBLE.sub("", word.text))
    if _CLOSING.fullmatch(text):
        return text
    if previous is None or previous.is_space or previous.idx + len(previous) < word.idx:
        return " " + text
    stands_apart = any(token.is_quote or token.is_bracket for token in (word, previous))
    return " " + text if stands_apart else text
