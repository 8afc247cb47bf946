"""Lay out one document for the template. Nothing here is HTML: the template escapes it all."""

from typing import Any, NamedTuple

from ..corpus.row import Row
from ..corpus.rows import CharRelation, char_relations, char_spans

CHARACTER_WIDTH, LEVEL_HEIGHT, CONTEXT = 7.8, 22, 24
LONGEST_GAP = 40


class Run(NamedTuple):
    text: str
    label: str | None = None


def runs(row: Row) -> list[Run]:
    """The text, cut at its spans. One that overlaps an earlier span is only in the table."""
    text, position, result = row.data["text"], 0, []
    for start, end, label in sorted(char_spans(row), key=lambda span: (span[0], -span[1])):
        if start >= position:
            result += [Run(text[position:start]), Run(text[start:end], label)]
            position = end
    return [*result, Run(text[position:])]


def arc_diagrams(row: Row) -> list[dict[str, Any]]:
    """A line of text with arcs over it, for each group of relations that share words."""
    groups: list[list[CharRelation]] = []
    reach = -1
    for link in sorted(char_relations(row), key=lambda link: min(link[:2])):
        if min(link[:2])[0] >= reach:
            groups.append([])
        groups[-1].append(link)
        reach = max(reach, link[0][1], link[1][1])
    return [_diagram(row.data["text"], group) for group in groups]


def _diagram(text: str, links: list[CharRelation]) -> dict[str, Any]:
    arguments = sorted({end for link in links for end in link[:2]})
    words: list[dict[str, Any]] = []
    centres, x = {}, 4.0

    def add(shown: str, is_argument: bool) -> float:
        nonlocal x
        shown = " ".join(shown.split())
        if len(shown) > LONGEST_GAP and not is_argument:
            shown = f"{shown[: LONGEST_GAP // 2]} … {shown[-LONGEST_GAP // 2 :]}"
        width = CHARACTER_WIDTH * len(shown)
        words.append({"text": shown, "x": x, "width": width, "is_argument": is_argument})
        x += width + CHARACTER_WIDTH * bool(shown)
        return words[-1]["x"] + width / 2

    position = arguments[0][0]
    for start, end in arguments:
        add(text[position:start], False)
        centres[start, end] = add(text[start:end], True)
        position = max(position, end)
    arcs: list[dict[str, Any]] = []
    for head, child, label in sorted(
        links, key=lambda link: abs(centres[link[0]] - centres[link[1]])
    ):
        left, right = sorted((centres[head], centres[child]))
        below = [arc["level"] for arc in arcs if arc["left"] < right and left < arc["right"]]
        inwards = 6 if centres[head] < centres[child] else -6
        ends = {
            "from": centres[head] + inwards,
            "to": centres[child] - inwards,
            "left": left,
            "right": right,
        }
        arcs.append({**ends, "label": label, "level": max(below, default=0) + 1})
    base = LEVEL_HEIGHT * max(arc["level"] for arc in arcs) + 14
    for arc in arcs:
        arc["top"] = base - LEVEL_HEIGHT * arc["level"]
    return {"words": words, "arcs": arcs, "base": base, "width": x + CONTEXT}
