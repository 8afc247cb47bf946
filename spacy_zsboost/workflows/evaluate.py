"""Measure labels against gold entities."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.scorer import PRFScore

from ..corpus.gold import is_partial, read_gold
from ..corpus.rows import char_spans, plain_doc
from ..errors import ZsboostError
from ..labels_file import LabelsSource
from .load import load_pipeline
from .progress import Progress, with_progress


@dataclass(frozen=True)
class Evaluation:
    per_label: dict[str, PRFScore]
    unasked: Counter[str]  # gold spans left out, by label, because the pipeline lacks that label
    unaccepted: int  # rows left out because the reviewer rejected or ignored them

    @property
    def micro(self) -> PRFScore:
        return sum(self.per_label.values(), PRFScore())


def evaluate(
    labels: LabelsSource | Language, gold: str | Path, *, progress: Progress | None = None
) -> Evaluation:
    """Precision, recall and F1 on exact offsets and label. Labels match whatever their case."""
    all_rows = list(read_gold(Path(gold)))
    rows = [row for row in all_rows if row.data.get("answer", "accept") == "accept"]
    gold_spans = [char_spans(row) for row in rows]
    if any(map(is_partial, rows)):
        raise ZsboostError(
            f"{gold}: yes/no answers mark only one span of each text; give fully annotated rows"
        )
    nlp = load_pipeline(labels)
    finders = [name for name in nlp.pipe_names if "doc.ents" in nlp.get_pipe_meta(name).assigns]
    per_label = {key: PRFScore() for name in finders for key in nlp.pipe_labels.get(name, [])}
    keys = {key.casefold(): key for key in per_label}
    gold_counts = Counter(label for spans in gold_spans for *_, label in spans)
    key_of = {
        label: label if label in per_label else keys.get(label.casefold()) for label in gold_counts
    }
    if not any(key_of.values()):
        raise ZsboostError(
            f"{gold}: no span has one of the labels {list(per_label)}; "
            f"its labels are {sorted(gold_counts)}"
        )

    docs = with_progress(nlp.pipe(plain_doc(nlp, row) for row in rows), len(rows), progress)
    for doc, spans in zip(docs, gold_spans, strict=True):
        for key, score in per_label.items():
            score.score_set(
                {(ent.start_char, ent.end_char) for ent in doc.ents if ent.label_ == key},
                {(start, end) for start, end, label in spans if key_of[label] == key},
            )
    unasked = Counter({label: n for label, n in gold_counts.items() if key_of[label] is None})
    return Evaluation(per_label, unasked, len(all_rows) - len(rows))
