"""Message templates for all problem codes, and translation that does not depend on Qt."""

from collections.abc import Callable, Mapping

from lsqgui.messages.fitting import FITTING
from lsqgui.messages.reading import READING

CATALOGUE = FITTING | READING
_translate: Callable[[str], str] = str


def set_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def _format_argument(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_format_argument, value))
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}" if abs(value) > 9999 else str(value)
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def tr(text: str, /, **arguments: object) -> str:
    """Translate `text` and substitute `arguments`. `count` selects from "singular|plural"."""
    text = _translate(text)
    if "count" in arguments and "|" in text:
        text = text.split("|")[arguments["count"] != 1]
    return (
        text.format_map({k: _format_argument(v) for k, v in arguments.items()})
        if arguments
        else text
    )


def mark_for_translation(text: str) -> str:
    """Mark `text` for extraction and return it unchanged; `tr` translates it when it is used."""
    return text


def format_message(code: str, arguments: Mapping[str, object]) -> str:
    return tr(CATALOGUE[code], **arguments)
