"""Turn what a user says about a label into type words, for the heads scorer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache

import torch
from spacy.lang.en import English
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import normalize

from ..models.entity_heads import EntityHeads
from ..models.lexicon import FOCUS_TEMPERATURE, Profile
from ..models.text import without_surrogates
from ..models.windows import cut_windows
from .protocol import EMPTY_WORD, Concept

# A name with a lower cosine to all of its descriptions and keywords gives way to them.
NAME_TRUST = 0.2
HEAD_NOUN_SHARE = 0.4
# The embedder finds a description's topic; the span head, with this weight, its kind of thing.
READING_WEIGHT = 0.035
# A description is vaguer than a name, so beside one it admits members with less force.
DESCRIPTION_FORCE = 0.5
EXAMPLE_WORDS = 5
EXAMPLE_PRIOR_WEIGHT = 0.2

_ALTERNATIVES = re.compile(r",? (?:or|and) |, ")
# The noun that a definition begins with can stand in for a name: "a medicine given as treatment".
_GENUS = re.compile(r"an? (\w+) (?:that|which|who|with|for|\w+e[dn]) ")
_AFTER_HEAD = re.compile(r" (?:of|for|in|on|at|to|with|that|who) .*")


@lru_cache(maxsize=1024)
def profiles_of(concept: Concept, heads: EntityHeads) -> tuple[Profile, ...]:
    """One profile for the name, one for each description and keyword, and one for the examples."""
    described = [_from_description(text, heads) for text in concept.descriptions]
    others = [_from_name(keyword, heads) for keyword in concept.keywords]
    if concept.examples:
        others.append(_from_examples(concept.examples, heads))
    if concept.name_is_a_code:
        nouns = (found[1] for text in concept.descriptions if (found := _GENUS.match(text.lower())))
        others += [_from_name(noun, heads) for noun in nouns if noun in heads.lexicon.index]
    if (described or others) and not _name_is_informative(concept, heads):
        return (*described, *others)
    name = merge([_from_name(part, heads) for part in _ALTERNATIVES.split(concept.name)])
    vaguer = (replace(own, members=DESCRIPTION_FORCE * own.members) for own in described)
    return (name, *vaguer, *others)


def focus_of(wording: str, concept: Concept, heads: EntityHeads) -> Tensor:
    """For a voter's own keyword or variant."""
    words = len(heads.log_prior)
    if wording in concept.generated_variants:
        return _from_description(wording, heads).focus
    if (row := heads.lexicon.index.get(wording, words)) < words:
        return (torch.arange(words, device=heads.log_prior.device) == row).float()
    return _from_name(wording, heads).focus


def merge(profiles: Sequence[Profile]) -> Profile:
    return Profile(
        torch.stack([profile.focus for profile in profiles]).mean(dim=0),
        torch.stack([profile.members for profile in profiles]).amax(dim=0),
        torch.cat([profile.meanings for profile in profiles]),
    )


def _name_is_informative(concept: Concept, heads: EntityHeads) -> bool:
    if concept.name_is_a_code:
        return False
    name = _meaning(concept.name, heads)
    said = (*concept.descriptions, *concept.keywords)
    return not said or any(name @ _meaning(text, heads) >= NAME_TRUST for text in said)


@lru_cache(maxsize=1024)
def _meaning(text: str, heads: EntityHeads) -> Tensor:
    """Each text is embedded alone, so that its vector does not depend on the others."""
    row = heads.lexicon.index.get(text.lower())
    return heads.embedder([text])[0] if row is None else heads.lexicon.meanings[row]


@lru_cache(maxsize=1024)
def _from_name(name: str, heads: EntityHeads) -> Profile:
    """The word nearest to "programming language" is "programming", but it is a language."""
    profile = heads.lexicon.profile(_meaning(name, heads))
    noun = _AFTER_HEAD.sub("", name.lower()).rpartition(" ")[2]
    if noun == name.lower() or EMPTY_WORD.fullmatch(noun) or noun not in heads.lexicon.index:
        return profile
    head = heads.lexicon.profile(_meaning(noun, heads))
    return Profile(
        profile.focus.lerp(head.focus, HEAD_NOUN_SHARE),
        profile.members.maximum(HEAD_NOUN_SHARE * head.members),
        profile.meanings,
    )


@lru_cache(maxsize=1024)
def _from_description(description: str, heads: EntityHeads) -> Profile:
    words, meaning = heads.lexicon.word_meanings, _meaning(description, heads)
    fit = words @ meaning + READING_WEIGHT * _read("It is", description, heads)
    focus = (fit / FOCUS_TEMPERATURE).softmax(dim=0)
    members = heads.lexicon.profile(normalize(focus @ words, dim=0)).members
    return Profile(focus, members, meaning[None])


def _from_examples(examples: Sequence[str], heads: EntityHeads) -> Profile:
    """What the span head calls the examples. The mean of logs favours the words they share."""
    types = torch.stack([_read("This is about", example, heads) for example in examples])
    best = (types.mean(dim=0) - EXAMPLE_PRIOR_WEIGHT * heads.log_prior).topk(EXAMPLE_WORDS)
    shares = best.values.softmax(dim=0)
    profiles = [heads.lexicon.profile(heads.lexicon.meanings[word]) for word in best.indices]
    return Profile(
        shares @ torch.stack([profile.focus for profile in profiles]),
        (torch.stack([p.members for p in profiles]) * (shares / shares[0])[:, None]).amax(dim=0),
        heads.lexicon.meanings[best.indices[shares >= shares[0] / 2]],
    )


def _read(opening: str, text: str, heads: EntityHeads) -> Tensor:
    """The span head's log-probabilities for a text, as the end of a neutral sentence."""
    window = cut_windows(english(f"{opening} {text.rstrip('.')} ."), heads.encoder.tokenizer)[0]
    start = len(opening.split())
    return heads.read([window], [[(start, max(len(window.words) - 1, start + 1))]]).types[0]


def english(text: str) -> Doc:
    return _english().make_doc(" ".join(without_surrogates(text).split()))


@cache
def _english() -> English:
    return English()
