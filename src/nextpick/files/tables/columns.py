"""Which of a table's columns hold what."""

import re
from collections.abc import Sequence

from nextpick.core.errors import InputError

LATITUDE = ("lat", "latitude", "latitud", "breite", "breitengrad")
LONGITUDE = ("lon", "lng", "long", "longitude", "longitud", "länge", "längengrad")
AXES = (("x", "xcoord", "easting"), ("y", "ycoord", "northing"), ("z", "zcoord"))
NAMES = ("name", "label", "place", "city", "title", "location", "site", "stop", "id")
MINUTES = ("m", "min", "mins", "minute", "minutes")
SECONDS = ("s", "sec", "secs", "second", "seconds")
HEMISPHERES = ("ns", "ew", "h", "hem", "hemi", "hemisphere", "dir", "direction", "ref")
COSTS = (
    *("cost", "costs", "distance", "distances", "dist", "weight", "weights", "length", "value"),
    *("duration", "durations", "time", "times", "km", "miles", "metres", "meters", "minutes"),
)
MOST_TITLES = 8
# Names such as "latd" and "lonlat" are two words.
JOINED = re.compile(r"^(lat|long?|lng)(d|m|s|deg|min|sec|lat|long?|lng)$")
END_NAME = r"({})[ _]?(node|vertex|city)?[ _]?(id|name)?"
END_NAMES = [
    (re.compile(END_NAME.format(tail), re.I), re.compile(END_NAME.format(head), re.I))
    for tail, head in (
        ("source|src|from|origin", "target|dst|to|dest|destination"),
        ("(node|vertex|city)[ _]?[1a]", "(node|vertex|city)[ _]?[2b]"),
        ("start", "end"),
        ("u", "v"),
    )
]


def find(header: Sequence[str], usual: Sequence[str]) -> list[int]:
    """The columns with one of these names or, failing that, with one as a word of theirs."""
    exact = [index for index, cell in enumerate(header) if cell.casefold() in usual]
    return exact or [index for index, cell in enumerate(header) if set(words(cell)) & set(usual)]


def words(cell: str) -> list[str]:
    spaced = JOINED.sub(r"\1 \2", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell).casefold())
    return re.split(r"[\W_]+", spaced)


def coordinates(header: Sequence[str]) -> list[int] | None:
    """Latitude and longitude; or x, y and any z; or None if this row is no such header."""
    for axes in ((LATITUDE, LONGITUDE), AXES):
        found = [_without_parts(header, find(header, usual)) for usual in axes]
        if found[0] and found[1] and found[0] != found[1]:
            for rivals in (each for each in found if len(each) > 1):
                listed = " and ".join(repr(header[index]) for index in rivals)
                raise InputError(f"{listed} could both be a coordinate; choose with --columns")
            return [each[0] for each in found if each]
    return None


def _without_parts(header: Sequence[str], found: list[int]) -> list[int]:
    """Drop the columns of minutes, seconds and hemispheres, which belong to one of degrees."""
    parts = {*MINUTES, *SECONDS, *HEMISPHERES}
    whole = [index for index in found if not parts & set(words(header[index]))]
    if len(whole) != 1:
        return found
    own = subdivisions(header, whole[0])
    others = [index for index in found if index not in (*whole, *own)]
    return whole if all(find([header[index]], HEMISPHERES) for index in others) else found


def subdivisions(header: Sequence[str], degrees: int) -> list[int]:
    """The minutes and seconds of a column of degrees: named after its axis, or else next to it."""
    if degrees >= len(header):
        return []
    own, found = {*words(header[degrees]), ""}, []
    axis = own & {*LATITUDE, *LONGITUDE}
    for following, usual in enumerate((MINUTES, SECONDS), start=degrees + 1):
        for index, cell in enumerate(header):
            named_so = set(words(cell))
            if (
                named_so - own
                and named_so - own <= set(usual)
                and (named_so & axis or index == following)
            ):
                found.append(index)
                break
        else:
            break
    return found


def on_globe(header: Sequence[str], chosen: Sequence[int]) -> list[int] | None:
    """The chosen columns as latitude then longitude, if that is what they are called."""
    names = [header[index] if index < len(header) else "" for index in chosen]
    order = find(names, LATITUDE) + find(names, LONGITUDE)
    return (
        [chosen[index] for index in order]
        if sorted(order) == [0, 1] == list(range(len(names)))
        else None
    )


def ends(header: Sequence[str]) -> list[int] | None:
    """The columns of an edge's two ends, in its direction."""
    for patterns in END_NAMES:
        found = [[i for i, cell in enumerate(header) if each.fullmatch(cell)] for each in patterns]
        if len(found[0]) == len(found[1]) == 1:
            return found[0] + found[1]
    return None


def named(header: Sequence[str], wanted: str | int) -> int | None:
    """The column with this name or, counting from 1, this number."""
    folded = [cell.casefold() for cell in header]
    text = str(wanted).strip()
    if isinstance(wanted, str) and text.casefold() in folded:
        return list(header).index(text) if text in header else folded.index(text.casefold())
    return int(text) - 1 if text.isdecimal() and len(text) < 6 and int(text) else None


def all_named(header: Sequence[str], wanted: Sequence[str | int]) -> list[int] | None:
    """The columns that the user names. Two unknown names are tried as one, such as "lat, lon"."""
    for names in (wanted, [",".join(map(str, wanted))]):
        found = [column for name in names if (column := named(header, name)) is not None]
        if len(found) == len(names):
            return found
    return None


def required(header: Sequence[str], wanted: Sequence[str | int]) -> list[int]:
    if (found := all_named(header, wanted)) is None:
        raise InputError(f"no row names the columns {', '.join(map(str, wanted))}")
    return found


def name_column(header: Sequence[str], taken: Sequence[int]) -> int | None:
    found = (index for usual in NAMES for index in find(header, (usual,)))
    return next((index for index in found if index not in taken), None)


def titles(header: Sequence[str], chosen: Sequence[int]) -> str:
    """As in "columns Lat and Lon". A column without a name goes by its number."""
    *first, last = ((index < len(header) and header[index]) or str(index + 1) for index in chosen)
    if len(first) > MOST_TITLES:
        return f"{len(chosen):,} columns, from {first[0]} to {last}"
    return f"columns {', '.join(first)} and {last}" if first else f"column {last}"
