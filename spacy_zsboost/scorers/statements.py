"""Put a label into a sentence that a model can judge."""

import re

from spacy.tokens import Doc, Span, Token

from .protocol import Concept

CONTEXT_TOKENS = 40
_PREPOSITIONS = {"about", "as", "at", "by", "for", "from", "in", "into", "of", "on", "to", "with"}


def relation_templates(concept: Concept) -> list[tuple[str, ...]]:
    """What the voters share out: each of the user's templates, or else one group of guesses."""
    if concept.templates:
        return [(template,) for template in concept.templates]
    return [_guess_templates(concept.name)]


def _guess_templates(name: str) -> tuple[str, ...]:
    words = name.lower().split()
    if words[0].endswith("s") or words[0] in ("can", "have"):  # "causes", "works for", "is in"
        return (f"{{head}} {name} {{child}}.",)
    if words[-1] in _PREPOSITIONS:  # "located in", "work for"
        return f"{{head}} is {name} {{child}}.", f"{{head}} {name} {{child}}."
    if words[0].endswith("ed"):  # "acquired"
        return (f"{{head}} {name} {{child}}.",)
    return f"The {name} of {{head}} is {{child}}.", f"{{head}} {name} {{child}}."


def with_article(name: str) -> str:
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def fill(template: str, **texts: str) -> str:
    """One pass, so that braces in the texts stay text."""
    return re.sub(r"\{(\w+)\}", lambda slot: texts.get(slot[1], slot[0]), template)


def ends_sentence(token: Token) -> bool:
    """By the Doc's own boundaries where it has them, and otherwise by punctuation."""
    if token.i + 1 == len(token.doc):
        return True
    following = token.nbor()
    if following.is_sent_start is not None:
        return bool(following.is_sent_start)
    if token.text in (".", "!", "?"):
        # An abbreviation is short: "Mr . Smith", "U.S . forces".
        return not following.is_lower and not (
            token.i and len(token.nbor(-1)) <= 3 and (token.nbor(-1).text[0].isupper())
        )
    return token.text.count("\n") > 1


def sentence_around(doc: Doc, start: int, end: int) -> Span:
    first, last = max(start - CONTEXT_TOKENS, 0), min(end + CONTEXT_TOKENS, len(doc))
    while start > first and not ends_sentence(doc[start - 1]):
        start -= 1
    while end < last and not ends_sentence(doc[end - 1]):
        end += 1
    return doc[start:end]
