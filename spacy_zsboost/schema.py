"""The labels file as typed objects."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from .errors import ZsboostError

FORMAT_VERSION = 1
MAX_LABELS = 2000  # in one section
SECTIONS = ("entities", "relations", "categories")

# The usual tags of NER corpora, which mean nothing to a language model.
_TAG_NAMES = {
    "fac": "facility",
    "gpe": "country or city or state",
    "loc": "location",
    "norp": "nationality or religious group or political group",
    "org": "organization",
    "per": "person",
}


def _listed(value: Any) -> Any:
    if isinstance(value, str) and "," in value:
        raise ValueError(f"this may be one item or several; write a list, as in [{value}]")
    return [] if value is None else [value] if isinstance(value, str) else value


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(_listed)]
OptionalText = Annotated[Text | None, BeforeValidator(lambda text: text or None)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        known = list(cls.model_fields)
        if isinstance(data, cls):
            return data
        if not isinstance(data, dict):
            raise ValueError(f"expected keys such as '{known[0]}:' here, not {data!r:.40}")
        for key in data:
            if key not in known:
                close = get_close_matches(str(key).lower(), known, n=1)
                cure = f"did you mean '{close[0]}'?" if close else f"use {', '.join(known)}"
                raise ValueError(f"unknown key '{key}'; {cure}")
        return data


class Generated(_Strict):
    keywords: Texts = []
    variants: Texts = []


class Label(_Strict):
    name: OptionalText = None
    description: OptionalText = None
    examples: Texts = []
    keywords: Texts = []
    variants: Texts = []
    generated: Annotated[Generated, BeforeValidator(lambda block: block or {})] = Generated()
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None

    def wording(self, key: str) -> str:
        """What the models are told that the label is called."""
        from_key = " ".join(re.split(r"[\s_\-/:.]+", key.casefold())).strip()
        return self.name or _TAG_NAMES.get(from_key, from_key)


class RelationLabel(Label):
    head: Texts = []
    child: Texts = []
    templates: list[Text] = []
    symmetric: bool = False

    @field_validator("templates")
    @classmethod
    def _check_slots(cls, templates: list[str]) -> list[str]:
        for template in templates:
            if "{head}" not in template or "{child}" not in template:
                raise ValueError(f"{template!r} needs both {{head}} and {{child}}")
        return templates

    def takes(self, head: str, child: str) -> bool:
        """Whether spans with these labels can be its arguments."""

        def fits(label: str, allowed: list[str]) -> bool:
            return not allowed or label.casefold() in map(str.casefold, allowed)

        orders = [(head, child), (child, head)] if self.symmetric else [(head, child)]
        return any(fits(one, self.head) and fits(other, self.child) for one, other in orders)


class LabelsFile(_Strict):
    entities: dict[Text, Label] = {}
    relations: dict[Text, RelationLabel] = {}
    categories: dict[Text, Label] = {}
    multi_label: bool = False
    version: Annotated[Literal[1], BeforeValidator(int)] = 1
    state: OptionalText = None

    @model_validator(mode="after")
    def _check_argument_labels(self) -> Self:
        """A misspelt argument label would match nothing. Others may come with the input."""
        known = {key.casefold(): key for key in self.entities}
        for key, relation in self.relations.items():
            for label in (*relation.head, *relation.child):
                close = get_close_matches(label.casefold(), known, n=1, cutoff=0.8)
                if close and close[0] != label.casefold():
                    raise ValueError(
                        f"the relation '{key}' takes '{label}', which is not among the entities; "
                        f"did you mean '{known[close[0]]}'? If not, add it to them"
                    )
        return self

    @field_validator("entities", "relations", "categories", mode="before")
    @classmethod
    def _expand_short_forms(cls, section: Any) -> Any:
        if isinstance(section, list | tuple):
            pairs = [pair for item in section for pair in _pairs(item)]
        elif isinstance(section, dict) or section is None:
            pairs = _pairs(section or {})
        else:
            raise ValueError("expected a list of names, or one 'LABEL: description' on each line")
        if len(pairs) > MAX_LABELS:
            raise ValueError(
                f"{len(pairs):,} labels is over the limit of {MAX_LABELS:,}; split them"
            )
        expanded = {}
        for key, value in pairs:
            if key in expanded:
                raise ValueError(f"'{key}' is there twice; remove one")
            if isinstance(value, list | tuple):
                raise ValueError(f"'{key}' has a bare list; put it under examples: or keywords:")
            expanded[key] = value if isinstance(value, dict | Label) else {"description": value}
        return expanded

    @field_validator("entities", "relations", "categories")
    @classmethod
    def _check_distinct(cls, labels: dict[str, Label]) -> dict[str, Label]:
        seen: dict[tuple[str, str], str] = {}
        for key, label in labels.items():
            if not label.wording(key):
                raise ValueError(f"'{key}' has no word in it; give it a name:")
            meaning = (label.wording(key).casefold(), label.model_dump_json(exclude={"name"}))
            if seen.setdefault(meaning, key) != key:
                raise ValueError(
                    f"'{seen[meaning]}' and '{key}' mean the same; remove one, or describe them"
                )
        return labels


def in_order(keys: Iterable[str]) -> list[str]:
    """Sorted, so that neither the order nor the case of the keys decides a tie."""
    return sorted(keys, key=lambda key: (key.casefold(), key))


def _pairs(item: Any) -> list[tuple[str, Any]]:
    if isinstance(item, dict):
        return [(str(key).strip(), value) for key, value in item.items()]
    if not isinstance(item, str | int):
        raise ValueError(f"expected the name of a label, not {item!r:.40}")
    return [(str(item).strip(), None)]


def parse_labels(data: Any, origin: str) -> LabelsFile:
    """Validate labels. A mistake becomes one line that names `origin`, the key and the cure."""
    try:
        return LabelsFile.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"])) or "top level"
        if key == "version":
            cure = f"this release reads version {FORMAT_VERSION}; for a later one, upgrade"
        elif problem["type"] == "value_error":
            cure = problem["msg"].removeprefix("Value error, ")
        else:
            cure = f"found {problem['input']!r:.40}. {problem['msg']}"
        raise ZsboostError(f"{origin}: {key}: {cure}") from None
