"""The formula tokenizer."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from lsqgui.common.problems import UsageError

_SUPERSCRIPT_TO_ASCII = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SYMBOL_TO_ASCII = dict(zip("×·⋅∙∗÷∕−–—【】[]{}。＾ˆ", "*****//---()()().^^"))
_OPERATOR_ALIASES = {"**": "^", ".^": "^", ".*": "*", "./": "/", "≤": "<=", "≥": ">="}
_TOKEN_PATTERN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<raised>[⁻⁺]?[⁰¹²³⁴-⁹]+)"
    r"|(?:(?:np|numpy|math|scipy\.special|special)\.)?(?P<name>π|[^\W\dπ⁰¹²³⁴-⁹][^\Wπ⁰¹²³⁴-⁹]*)"
    r"|(?P<mark>\*\*|\.[*/^]|[<>]=?|[-+*/^(),|√≤≥=])"
)


class FormulaError(UsageError):
    """`arguments` has `start` and `end`, the character offsets of the error in the text."""


class Token(NamedTuple):
    kind: str  # number, raised, name, mark or end
    text: str
    start: int
    end: int

    def create_error(self, code: str, **arguments: object) -> FormulaError:
        return FormulaError(code, text=self.text, start=self.start, end=self.end, **arguments)


def _normalise_character(character: str) -> str:
    """Map a full-width or subscript `character` to one plain character, preserving offsets."""
    normalised = (
        character
        if ord(character) in _SUPERSCRIPT_TO_ASCII
        else unicodedata.normalize("NFKC", character)
    )
    normalised = normalised if len(normalised) == 1 else character
    return _SYMBOL_TO_ASCII.get(normalised, normalised)


def tokenize_formula(text: str, phrases: Iterable[str] = ()) -> list[Token]:
    """Split `text` into tokens. `phrases` are multi-token names to keep whole, as in "Time (s)"."""
    normalised = "".join(map(_normalise_character, text))
    non_identifiers = [
        name for name in phrases if re.search(r"[^\W\d]", name) and not name.isidentifier()
    ]
    non_identifiers.sort(key=len, reverse=True)
    tokens = []
    position = 0
    while position < len(normalised):
        if normalised[position].isspace():
            position += 1
            continue
        if phrase := next(
            (name for name in non_identifiers if text.startswith(name, position)), None
        ):
            token = Token("name", phrase, position, position + len(phrase))
        elif match := _TOKEN_PATTERN.match(normalised, position):
            kind = str(match.lastgroup)
            lexeme = _OPERATOR_ALIASES.get(match[kind], match[kind]).translate(
                _SUPERSCRIPT_TO_ASCII
            )
            token = Token(kind, lexeme, position, match.end())
        else:
            raise Token("mark", text[position], position, position + 1).create_error(
                "formula_unexpected"
            )
        tokens.append(token)
        position = token.end
    return [*tokens, Token("end", "", len(text), len(text))]
