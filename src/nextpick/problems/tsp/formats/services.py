"""The saved replies of routing services: OSRM's table, and Google's two matrices.

Durations are in seconds and distances in metres. A pair with no route becomes a forbidden edge.
"""

import math
from collections.abc import Callable, Collection
from itertools import product
from typing import Any

import numpy as np

from nextpick.core.document import TableOptions
from nextpick.core.errors import InputError
from nextpick.core.limits import MATRIX_CITIES
from nextpick.core.settings import require
from nextpick.files.parsed import Parsed
from nextpick.problems.tsp.instance import TSP

Reply = tuple[list[list[Any]], list[str] | None, str]
"""The rows of costs, any names of the places, and the name of the cost."""
SAME_PLACES = "its origins and destinations must be the same places, in the same order"


def parse(tree: Any, options: TableOptions) -> Parsed | None:
    """The costs in a reply, or None if this JSON is none. By default they are the durations."""
    if (found := _service(tree)) is None:
        return None
    service, read = found
    options.refuse(f"{service}'s reply", "cost", "sheet", "holds", "decimal")
    options.check_holds(f"{service}'s reply", "distances")
    try:
        rows, names, cost = read(tree, options.cost or options.sheet)
        MATRIX_CITIES.check(len(rows))
        for number, row in enumerate(rows, start=1):
            require(
                len(row) == len(rows),
                f"it has {len(rows):,} origins, but {len(row):,} destinations in row {number}",
            )
        matrix = np.array(
            [[math.inf if each is None else each for each in row] for row in rows], float
        )
    except InputError:
        raise
    except (KeyError, IndexError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"it is not a valid reply of {service}: a member is missing or wrong ({error})"
        ) from None
    instance = TSP(distances=matrix, labels=names or range(1, len(rows) + 1))
    return Parsed(instance, f"{service}'s {cost}")


def _service(tree: Any) -> tuple[str, Callable[[Any, str | None], Reply]] | None:
    if isinstance(tree, list):
        first = tree[0] if tree and isinstance(tree[0], dict) else {}
        routes = first.keys() & {"originIndex", "destinationIndex"} or "ROUTE_" in str(
            first.get("condition")
        )
        return ("Google", _route_matrix) if routes else None
    if "rows" in tree and tree.keys() & {"origin_addresses", "originAddresses"}:
        return "Google", _distance_matrix
    has_costs = bool(tree.keys() & {"durations", "distances"})
    failed = "message" in tree and len(tree) <= 3
    osrm = (isinstance(tree.get("code"), str) and (has_costs or failed)) or (
        has_costs and "sources" in tree
    )
    return ("OSRM", _table) if osrm else None


def _choose(wanted: str | None, present: Collection[str], usual: tuple[str, ...]) -> str:
    """The key of the cost to use. ``wanted`` may be its start, or its plural."""
    offered = [key for key in usual if key in present]
    require(bool(offered), "it has no route at all")
    stem = (wanted or "").casefold().removesuffix("s")
    exact = [key for key in offered if key.casefold() == stem]
    for key in exact + [key for key in offered if key.casefold().startswith(stem)]:
        return key
    raise InputError(f"it has no cost {wanted!r}; choose from {', '.join(offered)}")


def _table(reply: dict[str, Any], wanted: str | None) -> Reply:
    """OSRM gives null where there is no route."""
    code = reply.get("code", "Ok")
    require(code == "Ok", f"it is OSRM's error {code!r}: {reply.get('message', '')!r}")
    key = _choose(wanted, reply, ("durations", "distances"))
    sides = [
        [each.get("location") for each in reply[side]]
        for side in ("sources", "destinations")
        if reply.get(side)
    ]
    require(len(sides) < 2 or len(sides[0]) != len(sides[1]) or sides[0] == sides[1], SAME_PLACES)
    require(all(isinstance(row, list) for row in reply[key]), f"its {key} must be rows")
    return reply[key], None, key


def _distance_matrix(reply: dict[str, Any], wanted: str | None) -> Reply:
    """The Distance Matrix API. Its time in traffic is used where the reply has it."""
    status = reply.get("status", "OK")
    require(status == "OK", f"it is Google's error {status!r}: {reply.get('error_message', '')!r}")
    origins, destinations = (
        reply.get(f"{side}_addresses") or reply[f"{side}Addresses"]
        for side in ("origin", "destination")
    )
    require(len(origins) != len(destinations) or origins == destinations, SAME_PLACES)
    rows = [row["elements"] for row in reply["rows"]]
    for origin, row in enumerate(rows):
        for destination, element in enumerate(row):
            if element["status"] not in ("OK", "ZERO_RESULTS"):
                # A place that was not found fails with itself too, and has no address.
                lost = [number + 1 for number, name in enumerate(origins) if not name]
                pair = f"from place {origin + 1} to place {destination + 1}"
                where = f"for place {lost[0]}" if lost else pair
                raise InputError(f"Google answered {element['status']!r} {where}")
    routes = [each for row in rows for each in row if each["status"] == "OK"]
    between = [each for each in routes if each.get("distance", {}).get("value") != "0"] or routes
    shared = set.intersection(*map(set, between)) if between else set()
    key = _choose(wanted, shared, ("duration_in_traffic", "duration", "distance"))
    costs = [
        [each.get(key, {"value": 0})["value"] if each["status"] == "OK" else None for each in row]
        for row in rows
    ]
    return costs, origins, key


def _route_matrix(elements: list[dict[str, Any]], wanted: str | None) -> Reply:
    """The Routes API, whose elements come in any order, and which leaves out a number that is 0."""
    key = _choose(wanted, set().union(*elements), ("duration", "staticDuration", "distanceMeters"))
    costs: dict[tuple[int, int], str | None] = {}
    for element in elements:
        pair = int(element.get("originIndex", 0)), int(element.get("destinationIndex", 0))
        where = f"from place {pair[0] + 1} to place {pair[1] + 1}"
        status = element.get("status") or {}
        require(
            not int(status.get("code", 0)), f"Google answered {status.get('message')!r} {where}"
        )
        require(pair not in costs, f"it has two elements {where}")
        # Without the field `condition`, only a missing duration tells that there is no route.
        measured = pair[0] == pair[1] or element.keys() & {"duration", "staticDuration", key}
        exists = element.get("condition", "ROUTE_EXISTS" if measured else "") == "ROUTE_EXISTS"
        costs[pair] = element.get(key, "0").removesuffix("s") if exists else None
    size = max(map(max, costs)) + 1
    MATRIX_CITIES.check(size)
    for origin, destination in product(range(size), repeat=2):
        require(
            origin == destination or (origin, destination) in costs,
            f"it has no element from place {origin + 1} to place {destination + 1}",
        )
    return [[costs.get((a, b)) for b in range(size)] for a in range(size)], None, key
