"""The two kinds of ``Document`` that a reader is given: a file and a data frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from nextpick.core.document import Document, Grid
from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.files import markup, npy, signatures
from nextpick.files.tables import grid, json_tables, workbook
from nextpick.files.text import decode

OLD_OFFICE_MAGIC = b"\xd0\xcf\x11\xe0"
TABULAR = ("text", "table", "json")


class File(Document):
    @cached_property
    def text(self) -> str:
        return decode(self.data)

    @cached_property
    def grid(self) -> Grid:
        if self._zipped:
            return workbook.parse(self.data, self.options.sheet)
        return grid.from_text(self.text, self.options.delimiter)

    @cached_property
    def tree(self) -> Any:
        if maps := self._zipped_maps:
            require(len(maps) == 1, f"it holds {len(maps)} KML files; unpack it and choose one")
            return markup.parse(decode(maps[0]))
        is_xml = signatures.XML.match(self.text)
        return markup.parse(self.text) if is_xml else json_tables.load(self.text)

    @cached_property
    def format(self) -> str:
        require(
            not self.data.startswith(OLD_OFFICE_MAGIC),
            "it is an .xls or a protected workbook; save it as plain .xlsx or CSV",
        )
        if self.data.startswith(npy.MAGIC):
            return "npy"
        if self._zipped:
            return signatures.xml_format(self) if self._zipped_maps else "table"
        if signatures.binary_dimacs_preamble(self.data):
            return "binary dimacs"
        return signatures.text_format(self)

    @property
    def _zipped(self) -> bool:
        return self.data.startswith(workbook.ZIP_MAGIC)

    @cached_property
    def _zipped_maps(self) -> list[bytes]:
        """The KML files in a KMZ archive."""
        return list(workbook.unzip(self.data, ".kml").values()) if self._zipped else []


@dataclass(frozen=True)
class Frame(Document):
    """A pandas frame, which has cells but no bytes or text."""

    frame: Any

    @cached_property
    def grid(self) -> Grid:
        return grid.from_frame(self.frame)

    @property
    def format(self) -> str:
        return "table"

    @property
    def text(self) -> NoReturn:
        raise InputError("this problem reads files, not data frames")

    @property
    def tree(self) -> NoReturn:
        raise InputError("this problem reads JSON or XML, not data frames")


def grid_of(document: Document) -> Grid:
    """The table in a document of a ``TABULAR`` format. It has at least one row."""
    is_json, sheet = document.format == "json", document.options.sheet
    found = json_tables.find_table(document.tree, sheet)[0] if is_json else document.grid
    require(bool(found.rows), "it holds no rows")
    return found
