import io

import numpy as np

from lsqgui.data.options import ReadOptions
from lsqgui.data.reader import read_file


def read_table(content, encoding="utf-8", **options):
    """`content` is text or bytes."""
    data = content.encode(encoding) if isinstance(content, str) else content
    return read_file(io.BytesIO(data), ReadOptions(**options)).table


def get_values(table):
    return np.column_stack([column.values for column in table.columns])


def list_labels(table):
    return [column.label for column in table.columns]
