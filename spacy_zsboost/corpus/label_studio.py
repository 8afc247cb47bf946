"""Label Studio's JSON tasks and labelling config, both ways."""

import re
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..errors import ZsboostError
from .left_out import LeftOut
from .reviews import SECTIONS_KEY, SKIPPED_KEY, Review
from .row import Json, Row
from .rows import char_relations, char_spans

# One name for every batch: a project shows only the predictions of its current version.
MODEL_VERSION = "zsboost"
# In a result, and in a task's data: what Label Studio has no place for.
EXTRA = "_zsboost"
_PLACE_KEYS = ("start", "end", "label")
# The labels of regions that are only the ends of a relation.
ARGUMENT = "(argument)"


def labelling_config(labels: Mapping[str, Collection[str]], multi_label: bool) -> str:
    """`labels` has the names in each section."""
    for label in (label for names in labels.values() for label in names):
        if re.search(r"\$[\w\[{]|[\x00-\x1f\ud800-\udfff\ufffe\uffff]", label):
            raise ZsboostError(
                f"Label Studio cannot show the label {label!r}: it reads $ as a variable, and XML "
                "has no control characters. Rename the label."
            )
    view = Element("View")

    def add(section: str, tag: str, child: str, **attributes: str) -> None:
        if labels.get(section):
            parent = SubElement(view, tag, attributes)
            for label in labels[section]:
                SubElement(parent, child, value=label)

    add("relations", "Relations", "Relation")
    add("entities", "Labels", "Label", name="label", toName="text")
    SubElement(view, "Text", name="text", value="$text")
    choice = "multiple" if multi_label else "single"
    add("categories", "Choices", "Choice", name="cats", toName="text", choice=choice)
    indent(view)
    return tostring(view, encoding="unicode") + "\n"


def to_task(row: Row, review: Review, sections: Collection[str]) -> Json:
    """A person's whole answer becomes an annotation, and anything else a prediction."""
    text = row.data["text"]
    result: list[Json] = []
    ids: dict[tuple[int, int], str] = {}

    def region(start: int, end: int, label: str, extra: Json) -> None:
        value = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
        ids.setdefault((start, end), own := f"s{len(result)}")
        score = {"score": extra["score"]} if isinstance(extra.get("score"), float) else {}
        names = {"from_name": "label", "to_name": "text", "type": "labels"}
        result.append({"id": own, **names, "value": value, **score, EXTRA: extra})

    for marked, span in zip(char_spans(row), row.data.get("spans") or [], strict=True):
        region(*marked, {key: value for key, value in span.items() if key not in _PLACE_KEYS})
    links = zip(char_relations(row), row.data.get("relations") or [], strict=True)
    for (head, child, label), link in links:
        for offsets in (head, child):
            if offsets not in ids:
                region(*offsets, ARGUMENT, {})
        ends = {"from_id": ids[head], "to_id": ids[child], "direction": "right"}
        result.append({"type": "relation", **ends, "labels": [label], EXTRA: link})
    if chosen := [label for label, holds in review.verdicts["categories"].items() if holds]:
        names = {"from_name": "cats", "to_name": "text", "type": "choices"}
        result.append({**names, "value": {"choices": chosen}})
    data = {key: value for key, value in row.data.items() if key not in ("spans", "relations")}
    had = [key for key in ("spans", "relations") if key in row.data]
    data[EXTRA] = {"sections": list(sections), "keys": had}
    if review.by_people and review.complete and not review.dropped:
        return {"data": data, "annotations": [{"result": result, EXTRA: True}]}
    predictions = [{"model_version": MODEL_VERSION, "result": result}] if result else []
    return {"data": data, "predictions": predictions}


def is_task(item: Any) -> bool:
    return isinstance(item, dict) and isinstance(item.get("data"), dict) and "text" not in item


def task_rows(task: Json, place: str, left_out: LeftOut) -> Iterator[Row]:
    """A row for each annotation or, with none, one for the task as it was imported."""
    data = dict(task["data"])
    extra = data.pop(EXTRA, {})
    if not isinstance(data.get("text"), str):
        raise ZsboostError(f"{place}: the task needs its document under data.text: {list(data)}")
    if not (annotations := task.get("annotations")):
        # An export has only the ids of its predictions.
        predictions = [p for p in task.get("predictions") or () if isinstance(p, dict)]
        result = predictions[-1].get("result", []) if predictions else []
        marks = _marks(result, data["text"], extra, place, left_out, as_imported=True)
        yield Row({**marks, **data} | {k: v for k, v in marks.items() if k != "cats"}, place)
    for annotation in annotations or ():
        ours = EXTRA in annotation
        marks = _marks(annotation.get("result") or [], data["text"], extra, place, left_out, ours)
        if ours:  # written by `to_task`, and not seen by Label Studio since
            yield Row(data | {k: v for k, v in marks.items() if k != "cats"}, place)
            continue
        stale = ("cats", "accept", "rejected_spans", "_source", "_view_id", SECTIONS_KEY)
        answer = {key: value for key, value in data.items() if key not in stale} | marks
        answer |= {"answer": "accept", SKIPPED_KEY: bool(annotation.get("was_cancelled"))}
        if answer[SKIPPED_KEY]:
            answer["answer"] = "ignore"
        else:
            del answer[SKIPPED_KEY]
        if "sections" in extra:
            answer[SECTIONS_KEY] = extra["sections"]
        if (person := annotation.get("completed_by")) is not None:
            answer["_annotator_id"] = str(person["id"] if isinstance(person, dict) else person)
        if time := annotation.get("updated_at"):
            answer["_timestamp"] = int(datetime.fromisoformat(time).timestamp())
        yield Row(answer, place)


def _marks(
    result: list[Json], text: str, extra: Json, place: str, left_out: LeftOut, as_imported: bool
) -> Json:
    """Label Studio checks nothing on import, so each faulty item is reported here."""
    marks: Json = {key: [] for key in extra.get("keys", ())}
    regions = {}
    for item in result:
        value = item.get("value") or {}
        if item.get("type") == "choices":
            marks.setdefault("cats", {}).update(dict.fromkeys(value.get("choices", ()), 1.0))
        elif item.get("type") == "labels":
            spans = [{**value, "label": label} for label in value.get("labels") or [None]]
            try:
                checked = char_spans(Row({"text": text, "spans": spans}, place))
            except ZsboostError as error:
                left_out.add("invalid spans", str(error))
                continue
            for start, end, label in checked:
                regions[item.get("id")] = span = {"start": start, "end": end, "label": label}
                score = {"score": item["score"]} if "score" in item and as_imported else {}
                if label != ARGUMENT:
                    own = item.get(EXTRA, score) if as_imported else {}
                    marks.setdefault("spans", []).append({**own, **span})
        elif item.get("type") != "relation":
            left_out.add("results of other types", f"{place}: a result of type {item.get('type')}")
    for item in (item for item in result if item.get("type") == "relation"):
        ends = [regions.get(item.get("from_id")), regions.get(item.get("to_id"))]
        if None in ends or not item.get("labels"):
            left_out.add("invalid relations", f"{place}: a relation lacks an end or a label")
            continue
        direction = str(item.get("direction", "right"))
        orders = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(direction, [ends])
        links = [
            {"head_span": head, "child_span": child, "label": label}
            for head, child in orders
            for label in item["labels"]
        ]
        kept = as_imported and EXTRA in item
        marks.setdefault("relations", []).extend([item[EXTRA]] if kept else links)
    return marks
