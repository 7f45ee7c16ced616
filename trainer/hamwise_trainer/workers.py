"""Spreads batches of work over the processor's cores, in order and in bounded memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from hamwise_trainer.errors import HamwiseError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_AHEAD = 12  # batches in hand for each worker
# Forking takes a few milliseconds and spawning a few hundred, but only on Linux is it safe to fork.
_METHOD, _WORTH_IT = ("fork", 3) if sys.platform == "linux" else ("spawn", 24)

_work: Callable[[Any], Any]


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def in_parallel(work: Callable[[Item], Result], tasks: Iterator[Item]) -> Iterator[tuple[Item, Result]]:
    """Each task with its result. `work` is handed to each worker once, however much data it carries."""
    first = list(islice(tasks, _WORTH_IT))
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if len(first) < _WORTH_IT or cores == 1:
        return ((task, work(task)) for task in chain(first, tasks))
    return _in_pool(work, chain(first, tasks), min(cores, _MOST_WORKERS))


def _in_pool(
    work: Callable[[Item], Result], tasks: Iterator[Item], workers: int
) -> Iterator[tuple[Item, Result]]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context(_METHOD), _start, (work,))
    try:
        pending = deque((task, pool.submit(_run, task)) for task in islice(tasks, workers * _AHEAD))
        while pending:
            task, result = pending.popleft()
            pending.extend((later, pool.submit(_run, later)) for later in islice(tasks, 1))
            yield task, result.result()
    except BrokenExecutor as error:
        raise HamwiseError("A worker process was stopped, perhaps for lack of memory. Try again.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.freeze()
    gc.set_threshold(50_000)  # reading mail makes many objects and next to no cycles
    bytes(30 << 20)  # once it has freed a block this large, glibc reuses memory that it would have unmapped
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, once
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
    os._exit(1)


def _run(task: Any) -> Any:
    return _work(task)
