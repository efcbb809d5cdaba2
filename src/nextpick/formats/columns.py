"""Which of a table's columns hold what."""

import re
from collections.abc import Sequence

from nextpick.core.errors import InputError

LATITUDE = ("lat", "latitude", "latitud", "breite", "breitengrad")
LONGITUDE = ("lon", "lng", "long", "longitude", "longitud", "länge", "längengrad")
AXES = (("x", "xcoord", "easting"), ("y", "ycoord", "northing"), ("z", "zcoord"))
NAMES = ("name", "label", "place", "city", "title", "location", "site", "stop", "id")


def find(header: Sequence[str], usual: Sequence[str]) -> list[int]:
    """The columns with one of these names or, failing that, with one as a word of theirs."""
    exact = [index for index, cell in enumerate(header) if cell.casefold() in usual]
    return exact or [index for index, cell in enumerate(header) if _words(cell) & set(usual)]


def _words(cell: str) -> set[str]:
    return set(re.split(r"[\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold()))


def coordinates(header: Sequence[str]) -> list[int] | None:
    """Latitude and longitude; or x, y and any z; or None if this row is no such header."""
    for axes in ((LATITUDE, LONGITUDE), AXES):
        found = [find(header, usual) for usual in axes]
        if found[0] and found[1] and found[0] != found[1]:
            for rivals in (each for each in found if len(each) > 1):
                listed = " and ".join(repr(header[index]) for index in rivals)
                raise InputError(f"{listed} could both be a coordinate; choose with --columns")
            return [each[0] for each in found if each]
    return None


def on_globe(header: Sequence[str], chosen: Sequence[int]) -> list[int] | None:
    """The chosen columns as latitude then longitude, if that is what they are called."""
    names = [header[index] if index < len(header) else "" for index in chosen]
    order = find(names, LATITUDE) + find(names, LONGITUDE)
    return (
        [chosen[index] for index in order]
        if sorted(order) == [0, 1] == list(range(len(names)))
        else None
    )


def named(header: Sequence[str], wanted: str | int) -> int | None:
    """The column with this name or, counting from 1, this number."""
    folded = [cell.casefold() for cell in header]
    text = str(wanted).strip()
    if isinstance(wanted, str) and text.casefold() in folded:
        return list(header).index(text) if text in header else folded.index(text.casefold())
    return int(text) - 1 if text.isdecimal() and len(text) < 6 and int(text) else None


def name_column(header: Sequence[str], taken: Sequence[int]) -> int | None:
    found = (index for usual in NAMES for index in find(header, (usual,)))
    return next((index for index in found if index not in taken), None)
