"""Messages and progress on standard error."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from lsqgui.common.problems import FitError
from lsqgui.common.progress import use_progress_callback
from lsqgui.export.wording import collapse_to_line, join_title_parts

_PROGRESS_DELAY_SECONDS = 0.3
_PROGRESS_INTERVAL_SECONDS = 0.1


def _write_stream(stream: TextIO | None, text: str) -> None:
    if stream is None:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    try:
        stream.write(text)
        stream.flush()
    except OSError:
        with suppress(OSError):  # otherwise the interpreter's flush at exit fails again
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def write_output(text: str) -> None:
    """Write `text` to standard output. A closed pipe, as after `head` exits, is not an error."""
    try:
        _write_stream(sys.stdout, text)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows raises EINVAL
            raise FitError("cannot_print", reason=error.strerror) from None


def _write_message(text: str) -> None:
    with suppress(OSError):
        _write_stream(sys.stderr, text)


def print_message(*parts: str) -> None:
    _write_message(collapse_to_line(join_title_parts("lsqgui", *parts)) + "\n")


def print_error(error: FitError) -> None:
    print_message(error.advice)


@contextmanager
def show_progress(label: str) -> Iterator[None]:
    """Show `label` and a percentage if standard error is a terminal, after an initial delay."""
    next_update_time = time.monotonic() + _PROGRESS_DELAY_SECONDS
    is_visible = False

    def print_percentage(fraction: float) -> None:
        nonlocal next_update_time, is_visible
        if time.monotonic() > next_update_time:
            next_update_time = time.monotonic() + _PROGRESS_INTERVAL_SECONDS
            is_visible = True
            _write_message(f"\r{label} {fraction:4.0%}")

    try:
        with use_progress_callback(
            print_percentage if sys.stderr and sys.stderr.isatty() else None
        ):
            yield
    finally:
        if is_visible:
            _write_message("\r" + " " * (len(label) + 5) + "\r")
