"""MultiCoNER and part of Few-NERD come in lower case. Give them capitals, as users have."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

_WORD = re.compile(r"[^\W\d_]+")
_SMALL_WORDS = {"a", "an", "and", "at", "de", "for", "in", "of", "on", "s", "t", "the", "to", "van"}


class Truecaser:
    def __init__(self, cased_texts: Iterable[str]) -> None:
        forms: dict[str, Counter[str]] = defaultdict(Counter)
        for text in cased_texts:
            for word in _WORD.findall(text)[1:]:
                forms[word.lower()][word] += 1
        self.usual = {word: counts.most_common(1)[0][0] for word, counts in forms.items()}

    def __call__(self, text: str, names: Sequence[tuple[int, int]]) -> str:
        def recase(match: re.Match[str]) -> str:
            word, at = match.group(), match.start()
            form = self.usual.get(word, word)
            name_start = next((start for start, end in names if start <= at < end), None)
            in_name = name_start is not None and (at == name_start or word not in _SMALL_WORDS)
            if in_name and word not in self.usual and len(word) <= 3:
                form = word.upper()
            elif form.islower() and (in_name or at == 0):
                form = word.capitalize()
            return form if len(form) == len(word) else word

        return _WORD.sub(recase, text)
