import pytest
from conftest import read_rows, write_rows

from spacy_zsboost.errors import ZsboostError
from spacy_zsboost.workflows import merge, select

ANN, BO = {"start": 0, "end": 3, "label": "P"}, {"start": 8, "end": 10, "label": "P"}
GUESS = {**ANN, "score": 0.9, "votes": {"P": 12}}


def answer(*spans, answer="accept", text="Ann and Bo", **keys):
    return {"text": text, "spans": list(spans), "answer": answer, "_view_id": "ner_manual", **keys}


@pytest.fixture
def merged(tmp_path):
    def call(*files):
        paths = [tmp_path / f"{number}.jsonl" for number in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            write_rows(path, *rows)
        counts = merge(paths, tmp_path / "out.jsonl", overwrite=True).left_out.counts
        return read_rows(tmp_path / "out.jsonl"), counts

    return call


def test_the_majority_wins_and_a_tie_leaves_the_item_unknown(merged):
    (row,), counts = merged([answer(ANN, BO), answer(ANN), answer(ANN)])
    assert (row["spans"], row["_sections"]) == ([ANN], ["entities"])
    assert counts == {"outvoted answers on entities": 1}
    (row,), counts = merged([answer(ANN, BO), answer(ANN)])
    assert (row["spans"], row["_sections"]) == ([ANN], []) and "rejected_spans" not in row
    assert counts == {"entities on which the answers are split": 1}


def test_a_later_answer_replaces_the_same_persons_earlier_one(merged):
    (row,), counts = merged(
        [answer(BO, _annotator_id="a", _timestamp=2), answer(ANN, _annotator_id="a", _timestamp=1)]
    )
    assert row["spans"] == [BO] and counts.total() == 1


def test_rejected_and_ignored_rows_are_counted_and_overrule_the_machine(merged):
    people = [answer(ANN, answer="reject"), answer(answer="ignore", text="Ann?")]
    rows, counts = merged(
        people, [{"text": text, "spans": [GUESS]} for text in ("Ann and Bo", "Ann!")]
    )
    assert [(row["text"], row["_source"]) for row in rows] == [("Ann!", "machine")]
    assert (counts["rejected rows"], counts["ignored rows"], counts.total()) == (1, 1, 3)


def test_the_machines_annotations_do_not_ride_along_as_peoples(merged):
    link = {"head_span": ANN, "child_span": BO, "label": "R", "score": 0.7}
    (row,), _ = merged([answer(GUESS, BO, relations=[link], cats={"A": 0.6, "B": 0.4}, id=5)])
    assert row == {
        "text": "Ann and Bo",
        "id": 5,
        "spans": [ANN, BO],
        "answer": "accept",
        "_source": "people",
        "_sections": ["entities"],
    }


def test_answers_from_several_recipes_join(merged):
    choice = {
        "text": "Ann and Bo",
        "answer": "accept",
        "accept": ["A"],
        "options": [{"id": "A"}, {"id": "B"}],
    }
    (row,), _ = merged([answer(ANN)], [choice])
    assert (row["spans"], row["cats"]) == ([ANN], {"A": 1, "B": 0})


@pytest.fixture
def annotated(tmp_path):
    rows = [{"text": f"Ann says {n}", "spans": [GUESS], "id": n} for n in range(30)]
    rows[7]["spans"] = [{**ANN, "score": 0.3, "votes": {"P": 5, "Q": 4}}]
    rows[9]["spans"] = [{**GUESS, "label": "RARE", "votes": {"RARE": 12}}]
    write_rows(tmp_path / "annotated.jsonl", *rows, {**rows[7], "text": "ann  SAYS 7"})
    return tmp_path / "annotated.jsonl"


def test_the_queue_has_the_disputed_and_the_rare_and_nothing_twice(annotated, tmp_path):
    assert select(annotated, tmp_path / "a", size=2, test_size=0).left_out.counts == {
        "duplicates": 1
    }
    assert [row["id"] for row in read_rows(tmp_path / "a" / "queue.jsonl")] == [7, 9]
    write_rows(tmp_path / "done.jsonl", answer(text="Ann says 7"))
    select(annotated, tmp_path / "b", size=30, test_size=0, answered=[tmp_path / "done.jsonl"])
    assert sorted(row["id"] for row in read_rows(tmp_path / "b" / "queue.jsonl")) == [
        n for n in range(30) if n != 7
    ]


def test_the_test_set_is_blank_apart_and_the_same_next_round(annotated, tmp_path):
    select(annotated, tmp_path / "a", size=5, test_size=10)
    queue, test, pool = (
        read_rows(tmp_path / "a" / f"{name}.jsonl") for name in ("queue", "test", "pool")
    )
    assert len(test) == 10 and not any("spans" in row for row in test)
    assert sorted(row["id"] for row in queue + pool) == list(range(30))
    assert [row["id"] for row in pool if "spans" not in row] == [row["id"] for row in test]
    write_rows(tmp_path / "done.jsonl", *({**row, "answer": "accept"} for row in queue))
    select(annotated, tmp_path / "b", size=5, test_size=10, answered=tmp_path / "done.jsonl")
    assert read_rows(tmp_path / "b" / "test.jsonl") == test
    with pytest.raises(ZsboostError, match="smaller --test-size"):
        select(annotated, tmp_path / "c")
