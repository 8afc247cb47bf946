"""Annotate chunks on a Ray cluster, with Ray Data."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from spacy.language import Language
from spacy.util import minibatch

from ..errors import ZsboostError
from .chunks import Chunk, Done, annotate_chunk
from .processes import RETRIES, WORKER_DIED

# The corpus is on this machine only, and goes to the cluster this many chunks at a time.
CHUNKS_PER_DATASET = 2000


def on_ray(nlp: Language, chunks: Iterable[Chunk], address: str) -> Iterator[Done]:
    """It joins a cluster, and never starts one."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_DATA_USAGE_DISABLED", "1")
    try:
        import ray
        import ray.data
    except ImportError:
        raise ZsboostError(
            "Ray is missing. In the project's folder: pip install '.[ray]'"
        ) from None
    if not ray.is_initialized():
        if address == "local":
            raise ZsboostError("For one machine, use --processes.")
        try:
            ray.init(address=address, log_to_driver=False)
        except ConnectionError as error:
            raise ZsboostError(f"Cannot join the Ray cluster at {address}: {error}") from None
    pipeline = ray.put(nlp)
    for some in minibatch(chunks, CHUNKS_PER_DATASET):
        items = [{"chunk": ray.cloudpickle.dumps(chunk)} for chunk in some]
        dataset: Any = ray.data.from_items(items, override_num_blocks=len(items))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        # Tasks, not actors: a batch that kills an actor is retried for ever.
        results = dataset.map(_work, fn_args=[[pipeline]], num_cpus=1, max_retries=RETRIES)
        try:
            for row in results.iter_rows():
                yield ray.cloudpickle.loads(row["done"])
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(
                cause, ray.exceptions.WorkerCrashedError | ray.exceptions.OutOfMemoryError
            ):
                raise ZsboostError(WORKER_DIED) from None
            raise


@lru_cache(maxsize=1)
def _pipeline(reference: Any) -> Language:
    """A worker outlives its task, so it loads the models once."""
    import ray

    return ray.get(reference)


def _work(item: dict[str, Any], pipeline: list[Any]) -> dict[str, Any]:
    from ray import cloudpickle

    done = annotate_chunk(_pipeline(pipeline[0]), cloudpickle.loads(item["chunk"]))
    return {"done": cloudpickle.dumps(done)}
