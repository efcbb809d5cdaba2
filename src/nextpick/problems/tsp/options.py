"""The command line's options for a tour: ``--open``, ``--start`` and ``--end``."""

from collections.abc import Mapping
from typing import Any

from nextpick.core.formats import Options
from nextpick.core.settings import require
from nextpick.problems.tsp.instance import TSP


def _with_ends(instance: TSP, given: Mapping[str, Any]) -> TSP:
    closed = not given.get("open", not instance.closed) and "end" not in given
    start, end = (_city(instance, given.get(name)) for name in ("start", "end"))
    return instance.with_ends(closed, start, end)


def _city(instance: TSP, name: str | None) -> int | None:
    """The city with this label or, for a name such as ``#3``, at that place in the file."""
    if name is None:
        return None
    names = [str(label) for label in instance.labels]
    found = [city for city, each in enumerate(names) if each == name]
    found = found or [city for city, each in enumerate(names) if each.casefold() == name.casefold()]
    if not found and name.startswith("#") and name[1:].isdecimal():
        require(1 <= int(name[1:]) <= instance.size, f"there is no city {name}")
        return int(name[1:]) - 1
    require(bool(found), f"no city is called {name!r}; give a name, or a place in the file as '#1'")
    places = " or ".join(f"'#{city + 1}'" for city in found[:5])
    require(len(found) == 1, f"{len(found)} cities are called {name!r}; choose {places}")
    return found[0]


OPTIONS = Options({"open": bool, "start": str, "end": str}, _with_ends)
