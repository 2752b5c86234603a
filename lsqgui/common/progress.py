"""Progress reporting and cancellation through a callback stored in a context variable."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ProgressCallback = Callable[[float], None]
_current_callback: ContextVar[ProgressCallback | None] = ContextVar(
    "progress_callback", default=None
)


class Cancelled(Exception):
    """Raised by a progress callback to cancel the running task."""


def report_progress(fraction: float) -> None:
    """Report the completed `fraction` of the current step. The callback may raise `Cancelled`."""
    if callback := _current_callback.get():
        callback(fraction)


@contextmanager
def use_progress_callback(callback: ProgressCallback | None) -> Iterator[None]:
    """Install `callback` as the progress callback within the context; None disables reporting."""
    token = _current_callback.set(callback)
    try:
        yield
    finally:
        _current_callback.reset(token)


@contextmanager
def track_progress_step(index: int, count: int) -> Iterator[None]:
    """Report all progress within the context as step `index` of `count` equal steps."""
    outer_callback = _current_callback.get()
    report_progress(index / count)
    with use_progress_callback(outer_callback and (lambda _: outer_callback(index / count))):
        yield


def iterate_blocks(count: int, size: int = 16384) -> Iterator[slice]:
    """Yield slices of `size` rows that cover `count` rows. The default fits the CPU cache."""
    for start in range(0, count, size):
        report_progress(start / count)
        yield slice(start, min(start + size, count))
