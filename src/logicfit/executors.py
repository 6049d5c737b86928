"""Where independent tasks run: in this process, in local processes, or on a Dask cluster."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from queue import SimpleQueue
from typing import Any, TypeVar

from logicfit.arguments import whole_number
from logicfit.errors import InputError, LogicfitError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_IN_FLIGHT = 1024
_CONNECT_SECONDS = 10


def executor(
    jobs: int | None = None, scheduler: str | None = None, *, tasks: int | None = None
) -> AbstractContextManager[Executor]:
    """An executor to use in a `with` block. Leaving the block abandons its unfinished tasks.

    Args:
        jobs: The number of local processes, by default one for each core. With 1, each task runs
            in this process as it is submitted.
        scheduler: The address of a Dask scheduler, such as `tcp://head:8786`, to use instead.
        tasks: How many tasks there will be, if known, so that no process starts for nothing.
    """
    if scheduler is not None:
        if jobs is not None:
            raise InputError("jobs counts local processes, so give it or a scheduler")
        return _cluster(scheduler)
    if jobs is None:
        from loky import cpu_count

        jobs = cpu_count()
    workers = min(whole_number("jobs", jobs, 1), jobs if tasks is None else tasks)
    return _processes(workers) if workers > 1 else nullcontext(_Inline())


def completed(
    pool: Executor, function: Callable[[Item], Answer], items: Iterable[Item]
) -> Iterator[tuple[Item, Answer]]:
    """Each item with its answer, as soon as that is known. Items are drawn only as needed."""
    pending: dict[Future[Answer], Item] = {}
    done: SimpleQueue[Future[Answer]] = SimpleQueue()

    def take() -> tuple[Item, Answer]:
        future = done.get()
        return pending.pop(future), future.result()

    for item in items:
        future = pool.submit(function, item)
        pending[future] = item
        future.add_done_callback(done.put)
        while not done.empty() or len(pending) >= _IN_FLIGHT:
            yield take()
    while pending:
        yield take()


class _Inline(Executor):
    def submit(self, fn: Callable[..., Answer], /, *args: Any, **kwargs: Any) -> Future[Answer]:
        future: Future[Answer] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    # The standard pool either forks, which the solvers' threads make unsafe, or runs the user's
    # script again in each worker. loky does neither.
    from loky import ProcessPoolExecutor

    from logicfit.solving.processes import Workspace, join_workspace

    earlier = set(threading.enumerate())
    with Workspace() as space:
        pool = ProcessPoolExecutor(
            workers, initializer=join_workspace, initargs=(space.group, space.folder)
        )
        try:
            yield pool
        except BrokenExecutor as error:
            message = "a worker process died. If memory ran out, lower --jobs"
            raise LogicfitError(message) from error
        finally:
            pool.shutdown(kill_workers=True)
            # This thread frees a lock as it ends. If Python exits first, loky warns of a leak.
            for thread in set(threading.enumerate()) - earlier:
                if thread.name == "QueueFeederThread":
                    thread.join(1)


@contextmanager
def _cluster(scheduler: str) -> Iterator[Executor]:
    try:
        import distributed
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install 'dask[distributed]'") from None
    connect: Callable[..., Any] = distributed.Client
    try:
        client = connect(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler!r}: {error}") from None
    with client:
        try:
            # Dask would otherwise run equal tasks once, and a repeat is meant to be run again.
            yield client.get_executor(pure=False)
        except (CancelledError, distributed.KilledWorker) as error:
            raise LogicfitError(f"the Dask cluster lost a task: {error!r}") from error
