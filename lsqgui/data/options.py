"""Reader options and size limits."""

from dataclasses import dataclass

from lsqgui.common.problems import FitError, UsageError

MAX_BYTES = 4 * 2**30
MAX_ROWS = 50_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 500_000_000
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_SHEET_CELLS = 100_000_000

# In order of preference for tied scores. "gaps" is two or more spaces.
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "space": " ",
    "gaps": "  ",
    "comma": ",",
    "none": "",
}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = ("dmy", "mdy", "ymd")
READ_CHOICES = {
    "date_order": DATE_ORDERS,
    "orientation": ("columns", "rows"),
    "colon_format": ("hh:mm", "mm:ss", "ratio"),
    "summary_rows": ("exclude", "keep"),
}


class AmbiguousInputError(FitError):
    """The file has several interpretations; `arguments` has the `option` and its `choices`."""


@dataclass(frozen=True)
class ReadOptions:
    """A field that is None is detected automatically."""

    sheet: str | None = None  # a name, or a 1-based index
    table: int | None = None  # 1-based index among the tables of the file or sheet
    encoding: str | None = None
    separator: str | None = None  # a key or value of SEPARATORS, or any one character
    decimal: str | None = None
    header_row: int | None = None  # 1-based line number of the names; 0 for no header
    date_order: str | None = None
    orientation: str | None = None  # whether variables are columns or rows
    colon_format: str | None = None  # of cells such as 1:30
    summary_rows: str | None = None

    def __post_init__(self) -> None:
        if self.separator is not None:
            separator = SEPARATORS.get(self.separator.lower(), self.separator).replace("\\t", "\t")
            if separator not in SEPARATORS.values() and (
                len(separator) != 1 or separator in '"\r\n'
            ):
                self._raise_bad_choice("separator", tuple(SEPARATORS))
            object.__setattr__(self, "separator", separator)
        if self.decimal is not None:
            object.__setattr__(self, "decimal", DECIMALS.get(self.decimal.lower(), self.decimal))
            if self.decimal not in DECIMALS.values():
                self._raise_bad_choice("decimal", tuple(DECIMALS))
        for option, choices in READ_CHOICES.items():
            if getattr(self, option) not in (None, *choices):
                self._raise_bad_choice(option, choices)
        if self.header_row is not None and self.header_row < 0:
            self._raise_bad_choice("header_row", ("0", "1", "2", "…"))

    def _raise_bad_choice(self, option: str, choices: tuple[str, ...]) -> None:
        raise UsageError("bad_choice", option=option, value=getattr(self, option), choices=choices)
