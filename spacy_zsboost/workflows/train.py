"""Train an ordinary spaCy pipeline on reviewed and machine-labelled rows."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from thinc.api import Config

from ..corpus.examples import INCORRECT_SPANS, reference_doc
from ..corpus.gold import Paths, read_merged
from ..corpus.left_out import LeftOut
from ..corpus.merging import only_labels
from ..corpus.reviews import SOURCE_KEY, Review, plain_text, reviews_of
from ..corpus.row import Row
from ..corpus.rows import to_doc
from ..corpus.tasks import annotated_row, finds_relations
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from ..pipeline.pairs import SCORE_WEIGHTS
from ..pipeline.rel_trainable import SYMMETRIC_KEY
from ..schema import SECTIONS
from ..scorers.registry import ENCODER
from .files import check_folder, replacing_folder
from .load import is_multi_label, label_names, load_pipeline

DEV_SHARE, MOST_DEV_ROWS = 0.1, 500
# Beside the machine's rows, each of people's is seen this many times.
PEOPLE_REPEATS = 3


@dataclass(frozen=True)
class Trained:
    pipeline: Path | None  # None if only the config and the data were written
    people_rows: int
    machine_rows: int
    left_out: LeftOut


def train(
    labels: LabelsSource | Language,
    data: Paths,
    output: str | Path,
    *,
    model: Literal["cnn", "transformer"] = "cnn",
    transformer: str = ENCODER,
    relabel: bool = False,
    max_steps: int | None = None,
    config_only: bool = False,
    gpu: int = -1,
    seed: int = 0,
    overwrite: bool = False,
) -> Trained:
    """`output` gets config.cfg, train.spacy, dev.spacy and then model-best. With `relabel`, the
    pipeline of `labels` annotates the machine's rows anew."""
    from spacy.cli.train import train as spacy_train

    output, left_out = Path(output), LeftOut()
    check_folder(output, overwrite, "train.spacy", labels, data)
    teacher = load_pipeline(labels)
    names = label_names(teacher)
    reviews = list(read_merged(data, names, left_out))
    left_out.add("test rows", count=sum(review.held_out for review in reviews))
    reviews = [review for review in reviews if not review.held_out and review.text.strip()]
    people = [review for review in reviews if review.by_people]
    machine = [review for review in reviews if not review.by_people]
    machine = [
        only_labels(r, names, left_out)
        for r in (_relabelled(teacher, machine) if relabel else machine)
    ]
    sections = _sections(names, [*people, *machine], left_out)
    exclusive = not is_multi_label(teacher)
    config = training_config(
        teacher.lang or "en", sections, exclusive, transformer if model == "transformer" else None
    )
    config["system"]["seed"] = seed
    if max_steps is not None:
        config["training"].update(
            max_steps=max_steps, eval_frequency=max(min(200, max_steps // 2), 1)
        )
    with replacing_folder(output) as folder:
        for split, own in _split([*people, *machine], seed).items():
            repeats = PEOPLE_REPEATS if machine and split == "train" else 1
            _doc_bin(teacher, own, repeats, left_out).to_disk(folder / f"{split}.spacy")
        config.to_disk(folder / "config.cfg")
        if not config_only:
            paths = {f"paths.{split}": str(folder / f"{split}.spacy") for split in ("train", "dev")}
            spacy_train(folder / "config.cfg", folder, use_gpu=gpu, overrides=paths)
    best = None if config_only else output / "model-best"
    return Trained(best, len(people), len(machine), left_out)


def training_config(
    lang: str, sections: Sequence[str], exclusive: bool, transformer: str | None
) -> Config:
    """spaCy's own recommended config, with the relation component on the shared encoder."""
    from spacy.cli.init_config import init_config

    pipeline = ["ner"] * ("entities" in sections)
    pipeline += ["textcat" if exclusive else "textcat_multilabel"] * ("categories" in sections)
    config = init_config(lang=lang, pipeline=pipeline, optimize="efficiency", gpu=bool(transformer))
    components: Any = config["components"]
    if transformer:
        components["transformer"]["model"]["name"] = transformer
    if "ner" in components:
        components["ner"]["incorrect_spans_key"] = INCORRECT_SPANS
    if "relations" in sections:
        listener = components["ner"]["model"]["tok2vec"]
        network = {"@architectures": "zsboost.RelationModel.v1", "tok2vec": listener}
        components["relations"] = {"factory": "zsboost_rel_trainable", "model": network}
        config["nlp"]["pipeline"].append("relations")
        config["training"]["score_weights"] = dict(SCORE_WEIGHTS)
    return config


def _sections(names: dict[str, list[str]], reviews: list[Review], left_out: LeftOut) -> list[str]:
    """Those that have both labels and annotations."""
    wanted = [s for s in SECTIONS if names[s] or (s == "entities" and names["relations"])]
    sections: list[str] = [s for s in wanted if any(review.holding(s) for review in reviews)]
    if len(reviews) < 2 or not sections:
        raise ZsboostError(
            f"There are no annotated rows to train on. Left out: {dict(left_out.counts)}"
        )
    if "relations" in sections and "entities" not in sections:
        raise ZsboostError(
            "Relations need their entities: add the arguments' labels to the labels."
        )
    return sections


def _doc_bin(teacher: Language, reviews: list[Review], repeats: int, left_out: LeftOut) -> DocBin:
    """Each of people's rows is there `repeats` times."""
    nlp, names = spacy.blank(teacher.lang or "en"), label_names(teacher)
    labels = [d for _, pipe in teacher.pipeline for d in getattr(pipe, "definitions", {}).items()]
    symmetric = [key for key, label in labels if getattr(label, "symmetric", False)]
    docs = DocBin(store_user_data=True)
    for review in reviews:
        doc = reference_doc(nlp, review, names, not is_multi_label(teacher), left_out)
        doc.user_data[SYMMETRIC_KEY] = symmetric
        for _ in range(repeats if review.by_people else 1):
            docs.add(doc)
    return docs


def _split(reviews: list[Review], seed: int) -> dict[str, list[Review]]:
    """Near-duplicates stay on one side."""
    texts = sorted({plain_text(review.text) for review in reviews})
    count = min(max(int(DEV_SHARE * len(texts)), 1), MOST_DEV_ROWS)
    dev = set(random.Random(seed).sample(texts, count))
    return {
        split: [
            review for review in reviews if (plain_text(review.text) in dev) == (split == "dev")
        ]
        for split in ("train", "dev")
    }


def _relabelled(teacher: Language, reviews: list[Review]) -> Iterator[Review]:
    """Spans without a score came with the corpus, and are kept."""
    rows = []
    for review in reviews:
        own = [span for span in review.row.data.get("spans") or () if "score" not in span]
        rows.append(
            Row({"text": review.text, "spans": own, SOURCE_KEY: "machine"}, review.row.place)
        )
    with_relations = finds_relations(teacher)
    docs = teacher.pipe(to_doc(teacher, row) for row in rows)
    fresh = [
        Row(annotated_row(r, doc, with_relations), r.place)
        for r, doc in zip(rows, docs, strict=True)
    ]
    return reviews_of(lambda: fresh)
