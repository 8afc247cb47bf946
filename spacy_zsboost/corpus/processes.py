"""Annotate chunks in several processes of one machine."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from threading import Thread

from spacy.language import Language

from ..errors import ZsboostError
from .chunks import Chunk, Done, annotate_chunk

RETRIES = 2
WORKER_DIED = (
    f"A worker died {RETRIES + 1} times on the same rows, perhaps for lack of memory. The finished "
    "rows are kept: run the command again, with fewer workers."
)

_nlp: Language


def in_processes(nlp: Language, chunks: Iterable[Chunk], processes: int) -> Iterator[Done]:
    """In order, with a few chunks under way at a time."""
    chunks = iter(chunks)
    waiting: deque[Chunk] = deque()
    deaths = 0
    while deaths <= RETRIES:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(processes, context, _start, (nlp,))
        futures: deque[Future[Done]] = deque()
        try:
            while True:
                waiting.extend(islice(chunks, 2 * processes - len(waiting)))
                futures.extend([pool.submit(_work, c) for c in islice(waiting, len(futures), None)])
                if not futures:
                    return
                yield futures.popleft().result()
                waiting.popleft()
                deaths = 0
        except BrokenProcessPool:
            deaths += 1
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    raise ZsboostError(WORKER_DIED)


def _start(nlp: Language) -> None:
    global _nlp
    _nlp = nlp
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """After `kill -9`, a worker would wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: Chunk) -> Done:
    return annotate_chunk(_nlp, chunk)
