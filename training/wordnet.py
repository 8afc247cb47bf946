"""The nouns of WordNet 3.0, read from its database files."""

from collections import Counter
from functools import cache
from pathlib import Path

# The numbers of WordNet's lexicographer files. The most general nouns have a file of their own.
_TOP_FIELD = 3
_FIELDS_OF_TOPS = {
    **{"act": 4, "animal": 5, "artifact": 6, "event": 11, "food": 13, "group": 14},
    **{"location": 15, "person": 18, "plant": 20, "substance": 27, "time": 28},
}
# Without this, the names that WordNet also lists as adjectives would get in.
_ADJECTIVE_ENDINGS = ("an", "ish", "ese", "ch", "ic", "i", "ss", "ek", "iet")


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, list[str]] = {}  # lemma -> synsets, commonest first
        for fields in _records(folder / "index.noun"):
            self.senses[fields[0].replace("_", " ")] = fields[-int(fields[2]) :]
        self.lemmas: dict[str, list[str]] = {}
        self.parents: dict[str, list[str]] = {}
        self._fields: dict[str, int] = {}
        for fields in _records(folder / "data.noun"):
            self._fields[fields[0]] = int(fields[1])
            lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            self.lemmas[fields[0]] = [lemma.replace("_", " ") for lemma in lemmas]
            self.parents[fields[0]] = [fields[i + 1] for i, f in enumerate(fields) if f == "@"]
        self._noun_uses: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()
        for key, _, count in _records(folder / "cntlist.rev"):
            lemma, _, kind = key.partition("%")
            self._uses[lemma] += int(count)
            self._noun_uses[lemma] += int(count) * kind.startswith("1")
        # To WordNet a country is an organisation. To every NER scheme it is a place.
        self.parents[self.senses["nation"][0]] = [self.senses["administrative district"][0]]
        self._fields[self.senses["nation"][0]] = _FIELDS_OF_TOPS["location"]
        self.ancestors = cache(self._ancestors)

    def is_common_noun(self, word: str) -> bool:
        """Written in lower case, and not almost always a verb or an adjective."""
        in_lower_case = any(word in self.lemmas[sense] for sense in self.senses.get(word, []))
        return in_lower_case and self._noun_uses[word] + 2 >= 0.05 * self._uses[word]

    def same_field(self, synset: str, ancestor: str) -> bool:
        """WordNet's long chains leave their subject: they make a film an event, and beer a drug."""
        field = self._fields[ancestor]
        if field == _TOP_FIELD:
            field = _FIELDS_OF_TOPS.get(self.lemmas[ancestor][0], field)
        return self._fields[synset] == field

    def _ancestors(self, synset: str) -> frozenset[str]:
        """The synset and everything that it is a kind of."""
        return frozenset([synset]).union(*map(self.ancestors, self.parents[synset]))


def proper_adjectives(folder: Path) -> set[str]:
    """Such as "Libyan" and "Victorian": capitalised, and said to pertain to a noun."""
    return {
        lemma.partition("(")[0]
        for fields in _records(folder / "data.adj")
        if "\\" in fields
        for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        if lemma[0].isupper() and lemma.lower().endswith(_ADJECTIVE_ENDINGS)
    }


def glosses(folder: Path) -> list[tuple[str, str]]:
    """Each common noun's first lemma and its definition, without the example sentences."""
    lines = (folder / "data.noun").read_text(encoding="latin-1").splitlines()
    entries = (line.partition(" | ") for line in lines if not line.startswith(" "))
    named = ((fields.split()[4], gloss) for fields, _, gloss in entries)
    return [(n.replace("_", " "), g.partition(";")[0].strip()) for n, g in named if n.islower()]


def _records(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="latin-1").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]
