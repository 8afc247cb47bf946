"""What WordNet says that a word or a phrase is a kind of, without reading its context."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from .wordnet import ADJECTIVE, NOUN, WordNet, pointers_of, records

_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"))

Shares = dict[str, float]  # noun synset -> probability


class Senses:
    def __init__(self, wordnet: WordNet, folder: Path) -> None:
        self.wordnet = wordnet
        self._singular = {fields[0]: fields[1] for fields in records(folder / "noun.exc")}
        adjectives = {fields[0]: fields for fields in records(folder / "data.adj")}
        self._adjectives = {
            fields[0].replace("_", " "): [
                self._qualities(adjectives, sense) for sense in fields[-int(fields[2]) :]
            ]
            for fields in records(folder / "index.adj")
        }

    def of_noun(self, text: str) -> Shares:
        """Only senses that are written in the same case count: "china" is no country."""
        stems = (text.removesuffix(end) + new for end, new in _PLURALS if text.endswith(end))
        forms = (text, self._singular.get(text, ""), *stems)
        known = [form for form in forms if form.lower() in self.wordnet.senses]
        lemma = max(known, key=lambda form: self.wordnet.uses[form][NOUN], default="")
        senses = self.wordnet.senses.get(lemma.lower(), [])
        own = [[sense] if lemma in self.wordnet.lemmas[sense] else [] for sense in senses]
        return self._shares(lemma.lower(), True, own)

    def of_adjective(self, text: str) -> Shares:
        """The quality that it is a value of: "red" is a colour."""
        return self._shares(text, False, self._adjectives.get(text, []))

    def is_mostly(self, word: str, kinds: str) -> bool:
        uses = self.wordnet.uses[word]
        if not uses.total():
            return (word in self._adjectives) == (kinds == ADJECTIVE)
        return sum(uses[kind] for kind in kinds) >= 0.8 * uses.total()

    def _shares(self, lemma: str, is_noun: bool, senses: Sequence[Sequence[str]]) -> Shares:
        weights: Shares = defaultdict(float)
        for number, synsets in enumerate(senses, start=1):
            uses = self.wordnet.sense_uses[lemma, is_noun, number] + 2 / number
            for synset in synsets:
                weights[synset] += uses / len(synsets)
        total = sum(weights.values())
        return {synset: weight / total for synset, weight in weights.items()}

    def _qualities(self, adjectives: dict[str, list[str]], sense: str) -> list[str]:
        fields = adjectives[sense]
        heads = [adjectives[head] for head in pointers_of(fields, "&", "a") if fields[2] == "s"]
        nouns = [n for own in (fields, *heads) for sign in "+=" for n in pointers_of(own, sign)]
        return [noun for noun in dict.fromkeys(nouns) if self.wordnet.is_quality(noun)]
