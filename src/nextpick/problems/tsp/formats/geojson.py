"""A tour of places as GeoJSON (RFC 7946): the route, then a point per place."""

import json
from itertools import pairwise
from typing import Any

from nextpick.core.result import Result
from nextpick.problems.tsp.formats.itinerary import distinct, positions, rows_of, sheet_of
from nextpick.problems.tsp.instance import TSP


def format_route(instance: TSP, result: Result, name: str) -> str:
    """A feature collection whose points carry the itinerary's columns as properties."""
    places, (header, *rows) = (
        positions(instance, result),
        rows_of(instance, result, sheet_of(instance)),
    )
    keys = distinct(header)
    features = [
        _feature("Point", place, dict(zip(keys, row, strict=True)))
        for place, row in zip(places, rows, strict=True)
    ]
    if len(places) > 1:
        lines = _cut_at_date_line(places + places[: instance.closed])
        features.insert(0, _feature("MultiLineString", lines, {"length": result.objective}))
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"


def is_route(feature: dict[str, Any]) -> bool:
    """Whether this is the route that ``format_route`` puts before the places."""
    kind = (feature.get("geometry") or {}).get("type")
    return kind == "MultiLineString" and list(feature.get("properties") or ()) == ["length"]


def _feature(kind: str, coordinates: object, properties: dict[str, Any]) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _cut_at_date_line(route: list[list[float]]) -> list[list[list[float]]]:
    """Split the route at the antimeridian, or a leg across it is drawn round the world."""
    lines = [[route[0]]]
    for (x, y), (next_x, next_y) in pairwise(route):
        if abs(next_x - x) > 180:
            side = 180.0 if x > 0 else -180.0
            crossing = y + (next_y - y) * (side - x) / (next_x + 2 * side - x or 1)
            lines[-1].append([side, crossing])
            lines.append([[-side, crossing]])
        lines[-1].append([next_x, next_y])
    return lines
