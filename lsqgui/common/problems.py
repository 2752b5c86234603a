"""Errors and warnings, each represented by a code and message arguments."""

from typing import Any

from lsqgui.messages import format_message


class Problem:
    """An error or warning. `str()` formats its message in the current language."""

    def __init__(self, code: str, **arguments: Any) -> None:
        """A `code` such as "undetermined.vague" selects a message variant of "undetermined"."""
        self.code, self._message_key = code.partition(".")[0], code
        self.arguments = arguments

    @property
    def message(self) -> str:
        return format_message(self._message_key, self.arguments)

    @property
    def advice(self) -> str:
        """The message, plus the command-line options that resolve an ambiguity in the file."""
        if not self.code.startswith("ambiguous"):
            return self.message
        flag, choices = "--" + self.arguments["option"].replace("_", "-"), self.arguments["choices"]
        options = " / ".join(f"{flag} {choice}" for choice in choices)
        return f"{self.message} {format_message('settle_with', {'options': options})}"

    def __str__(self) -> str:
        return self.advice

    def __repr__(self) -> str:
        return f"Problem({self.code!r}: {self.message})"


class FitError(Problem, ValueError):
    """Input that cannot be read or fitted."""

    def __init__(self, code: str, **arguments: object) -> None:
        Problem.__init__(self, code, **arguments)
        ValueError.__init__(self, code)


class UsageError(FitError):
    """Options that are invalid regardless of the data."""
