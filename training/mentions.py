"""Train the mention head. Each source is believed only about what its annotators marked."""

from pathlib import Path
from typing import Any

import torch
import typer
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, dropout

from spacy_zsboost.models.mention_head import KINDS, MAX_WORDS, MentionHead, word_shapes

from .amounts import FORMS
from .features import Sentence, read_sentences
from .loop import fit, fold_scaling
from .sample import COMMON_NOUN_CLASSES

NAME, TERM, PHRASE = range(len(KINDS))
INPUT_DROPOUT = 0.3
BIOMEDICAL = ("bionlp13cg", "bionlp13pc", "craft", "jnlpba")

# How firmly an unmarked span counts as "not a name, not a term, not a phrase".
UNMARKED_WEIGHTS = {
    "redocred": (1.0, 0.03, 0.0),
    "wikigold": (1.0, 0.03, 0.0),
    "uner_ewt": (0.3, 0.03, 0.0),
    "fewnerd": (0.1, 0.2, 0.0),
    "multiconer2": (0.1, 0.3, 0.0),
    "fewrel_train": (0.0, 0.03, 0.0),
    "gum": (0.1, 0.03, 0.3),
    "ewt_noun_phrases": (0.0, 0.03, 1.0),
    "snips_slots": (0.5, 0.3, 0.1),
    "slurp_slots": (0.3, 0.3, 0.1),
    **dict.fromkeys(BIOMEDICAL, (0.05, 0.1, 0.0)),
}
SLOT_NAMES = {
    *("album", "artist", "city", "country", "entity_name", "geographic_poi", "location_name"),
    *("movie_name", "object_name", "playlist", "poi", "restaurant_name", "service", "state"),
    *("track", "app_name", "artist_name", "audiobook_author", "audiobook_name", "business_name"),
    *("game_name", "music_album", "person", "place_name", "podcast_name", "radio_name"),
    *("song_name", "transport_agency"),
}
# Slots such as "this" and "my", which denote nothing. The others are terms: "pizza", "close by".
SLOT_PHRASES = {
    *("object_select", "playlist_owner", "party_size_description", "best_rating", "music_item"),
    *("object_type", "object_part_of_series_type", "movie_type", "player_setting"),
}


def main(cache_folder: Path, epochs: int = 5) -> None:
    torch.manual_seed(0)
    sentences = list(read_sentences(cache_folder))
    some_words = torch.cat([sentence.vectors for sentence in sentences[:2000]]).float()
    mean, deviation = some_words.mean(dim=0), some_words.std(dim=0)
    examples = [(s.vectors, word_shapes(list(s.doc)), *_targets(s)) for s in sentences]
    head = MentionHead(len(mean))

    def loss_of(batch: list[tuple[Tensor, Tensor, Tensor, Tensor]]) -> Tensor:
        vectors, shapes, targets, weights = zip(*batch, strict=True)
        # One mask for a batch costs little, and keeps the head from learning words by heart.
        scale = dropout(1 / deviation, INPUT_DROPOUT)
        logits = torch.cat(head([(words - mean) * scale for words in vectors], shapes))
        real = logits.isfinite()
        return binary_cross_entropy_with_logits(
            logits[real], torch.cat(targets)[real], torch.cat(weights)[real], reduction="sum"
        ) / len(batch)

    torch.nn.init.constant_(head.output.bias, -4.0)
    fit(head, examples, loss_of, epochs=epochs, batch_size=32, rate=1.5e-3, decay=0.1)
    fold_scaling(head.project, mean, deviation)
    save_file(head.state_dict(), cache_folder / "mention_head.safetensors")


def kind_of(sentence: Sentence, span: dict[str, Any]) -> int | None:
    """What a marked span is evidence for, if anything."""
    source, label = sentence.source, span["label"]
    words = sentence.doc[span["start"] : span["end"]]
    if source == "gum":
        if span["named"]:
            return NAME if not any(w.is_lower and not w.is_stop for w in words) else None
        return None if any(word.is_stop or word.is_punct for word in words) else PHRASE
    if label in FORMS or label in ("TIME", "NUM"):
        return TERM
    if source == "ewt_noun_phrases":
        return PHRASE
    if source.endswith("_slots"):
        return NAME if label in SLOT_NAMES else PHRASE if label in SLOT_PHRASES else TERM
    if source in BIOMEDICAL or label in COMMON_NOUN_CLASSES:
        return TERM
    if source in ("fewrel_train", "redocred") and words.text.islower():
        return TERM
    return None if source == "fewrel_train" and words[0].text == "the" else NAME


def _targets(sentence: Sentence) -> tuple[Tensor, Tensor]:
    length = len(sentence.doc)
    starts = torch.arange(length)[:, None]
    ends = starts + torch.arange(1, MAX_WORDS + 1)
    targets = torch.zeros(length, MAX_WORDS, len(KINDS))
    weights = torch.tensor(UNMARKED_WEIGHTS[sentence.source]).expand_as(targets).clone()
    marked = [(span["start"], span["end"], kind_of(sentence, span)) for span in sentence.spans]
    for start, end, kind in marked:
        overlapping = (starts < end) & (ends > start)
        if kind in (NAME, TERM):
            # Whatever a source leaves unmarked, its boundaries are meant.
            weights[..., kind][overlapping] = 1.0
        if kind == NAME:
            weights[..., TERM][overlapping] = 0.3
            weights[..., PHRASE][overlapping & (starts >= start) & (ends <= end)] = 0.3
    for start, end, _ in marked:
        if end - start <= MAX_WORDS:
            weights[start, end - start - 1] = 0.0
    for start, end, kind in marked:
        if kind is not None and end - start <= MAX_WORDS:
            targets[start, end - start - 1, kind] = weights[start, end - start - 1, kind] = 1.0
    return targets, weights


if __name__ == "__main__":
    typer.run(main)
