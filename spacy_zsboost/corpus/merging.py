"""Make one row of all the answers about one text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..schema import SECTIONS
from .left_out import LeftOut
from .reviews import SECTIONS_KEY, SOURCE_KEY, SPLIT_KEY, Review, plain_text, question
from .row import Json, Row

# Keys that belong to one answer, and would mislead in the merged row.
_OF_ONE_ANSWER = {
    *("spans", "relations", "cats", "rejected_spans", "tokens", "accept", "options", "config"),
    *("answer", "_view_id", "_task_hash", "_annotator_id", "_session_id", "_timestamp"),
    *("_question", "_skipped", "_one_pair", SECTIONS_KEY, SOURCE_KEY),
}


def merged(reviews: Iterable[Review], left_out: LeftOut) -> Iterator[Review]:
    by_text: dict[str, list[Review]] = defaultdict(list)
    held_out = set()
    for review in reviews:
        by_text[review.text].append(review)
        if review.held_out:
            held_out.add(plain_text(review.text))
    for text, own in by_text.items():
        for review in own:
            if review.dropped:
                left_out.add(review.dropped)
        people = [review for review in own if review.by_people and not review.dropped]
        machine = [review for review in own if not review.by_people and not review.dropped]
        is_test = plain_text(text) in held_out
        # The machine's labels do not stand where a person has looked, or on a test text.
        overruled = is_test or any(review.by_people for review in own)
        left_out.add(
            "machine rows that were repeated or overruled",
            count=len(machine) - (bool(machine) and not overruled),
        )
        if people:
            result = _vote(people, left_out)
        elif machine and not overruled:
            result = machine[-1]
            result.row = Row({**result.row.data, SOURCE_KEY: "machine"}, result.row.place)
        elif is_test:  # it stays, to keep its text out of training
            result = Review(Row({"text": text, SOURCE_KEY: "machine"}, own[0].row.place), False)
        else:
            continue
        if is_test:
            result.row.data[SPLIT_KEY] = "test"
        yield result


def only_labels(review: Review, labels: Mapping[str, Sequence[str]], left_out: LeftOut) -> Review:
    """Spell the labels as `labels` does, whatever their case, and count the others out. A
    section without labels is left as it is: its spans may be arguments."""
    for section in filter(labels.get, SECTIONS):
        keys = {key.casefold(): key for key in labels[section]}
        keys |= {key: key for key in labels[section]}
        kept = {}
        for item, holds in review.verdicts[section].items():
            label = item if isinstance(item, str) else item[-1]
            if key := keys.get(label) or keys.get(label.casefold()):
                kept[key if isinstance(item, str) else (*item[:-1], key)] = holds
            elif holds:
                left_out.add(f"{section} with the unknown label {label}")
        review.verdicts[section] = kept
    return review


def _vote(answers: list[Review], left_out: LeftOut) -> Review:
    result = Review(answers[0].row, True)
    for section in SECTIONS:
        own = [a for a in answers if section in a.complete or a.verdicts[section]]
        own = _latest(own, section, left_out)
        if any(section in answer.complete for answer in own):
            result.complete.add(section)
        for item in dict.fromkeys(item for answer in own for item in answer.verdicts[section]):
            votes = [
                answer.verdicts[section].get(item, False)
                for answer in own
                if item in answer.verdicts[section] or section in answer.complete
            ]
            yes, no = votes.count(True), votes.count(False)
            if yes == no:
                note = f"{answers[0].row.place}: the answers are split on {item}"
                left_out.add(f"{section} on which the answers are split", note)
                result.complete.discard(section)
            else:
                left_out.add(f"outvoted answers on {section}", count=min(yes, no))
                result.verdicts[section][item] = yes > no
    keys: Json = {}
    for answer in answers:
        own_keys = _OF_ONE_ANSWER | ({"label"} if question(answer.row) == "categories" else set())
        keys |= {key: value for key, value in answer.row.data.items() if key not in own_keys}
    result.row = Row(keys | _annotations(result, answers), answers[0].row.place)
    return result


def _latest(answers: list[Review], section: str, left_out: LeftOut) -> list[Review]:
    """A person's later answer to the same question replaces their earlier one."""
    latest: dict[Any, Review] = {}
    for number, answer in enumerate(
        sorted(answers, key=lambda a: a.row.data.get("_timestamp") or 0)
    ):
        person = answer.row.data.get("_annotator_id") or answer.row.data.get("_session_id")
        asked = section in answer.complete or frozenset(answer.verdicts[section])
        latest[(person, asked) if person else number] = answer
    left_out.add(
        f"answers on {section} that a later one replaced", count=len(answers) - len(latest)
    )
    return list(latest.values())


def _annotations(review: Review, answers: list[Review]) -> Json:
    labels = {span[:2]: span[2] for a in (*answers, review) for span in a.holding("entities")}

    def place(start: int, end: int, label: str | None = None) -> Json:
        return {"start": start, "end": end, "label": label or labels.get((start, end))}

    spans, relations, cats = (review.verdicts[section] for section in SECTIONS)
    data: Json = {}
    if spans or "entities" in review.complete:
        data["spans"] = [place(*span) for span in sorted(review.holding("entities"))]
    if "entities" not in review.complete and not all(spans.values()):
        data["rejected_spans"] = [place(*span) for span in sorted(spans) if not spans[span]]
    if relations or "relations" in review.complete:
        data["relations"] = [
            {"head_span": place(*head), "child_span": place(*child), "label": label}
            for head, child, label in sorted(review.holding("relations"))
        ]
    if cats or "categories" in review.complete:
        data["cats"] = {label: float(holds) for label, holds in cats.items()}
    sections = [section for section in SECTIONS if section in review.complete]
    return data | {"answer": "accept", SOURCE_KEY: "people", SECTIONS_KEY: sections}
