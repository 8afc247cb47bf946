from collections import Counter
from dataclasses import dataclass, field

KEPT_NOTES = 20


@dataclass
class LeftOut:
    """What was not used, counted by reason, with the places of the first faults."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def add(self, reason: str, note: str | None = None, count: int = 1) -> None:
        self.counts += Counter({reason: count})
        if note and len(self.notes) < KEPT_NOTES:
            self.notes.append(note)
