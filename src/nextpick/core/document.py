"""An input file as a problem's reader sees it, and what the user said about its layout."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from nextpick.core.errors import InputError
from nextpick.core.settings import require


@dataclass(frozen=True)
class TableOptions:
    """What the user says about a table where the file does not. ``read`` describes each field."""

    columns: Sequence[str | int] | None = None
    name_column: str | int | None = None
    metric: str | None = None
    holds: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    distances: Any = None
    cost: str | None = None
    stops: Any = None

    def __post_init__(self) -> None:
        listed = self.columns is None or (not isinstance(self.columns, str) and len(self.columns))
        require(bool(listed), "columns must be a list of names or numbers")
        require(self.decimal in (None, ".", ","), "the decimal mark must be . or ,")
        one_character = self.delimiter is None or (
            len(self.delimiter) == 1 and self.delimiter not in '"\r\n'
        )
        require(one_character, "the delimiter must be one character")

    def refuse(self, what: str, *usable: str) -> None:
        """Refuse any given option but the ``usable`` ones, since it would not affect ``what``."""
        for name, value in vars(self).items():
            require(
                value is None or name in usable, f"the option '{name}' does not apply to {what}"
            )

    def check_holds(self, what: str, *layouts: str) -> None:
        """Refuse a ``holds`` that is none of the ``layouts`` that ``what`` can have."""
        require(self.holds in (None, *layouts), f"for {what}, holds must be {' or '.join(layouts)}")


@dataclass(frozen=True)
class Grid:
    """A table as rows of stripped text, without empty rows or a row's trailing empty cells."""

    rows: list[list[str]]
    lines: list[int]
    """Each row's number in the file, for messages."""
    delimiter: str = ","
    unit: str = "line"
    """What the file calls a row."""

    def below(self, count: int) -> "Grid":
        return replace(self, rows=self.rows[count:], lines=self.lines[count:]) if count else self

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def check_width(self, header: Sequence[str]) -> None:
        """Refuse a row longer than the header: an unquoted delimiter has shifted its cells."""
        if header and max(map(len, self.rows), default=0) > len(header):
            row = next(row for row, cells in enumerate(self.rows) if len(cells) > len(header))
            raise InputError(
                f"{self.where(row)} has {len(self.rows[row])} cells, but the header has "
                f"{len(header)}; quote any cell that holds {self.delimiter!r}, or name the "
                "--delimiter"
            )

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]


@dataclass(frozen=True)
class Document(ABC):
    """An input file. Each property is worked out when it is first asked for."""

    data: bytes
    """The file's bytes, unpacked if it was gzipped."""
    suffixes: frozenset[str]
    """Those of its name, in lower case and with their dots."""
    options: TableOptions
    named: bool
    """Whether the user named the problem that is reading it, as with ``--problem``."""

    @property
    @abstractmethod
    def text(self) -> str:
        """Decoded from UTF-8, UTF-16 or cp1252, with a line feed for every line ending."""

    @property
    @abstractmethod
    def grid(self) -> Grid:
        """The cells of a workbook's sheet, of a data frame, or of delimited text."""

    @property
    @abstractmethod
    def tree(self) -> Any:
        """The values of JSON, with its numbers left as text; or the root element of XML."""

    @property
    @abstractmethod
    def format(self) -> str:
        """The format's name, told by the content and, where that cannot tell, by the suffixes.

        Any problem's data may be in ``text``, ``table`` (a workbook or a data frame), ``json`` or
        ``npy``. The others say what they hold: ``tsplib``, ``geojson``, ``gpx``, ``kml``, ``wkt``,
        ``dimacs``, ``binary dimacs``, ``metis``, ``gml``, ``graphml``, ``matrix market``,
        ``edge list``, ``research output`` and ``research label``.
        """
