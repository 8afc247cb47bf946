"""The nouns of WordNet 3.0, read from its database files."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

NOUN, ADJECTIVE = "1", "35"  # the kinds in WordNet's sense keys
# The numbers of WordNet's lexicographer files. The most general nouns have a file of their own.
_TOP_FIELD = 3
_QUALITY_FIELDS = (7, 12, 26)  # attributes, feelings and states
_FIELDS_OF_TOPS = {
    **{"act": 4, "animal": 5, "artifact": 6, "event": 11, "food": 13, "group": 14},
    **{"location": 15, "person": 18, "plant": 20, "substance": 27, "time": 28},
}
# Without this, the names that WordNet also lists as adjectives would get in.
_ADJECTIVE_ENDINGS = ("an", "ish", "ese", "ch", "ic", "i", "ss", "ek", "iet")


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.senses: dict[str, list[str]] = {}  # lemma -> synsets, commonest first
        for fields in records(folder / "index.noun"):
            self.senses[fields[0].replace("_", " ")] = fields[-int(fields[2]) :]
        self.lemmas: dict[str, list[str]] = {}
        self.parents: dict[str, list[str]] = {}
        self.instance_of: dict[str, list[str]] = {}
        self.fields: dict[str, int] = {}
        for fields in records(folder / "data.noun"):
            self.fields[fields[0]] = int(fields[1])
            self.lemmas[fields[0]] = lemmas_of(fields)
            self.parents[fields[0]] = pointers_of(fields, "@")
            self.instance_of[fields[0]] = pointers_of(fields, "@i")
        self.glosses = glosses(folder)
        self.uses: dict[str, Counter[str]] = defaultdict(Counter)  # lemma -> kind -> count
        self.sense_uses: Counter[tuple[str, bool, int]] = Counter()  # lemma, is a noun, sense
        for key, number, count in records(folder / "cntlist.rev"):
            lemma, _, kind = key.replace("_", " ").partition("%")
            self.uses[lemma][kind[0]] += int(count)
            if kind[0] in NOUN + ADJECTIVE:
                self.sense_uses[lemma, kind[0] == NOUN, int(number)] = int(count)
        # To WordNet a country is an organisation. To every NER scheme it is a place.
        self.parents[self.senses["nation"][0]] = [self.senses["administrative district"][0]]
        self.fields[self.senses["nation"][0]] = _FIELDS_OF_TOPS["location"]
        self.ancestors = cache(self._ancestors)

    def is_common_noun(self, word: str) -> bool:
        """Written in lower case, and not almost always a verb or an adjective."""
        in_lower_case = any(word in self.lemmas[sense] for sense in self.senses.get(word, []))
        return in_lower_case and self.uses[word][NOUN] + 2 >= 0.05 * self.uses[word].total()

    def same_field(self, synset: str, ancestor: str) -> bool:
        """WordNet's long chains leave their subject: they make a film an event, and beer a drug."""
        field = self.fields[ancestor]
        if field == _TOP_FIELD:
            field = _FIELDS_OF_TOPS.get(self.lemmas[ancestor][0], field)
        return self.fields[synset] == field

    def kinds_of(self, synset: str) -> set[str]:
        """The synset and what it is a kind or an instance of, within its subject."""
        own = [synset, *self.instance_of[synset]]
        far = {a for s in own for a in self.ancestors(s) if self.same_field(s, a)}
        return far.union(*(self.parents[s] for s in own))

    def is_quality(self, synset: str) -> bool:
        return self.fields[synset] in _QUALITY_FIELDS

    def _ancestors(self, synset: str) -> frozenset[str]:
        """The synset and everything that it is a kind of."""
        return frozenset([synset]).union(*map(self.ancestors, self.parents[synset]))


def proper_adjectives(folder: Path) -> set[str]:
    """Such as "Libyan" and "Victorian": capitalised, and said to pertain to a noun."""
    return {
        lemma
        for fields in records(folder / "data.adj")
        if "\\" in fields
        for lemma in lemmas_of(fields)
        if lemma[0].isupper() and lemma.lower().endswith(_ADJECTIVE_ENDINGS)
    }


def glosses(folder: Path) -> dict[str, tuple[str, str]]:
    """Each synset's first lemma and its definition, without the example sentences."""
    lines = (folder / "data.noun").read_text(encoding="latin-1").splitlines()
    entries = (line.partition(" | ") for line in lines if not line.startswith(" "))
    split = ((head.split(), gloss.partition(";")[0].strip()) for head, _, gloss in entries)
    return {fields[0]: (lemmas_of(fields)[0], gloss) for fields, gloss in split}


def lemmas_of(fields: list[str]) -> list[str]:
    lemmas = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
    return [lemma.partition("(")[0].replace("_", " ") for lemma in lemmas]


def pointers_of(fields: list[str], sign: str, part_of_speech: str = "n") -> list[str]:
    places = (i for i, field in enumerate(fields) if field == sign)
    return [fields[i + 1] for i in places if fields[i + 2] == part_of_speech]


def records(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="latin-1").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]
