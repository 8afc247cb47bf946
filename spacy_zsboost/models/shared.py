"""One copy of each model in a process, however many components and label sets use it."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import torch

from .runtime import current_device, limit_threads_in_workers

Model = TypeVar("Model")


def shared(build: Callable[..., Model], name: str, *settings: str) -> Model:
    limit_threads_in_workers()
    return _build(build, name, current_device(), *settings)


@cache
def _build(build: Callable[..., Any], name: str, device: torch.device, *settings: str) -> Any:
    return build(name, device, *settings)
