"""The mention head: which runs of words name or denote something, whatever the labels are."""

from collections.abc import Sequence

import torch
from spacy.tokens import Token
from torch import Tensor, nn

# "Bell Labs"; "chest pain"; any noun phrase or value, such as "old bridge" or "two hours".
KINDS = ("name", "term", "phrase")
MAX_WORDS = 14
MODIFIER_SHARE, HEAD_SHARE = 0.5, 0.3


class MentionHead(nn.Module):
    def __init__(self, features: int, width: int = 256, span_width: int = 128) -> None:
        super().__init__()
        self.project = nn.Linear(features, width)
        self.shapes = nn.Linear(5, width)
        self.convolutions = nn.ModuleList(nn.Conv1d(width, width, 3, padding=1) for _ in range(2))
        self.roles = nn.Linear(width, 3 * span_width)
        self.lengths = nn.Parameter(torch.zeros(MAX_WORDS, span_width))
        self.output = nn.Linear(span_width, len(KINDS))
        self.dropout = nn.Dropout(0.2)

    def forward(self, vectors: Sequence[Tensor], shapes: Sequence[Tensor]) -> list[Tensor]:
        """For each window, logits of (first word, length - 1, kind); -inf past its end."""
        sizes = [len(words) for words in vectors]
        hidden = self.project(torch.cat(list(vectors))) + self.shapes(torch.cat(list(shapes)))
        # The windows lie end to end with a blank word between them, so none sees another.
        device = hidden.device
        window = torch.repeat_interleave(torch.tensor(sizes, device=device))
        place = torch.arange(len(hidden), device=device) + window
        for convolution in self.convolutions:
            spaced = hidden.new_zeros(len(hidden) + len(sizes), hidden.shape[1])
            spaced = spaced.index_copy(0, place, self.dropout(hidden))
            hidden = hidden + convolution(spaced.T).T[place].relu()
        first, last, inner = self.roles(self.dropout(hidden)).chunk(3, dim=1)

        beyond = (0, 0, 0, MAX_WORDS - 1)
        last, inner = nn.functional.pad(last, beyond), nn.functional.pad(inner, beyond)
        ends = nn.functional.pad(window, (0, MAX_WORDS - 1), value=-1)
        logits, strongest = [], inner[: len(first)]
        for extra in range(MAX_WORDS):
            rows = slice(extra, extra + len(first))
            strongest = torch.maximum(strongest, inner[rows])
            scores = self.output((first + last[rows] + strongest + self.lengths[extra]).relu())
            logits.append(scores.masked_fill((ends[rows] != window)[:, None], -torch.inf))
        return list(torch.stack(logits, dim=1).split(sizes))


def with_phrase_parts(probabilities: Tensor) -> Tensor:
    """The training sets mark whole noun phrases. Offer them also without their last word or their
    first: "gluten free" in "gluten free restaurant", and "otters" in "two otters"."""
    whole = probabilities[:, 1:, -1].clone()
    phrase = probabilities[:, :-1, -1]
    phrase.copy_(phrase.maximum(MODIFIER_SHARE * whole))
    phrase[1:] = phrase[1:].maximum(HEAD_SHARE * whole[:-1])
    return probabilities


def without_articles(probabilities: Tensor, words: Sequence[Token]) -> Tensor:
    """One training set marks "the United States". The name is offered without its article."""
    for row, word in enumerate(words[:-1]):
        if word.text == "the":
            probabilities[row + 1, :-1] = probabilities[row + 1, :-1].maximum(
                probabilities[row, 1:]
            )
            probabilities[row] = 0
    return probabilities


def word_shapes(words: Sequence[Token]) -> Tensor:
    return torch.tensor(
        [
            (word.text[0].isupper(), word.is_upper, word.is_punct, word.like_num, word.is_stop)
            for word in words
        ],
        dtype=torch.float32,
    )
