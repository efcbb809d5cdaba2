"""Comparing the names that two files give to the same places."""

import unicodedata
from collections.abc import Hashable
from itertools import takewhile

from nextpick.core.document import Document, Grid
from nextpick.files.documents import grid_of
from nextpick.files.tables import grid as grids
from nextpick.files.tables.cells import without_point


def key_of(name: Hashable) -> str:
    """The name apart from how it was stored: as 7 or 7.0, and with whichever spaces and accents."""
    return unicodedata.normalize("NFC", without_point(" ".join(str(name).split())))


def list_of_names(document: Document) -> Grid:
    """A table of names, without its comments. Spaces are part of a name, and part no cells."""
    grid = grid_of(document)
    if grid.delimiter == " " and document.options.delimiter is None:
        grid = grids.from_text(document.text, "\t")
    comments = takewhile(lambda row: row[0].startswith("# "), grid.rows[:-1])
    return grid.below(len(list(comments)))
