"""Adapt a zero-shot pipeline to a few reviewed rows."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpus.gold import Paths, read_merged
from ..corpus.left_out import LeftOut
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from .files import check_folder, replacing_folder
from .learner import Learner
from .load import label_names, load_pipeline, zero_shot_pipes
from .progress import Progress, with_progress

ROWS_PER_STEP = 64


@dataclass(frozen=True)
class LearnResult:
    nlp: Language
    examples: dict[str, Counter[str]]  # by section and label
    left_out: LeftOut


def learn(
    labels: LabelsSource | Language,
    reviewed: Paths,
    output: str | Path | None = None,
    *,
    overwrite: bool = False,
    models: dict[str, Any] | None = None,
    progress: Progress | None = None,
) -> LearnResult:
    """Only people's answers are used, and none about a test text. `output` becomes a spaCy
    pipeline's folder. A pipeline that is given is changed in place."""
    if output is not None:
        check_folder(Path(output), overwrite, "config.cfg", reviewed)
    nlp, left_out = load_pipeline(labels, **models or {}), LeftOut()
    reviews = []
    for review in read_merged(reviewed, label_names(nlp), left_out):
        if review.held_out or not review.by_people:
            left_out.add("test rows" if review.held_out else "machine-labelled rows")
        else:
            reviews.append(review)
    learners = {task: Learner(nlp, pipe) for task, pipe in zero_shot_pipes(nlp).items()}
    starts = range(0, len(reviews), ROWS_PER_STEP)
    for start in with_progress(starts, len(starts), progress):
        for learner in learners.values():
            learner.add(reviews[start : start + ROWS_PER_STEP])
    examples = {task: learner.fit() for task, learner in learners.items()}
    if not any(examples.values()):
        raise ZsboostError(
            f"No reviewed row has an example of the labels to learn from. Left out: "
            f"{dict(left_out.counts)}"
        )
    for task in examples.keys() - {"categories"}:
        missed = max(learners[task].marked - examples[task].total(), 0)
        left_out.add(f"{task} that are not among the model's candidates", count=missed)
    if output is not None:
        with replacing_folder(Path(output)) as folder:
            nlp.to_disk(folder)
    return LearnResult(nlp, examples, left_out)
