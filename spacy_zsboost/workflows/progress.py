from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[int, int], None]  # rows done, rows in all


def with_progress(items: Iterable[Item], total: int, progress: Progress | None) -> Iterator[Item]:
    report = progress or (lambda done, total: None)
    report(0, total)
    for done, item in enumerate(items, start=1):
        yield item
        report(done, total)
