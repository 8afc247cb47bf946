"""Read CoNLL files: a word and its IOB, IOB2 or BILOU tag on each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from ..errors import ZsboostError

_TAG = re.compile(r"O|([BILUES])-(.+)")


def conll_rows(lines: Iterable[str], name: str) -> Iterator[tuple[dict[str, Any], str]]:
    """The word is in the first column and the tag in the last. A blank line ends a sentence."""
    for has_words, group in groupby(enumerate(lines, start=1), lambda line: _has_word(line[1])):
        if not has_words:
            continue
        sentence = list(group)
        text, previous = "", "O"
        spans: list[dict[str, Any]] = []
        for number, line in sentence:
            word, *columns = line.split()
            if not columns or not (tag := _TAG.fullmatch(columns[-1])):
                raise ZsboostError(
                    f"{name}: line {number}: expected a word and a tag such as B-PER or O; "
                    f"found {line.strip()!r:.60}"
                )
            start = len(text) + bool(text)
            text = f"{text} {word}".lstrip()
            goes_on = previous[0] in "BI" and previous[2:] == tag[2]
            if goes_on and tag[1] in "ILE":
                spans[-1]["end"] = len(text)
            elif tag[1]:
                spans.append({"start": start, "end": len(text), "label": tag[2]})
            previous = tag[0]
        yield {"text": text, "spans": spans}, f"{name}: line {sentence[0][0]}"


def _has_word(line: str) -> bool:
    is_comment = line.startswith("#") and not _TAG.fullmatch(line.split()[-1])
    return bool(line.strip()) and not line.startswith("-DOCSTART-") and not is_comment
