"""Choose the texts that the teacher is asked about as a whole, for the document head."""

import random
import re
from pathlib import Path

import srsly
import typer

from .sample import read_source

# Encyclopaedias hold few opinions, so some web sentences are chosen for having one.
_OPINION = re.compile(
    r"\b(great|good|best|love[ds]?|amazing|excellent|fun|nice|beautiful|recommend|enjoy\w*|bad|"
    r"worst|worse|terrible|horrible|awful|rude|poor|never|waste|disappoint\w*|hate|boring)\b|n't",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"^.{3,90} (is|was) an? ")
SOURCES = (
    ("entities/ewt_noun_phrases", 1300, _OPINION),
    ("entities/ewt_noun_phrases", 300, None),
    ("joint/redocred", 300, _DEFINITION),
    ("entities/fewnerd", 300, _DEFINITION),
    ("entities/fewnerd", 400, None),
    ("entities/gum", 300, None),
    ("entities/slurp_slots", 150, None),
    ("entities/craft", 50, None),
)


def main(data: Path, output: Path) -> None:
    rng = random.Random(0)
    texts = []
    for folder, count, pattern in SOURCES:
        pool = [row["text"] for row in read_source(data / folder) if 30 < len(row["text"]) < 200]
        texts += rng.sample([text for text in pool if not pattern or pattern.search(text)], count)
    rows = [
        {"source": "", "text": " ".join(text.split()), "spans": [], "asked": [(0, 0)]}
        for text in rng.sample(texts, len(texts))
    ]
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, rows)


if __name__ == "__main__":
    typer.run(main)
