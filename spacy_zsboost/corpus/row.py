from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Row:
    data: Json
    place: str  # file and line, for messages

    def with_text_from(self, column: str) -> "Row":
        """A `text` that is not the document moves to `_text`."""
        if column == "text":
            return self
        displaced = {"_text": self.data["text"]} if "text" in self.data else {}
        return Row({**self.data, **displaced, "text": self.data.get(column)}, self.place)


@dataclass(frozen=True)
class BadRow:
    problem: str  # it begins with the place
    content: Any
