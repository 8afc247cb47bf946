"""The sources in CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .tagged import Row

NOUNS = ("NOUN", "PROPN")
MODIFIERS = ("amod", "compound", "flat", "nummod")
# GUM's other texts may not be used commercially, or their terms are unclear.
_FREE_GENRE = re.compile(r"newdoc id = GUM_(academic|bio|interview|news|speech|vlog|voyage)_")
_FREE_SOURCE = re.compile(r"(?s)GUM_textbook_.*sourceURL = \S*openstax|GUM_court_(?!.*oyez\.org)")
_BRACKET = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)")


class Word(NamedTuple):
    start: int
    end: int
    tag: str
    head: int  # -1 for the root
    role: str
    notes: dict[str, str]


def gum(text: str) -> Iterator[Row]:
    """Its mentions that a noun heads."""
    if not (_FREE_GENRE.search(text) or _FREE_SOURCE.search(text)):
        return
    for sentence, words in _sentences(text):
        spans = []
        for first, last, label in _mentions(words):
            head = next(w for w in words[first : last + 1] if not first <= w.head <= last)
            if head.tag in NOUNS:
                spans.append(_span(words, first, last, label) | {"named": head.tag == "PROPN"})
        yield {"text": sentence, "spans": spans}


def phrases(text: str) -> Iterator[Row]:
    """A noun with the adjectives, compounds, numbers and parts of a name that depend on it."""
    for sentence, words in _sentences(text):
        members = defaultdict(list)
        for index in range(len(words)):
            top = index
            while words[top].role in MODIFIERS:
                top = words[top].head
            members[top].append(index)
        spans = [
            _span(words, min(own), max(own), "NP")
            for top, own in members.items()
            if words[top].tag in NOUNS
        ]
        yield {"text": sentence, "spans": spans}


def _mentions(words: list[Word]) -> Iterator[tuple[int, int, str]]:
    opened = defaultdict(list)
    for index, word in enumerate(words):
        for group, label, closes_here, closed in _BRACKET.findall(word.notes.get("Entity", "")):
            if group:
                opened[group].append((index, label))
            # A mention may have begun in an earlier sentence.
            if (closes_here or closed) and opened[group or closed]:
                first, label = opened[group or closed].pop()
                yield first, index, label


def _span(words: list[Word], first: int, last: int, label: str) -> Row:
    return {"start": words[first].start, "end": words[last].end, "label": label}


def _sentences(text: str) -> Iterator[tuple[str, list[Word]]]:
    for block in text.split("\n\n"):
        sentence, words = "", []
        for number, *cells in (line.split("\t") for line in block.split("\n")):
            if number.isdigit():
                form, _, tag, _, _, head, role, _, misc = cells
                notes = dict(note.partition("=")[::2] for note in misc.split("|"))
                start, sentence = len(sentence), sentence + form
                words.append(Word(start, len(sentence), tag, int(head) - 1, role, notes))
                sentence += " " * (notes.get("SpaceAfter") != "No")
        if words:
            yield sentence.rstrip(), words
