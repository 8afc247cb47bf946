"""Category accuracy in fast mode, from names alone."""

from pathlib import Path

import typer

from .data import label_names, read_split
from .memo import remember
from .scoring import pipeline, score

SETS = ("ag_news", "dbpedia", "sst2", "banking77")


def main(data: Path, split: str = "test", rows: int = 1600, only: str = "") -> None:
    for name in only.split(",") if only else SETS:
        sample = read_split(data, name, split, rows)
        scores = score(pipeline({"categories": label_names(data, name)}), sample).sections[
            "categories"
        ]
        print(f"{name}, {len(sample)} rows: accuracy {100 * scores.micro.recall:.1f}", flush=True)


if __name__ == "__main__":
    remember()
    typer.run(main)
