"""The training sets hardly mark amounts, so made-up ones replace some of their numbers."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

Row = dict[str, Any]
MOST_CHARACTERS = 150

# Model-written. Each key is a class in class_words.yml.
FORMS = {
    "money": "${}|${}|${} million|${} billion|€{}|£{}|"
    "{} dollars|{} euros|USD {}|{} million yen|${}k",
    "percentage": "{}%|{}%|{} %|{} percent|{} per cent",
    "dose": "{} mg|{}mg|{} ml|{} mcg|{} mg/kg|{} IU|{} tablets",
    "weight": "{} kg|{} g|{} pounds|{} tons|{} lbs|{} grams|{} ounces",
    "length": "{} km|{} miles|{} cm|{} metres|{} feet|{} inches|{} mm",
    "duration": "{} days|{} weeks|{} minutes|{} years|{} months|{} seconds",
    "measure": "{} GB|{} litres|{} mph|{} volts|{} kW|{} acres|{} GHz|{} cups",
    "temperature": "{} °C|{}°F|{} degrees",
}
_WORDS = ("two", "three", "five", "ten", "twenty", "fifty")


def with_amounts(rows: Sequence[Row], count: int, rng: random.Random) -> Iterator[Row]:
    kinds = cycle([*FORMS, "money", "money"])
    usable = [row for row in rows if len(row["text"]) <= MOST_CHARACTERS and _numbers(row)]
    for row in rng.choices(usable, k=count):
        old, kind = rng.choice(_numbers(row)), next(kinds)
        form = rng.choice(FORMS[kind].split("|"))
        amount = form.format(_number(rng, in_words=form.startswith("{} ") and form[3:].isalpha()))
        start, end = old["start"], old["end"]
        shift = len(amount) - (end - start)
        spans = [span for span in row["spans"] if span["end"] <= start]
        spans.append({"start": start, "end": end + shift, "label": kind})
        spans += [
            span | {"start": span["start"] + shift, "end": span["end"] + shift}
            for span in row["spans"]
            if span["start"] >= end
        ]
        yield {"text": row["text"][:start] + amount + row["text"][end:], "spans": spans}


def _numbers(row: Row) -> list[Row]:
    def is_amount(span: Row) -> bool:
        text = row["text"][span["start"] : span["end"]]
        starts_with_number = text.lstrip("$ ")[:1].isdigit() and (" " in text or text[0] == "$")
        return span["label"] == "NUM" or (span["label"] == "NP" and starts_with_number)

    return list(filter(is_amount, row["spans"]))


def _number(rng: random.Random, in_words: bool) -> str:
    small, large = rng.randint(2, 99), 50 * rng.randint(2, 900)
    forms = [f"{small}", f"{small}", f"{small / 10}", f"{small}.99", f"{large:,}", f"{small * 10}"]
    return rng.choice(forms + [rng.choice(_WORDS)] * in_words)
