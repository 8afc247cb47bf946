import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from zipfile import ZipFile

import srsly
import typer

from . import relations, tagged, treebanks
from .tagged import Row

# Folder -> the asset, the files in it, and their reader.
SETS: dict[str, tuple[str, str, Callable[[str], Iterable[Row]]]] = {
    "fewnerd": ("fewnerd", r"data/fewnerd/(dev|test|big_test)\.txt", tagged.columns),
    "multiconer2": ("multiconer2", r".*/en-(train90|train10|dev)\.conll", tagged.columns),
    "wikigold": ("wikigold", r".*/wikigold\.conll\.txt", tagged.columns),
    "bionlp13cg": ("biology", r"data/BioNLP13CG-IOB/\w+\.tsv", tagged.columns),
    "bionlp13pc": ("biology", r"data/BioNLP13PC-IOB/\w+\.tsv", tagged.columns),
    "craft": ("biology", r"data/CRAFT-IOB/\w+\.tsv", tagged.columns),
    "jnlpba": ("biology", r"data/JNLPBA/(devel|test)\.tsv", tagged.columns),
    "uner_ewt": ("uner", r"en_ewt-ud-(dev|test)\.iob2", tagged.uner),
    "snips_slots": (
        "snips",
        r"2017-06-custom-intent-engines/.*/train_\w+_full\.json",
        tagged.snips,
    ),
    "slurp_slots": ("slurp", r"dataset/slurp/(devel|test)\.jsonl", tagged.slurp),
    "gum": ("gum", r"dep/GUM_\w+\.conllu", treebanks.gum),
    "ewt_noun_phrases": ("ewt", r"not-to-release/sources/(?!weblog).*\.conllu", treebanks.phrases),
}


def main(assets: Path, data: Path) -> None:
    """Write DATA/train. A text that a dev or test split in DATA/eval also has is left out."""
    if (data / "train").exists():
        raise typer.BadParameter(f"{data / 'train'} exists; remove it, or choose another folder")
    splits = (path for path in data.glob("eval/*/*/*.jsonl") if path.stem != "train")
    reserved = {row["text"] for path in splits for row in srsly.read_jsonl(path)}

    def write(folder: str, rows: Iterable[Row], labels: Row | None = None) -> None:
        (path := data / "train" / folder).mkdir(parents=True)
        srsly.write_jsonl(path / "train.jsonl", (r for r in rows if r["text"] not in reserved))
        if labels:
            srsly.write_json(path / "labels.json", labels)

    for name, (asset, pattern, read) in SETS.items():
        write(
            f"entities/{name}", (r for text in _texts(assets, asset, pattern) for r in read(text))
        )
    known, seen, unseen = (
        json.loads(next(_texts(assets, "fewrel", rf"data/{name}\.json")))
        for name in ("pid2name", "train_wiki", "val_wiki")
    )
    labels = {key: {"name": name, "description": said} for key, (name, said) in known.items()}
    write("relations/fewrel_train", relations.fewrel(seen), {key: labels[key] for key in seen})
    texts = _texts(assets, "redocred", r"data/(dev|test)_revised\.json")
    rows = [row for text in texts for row in relations.docred(text, set(unseen), set(labels))]
    used = {link["label"] for row in rows for link in row["relations"]}
    write("joint/redocred", rows, {key: labels[key] for key in sorted(used)})


def _texts(assets: Path, asset: str, pattern: str) -> Iterator[str]:
    """The files of an archive whose paths match, below its top folder."""
    with ZipFile(assets / f"{asset}.zip") as archive:
        names = [n for n in sorted(archive.namelist()) if re.fullmatch(f"[^/]+/{pattern}", n)]
        if not names:
            raise typer.BadParameter(f"{archive.filename} has no file like {pattern}")
        # One of Snips's files has bytes that are no UTF-8.
        yield from (archive.read(name).decode(errors="ignore") for name in names)


if __name__ == "__main__":
    typer.run(main)
