"""The classes of the training sets, in terms of the type words."""

import re
from pathlib import Path

import srsly
import torch
from torch import Tensor

from spacy_zsboost.models.lexicon import Lexicon

from .features import Sentence
from .wordnet import proper_adjectives

ADJECTIVE = ("wordnet", "proper_adjective")
# The sets mark "Libyan" as a place, a person or not at all. These classes know better.
OF_ADJECTIVES = ("other_language", "organization_religion", "P407:child", "P140:child", "cuisine")
WORDINGS = srsly.read_yaml(Path(__file__).with_name("wordings.yml"))
# A label such as "game_name" or "MedicalProcedure", but not "PER", "OtherPER" or "P17:child".
# Few-NERD's, such as "art_music", are no names.
_PLAIN_LABEL = re.compile(r"(?:[A-Z]?[a-z]+_?)+")


def _name(source: str, label: str) -> list[str]:
    words = re.findall("[A-Z]?[a-z]+", label)
    return (
        [" ".join(words).lower()] if source != "fewnerd" and _PLAIN_LABEL.fullmatch(label) else []
    )


class Classes:
    """They are numbered from 1. Class 0 is unknown, and every word fits it."""

    def __init__(self, wordnet_folder: Path) -> None:
        table = srsly.read_yaml(Path(__file__).with_name("class_words.yml"))
        self._words = {(s, label): own.split() for s in table for label, own in table[s].items()}
        self._rows = {key: row for row, key in enumerate(self._words, start=1)}
        self._adjectives = proper_adjectives(wordnet_folder)

    def of(self, sentence: Sentence) -> dict[tuple[int, int], int]:
        known = {
            (span["start"], span["end"]): self._rows[sentence.source, span["label"]]
            for span in sentence.spans
            if (sentence.source, span["label"]) in self._rows
        }
        return known | dict.fromkeys(self._lone_adjectives(sentence), self._rows[ADJECTIVE])

    def wordings(self) -> list[list[str]]:
        """For each class, what all of its members can be called."""
        return [[], *(WORDINGS["classes"].get(key[1]) or _name(*key) for key in self._words)]

    def words(self) -> set[str]:
        return {word for own in self._words.values() for word in own}

    def fits(self, lexicon: Lexicon) -> Tensor:
        """(classes, type words), 0..1."""

        def members(words: list[str]) -> Tensor:
            profiles = [lexicon.profile(lexicon.meanings[lexicon.index[word]]) for word in words]
            # Squared, because a class of the training sets has sharper edges than a user's label.
            return torch.stack([profile.members for profile in profiles]).amax(dim=0).square()

        return torch.stack([torch.ones(len(lexicon.usages)), *map(members, self._words.values())])

    def _lone_adjectives(self, sentence: Sentence) -> list[tuple[int, int]]:
        spoken_for = {
            index
            for span in sentence.spans
            if span["label"] in OF_ADJECTIVES or span["end"] - span["start"] > 1
            for index in range(span["start"], span["end"])
        }
        lone = (word for word in sentence.doc if word.i not in spoken_for)
        return [(word.i, word.i + 1) for word in lone if word.text in self._adjectives]
