"""The identifiers of the tool pages."""

from enum import StrEnum, auto


class ToolName(StrEnum):
    PREDICT = auto()
    STATISTICS = auto()
    VALIDATION = auto()
    COMPARE = auto()
    RANKING = auto()
    SOLVER = auto()
    WORKING = auto()
    BATCH = auto()
