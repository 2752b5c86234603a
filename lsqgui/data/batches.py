"""Reading a text stream in batches of whole lines, to bound the work per step."""

from collections.abc import Iterator
from typing import TextIO

from lsqgui.common import progress

_BATCH_LENGTH = 1 << 18  # characters; small enough not to block the GUI thread
MAX_QUOTED_LINES = 50
END_OF_FILE = "\x1a"  # the DOS end-of-file marker


class Batches:
    """Single-use iterable of batches, each split outside quotes and without its last newline."""

    def __init__(self, stream: TextIO, size: int) -> None:
        """`stream` must use \\n newlines; `size` is its approximate length in characters."""
        self.size = size
        self.ends_with_line_end = True
        self._remaining = self._read_batches(stream)
        self.leading_batches = [batch for _, batch in zip(range(16), self._remaining)]

    def _read_batches(self, stream: TextIO) -> Iterator[str]:
        read_length = 0
        while batch := stream.read(_BATCH_LENGTH):
            progress.report_progress(read_length / self.size)
            batch += stream.readline()
            for _ in range(MAX_QUOTED_LINES):
                if '"' not in batch or not batch.count('"') % 2:
                    break
                batch += stream.readline()
            batch = (batch if read_length else batch.removeprefix("\ufeff")).rstrip(END_OF_FILE)
            if not batch:
                return
            read_length += _BATCH_LENGTH
            self.ends_with_line_end = batch.endswith("\n")
            yield batch.removesuffix("\n")

    def __iter__(self) -> Iterator[str]:
        yield from self.leading_batches
        yield from self._remaining
