"""Character encoding detection."""

import re
import threading
from collections.abc import Iterable
from functools import cache

# With all encodings enabled, chardet misdetects short numeric files.
_CANDIDATE_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "gb18030", "cp1251", "cp932"),
)
_SAMPLE_BYTES = 20_000
_CELL = re.compile(rb"[^\r\n,;\t]+")
# A single letter such as Å identifies no language; this suffix biases chardet to Western European.
_BIAS_SUFFIX = b" of the time"


def extract_encoding_sample(chunks: Iterable[bytes]) -> bytes:
    """Extract the cells with non-ASCII bytes, so that digits do not dominate detection.

    Each of `chunks` ends at a newline. A first chunk with NUL bytes or a UTF-16 byte order mark is
    returned unchanged.
    """
    sample = b""
    for index, chunk in enumerate(chunks):
        if index == 0 and (b"\0" in chunk or chunk.startswith((b"\xff\xfe", b"\xfe\xff"))):
            return chunk
        if not chunk.isascii():
            lines = b"\n".join(line for line in chunk.splitlines() if not line.isascii())
            cells = (cell for cell in _CELL.findall(lines) if not cell.isascii())
            sample += b" ".join(dict.fromkeys(cells)) + b" "
        if len(sample) > _SAMPLE_BYTES or (index > 3 and sample):
            break
    return (
        sample.rstrip() + _BIAS_SUFFIX if sample else b""
    )  # for ASCII the detector then answers UTF-8


def detect_encoding(sample: bytes) -> str | None:
    """Return the encoding of `sample`, or None for binary data."""
    import chardet

    return chardet.detect(sample, include_encodings=_CANDIDATE_ENCODINGS)["encoding"]


@cache
def preload_detector() -> threading.Thread:
    """Load chardet's lazily initialised tables on a background thread."""
    (thread := threading.Thread(target=detect_encoding, args=(b"0",))).start()
    return thread
