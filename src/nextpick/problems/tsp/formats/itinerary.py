"""A tour as the user's own rows in visiting order, for a spreadsheet."""

from collections.abc import Container, Iterable

import numpy as np

from nextpick.core.result import Result
from nextpick.files.spreadsheets import Cell
from nextpick.problems.costs import metrics
from nextpick.problems.tsp.formats.sheet import Sheet, SheetTSP
from nextpick.problems.tsp.instance import TSP


def sheet_of(instance: TSP) -> Sheet:
    """The table that the instance was read from, or else one of its labels and points."""
    if isinstance(instance, SheetTSP):
        return instance.sheet
    names = [[str(label)] for label in instance.labels]
    if instance.points is None:
        return Sheet([instance.item], names)
    count = instance.points.shape[1]
    axes = list("xyz"[:count]) if count <= 3 else [f"x{axis + 1}" for axis in range(count)]
    axes = ["latitude", "longitude"] if instance.on_globe else axes
    rows = [
        name + list(map(repr, point))
        for name, point in zip(names, instance.points.tolist(), strict=True)
    ]
    return Sheet([instance.item, *axes], rows, range(1, len(axes) + 1))


def in_kilometres(instance: TSP) -> bool:
    """Whether lengths are in km. Beside a matrix of costs, places say nothing of its unit."""
    return instance.metric.tag == metrics.HAVERSINE


def rows_of(instance: TSP, result: Result, sheet: Sheet) -> list[list[Cell]]:
    """A header, then each city's row with its place, its next leg, and the length so far."""
    width = len(sheet.header)
    own = [sheet.rows[item] + [""] * (width - len(sheet.rows[item])) for item in result.solution]
    legs = instance.legs(result.solution)
    so_far = np.append(0, legs.cumsum()).tolist()
    onward: list[Cell] = [*legs.tolist(), ""]
    unit = "_km" * in_kilometres(instance)
    added = [
        unused(name, sheet.header) for name in ("visit", f"to_next{unit}", f"from_start{unit}")
    ]
    rows: list[list[Cell]] = [[*row, i + 1, onward[i], so_far[i]] for i, row in enumerate(own)]
    return [[*sheet.header, *added], *rows]


def positions(instance: TSP, result: Result) -> list[list[float]]:
    """Each place's longitude, from -180 to 180, and latitude, in visiting order."""
    latitudes, longitudes = instance.degrees()[result.solution].T
    longitudes = np.where(np.abs(longitudes) > 180, (longitudes + 180) % 360 - 180, longitudes)
    places: list[list[float]] = np.column_stack([longitudes, latitudes]).tolist()
    return places


def distinct(titles: Iterable[Cell]) -> list[str]:
    """The titles as keys, of which a record holds each only once."""
    keys: list[str] = []
    for title in titles:
        keys.append(unused(str(title), keys))
    return keys


def unused(name: str, taken: Container[str]) -> str:
    """The name, with as many underscores after it as make it differ from those taken."""
    while name in taken:
        name += "_"
    return name
