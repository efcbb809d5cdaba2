"""Places from the files of maps: GeoJSON, GPX, KML and well-known text."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from nextpick.core.document import TableOptions
from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.files import markup
from nextpick.files.parsed import Parsed
from nextpick.files.signatures import GEOJSON_TYPES
from nextpick.files.tables import grid
from nextpick.problems.tsp.formats import coordinates, geojson, points_table, wkt
from nextpick.problems.tsp.formats.navigation import KML_ROUTE_ID

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

KML_SHAPES = ("Point", "LineString", "LinearRing", "Polygon", "Model", "Track")


class Shape(NamedTuple):
    number: int
    """Of its feature in the file, from 1."""
    kind: str | None
    position: Any
    """A point's longitude, latitude and any height."""
    properties: dict[str, Any]


def parse_geojson(document: dict[str, Any], options: TableOptions, name: str = "GeoJSON") -> Parsed:
    options.refuse(name, "holds", "metric", "name_column")
    if document.get("crs") and options.metric is None:
        wkt.check_degrees(json.dumps(document["crs"]))
    try:
        features = document["features"] if document["type"] == "FeatureCollection" else [document]
        shapes = [
            Shape(number, kind, position, _properties(feature))
            for number, feature in enumerate(features, start=1)
            if not geojson.is_route(feature)
            for kind, position in _geometries(feature)
        ]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"it is not valid {name}: a member is missing or wrong ({error})"
        ) from None
    return _build(shapes, "feature", f"{name} points", options)


def _properties(feature: dict[str, Any]) -> dict[str, Any]:
    own_id = {"id": feature["id"]} if "id" in feature else {}
    return own_id | dict(feature.get("properties") or {})


def _geometries(member: dict[str, Any] | None) -> Iterator[tuple[str | None, Any]]:
    """The kind and coordinates of each simple geometry in a feature or a collection."""
    if member is None:
        yield None, None
    elif member["type"] == "Feature":
        yield from _geometries(member["geometry"])
    elif member["type"] == "GeometryCollection":
        for part in member["geometries"]:
            yield from _geometries(part)
    elif member["type"] == "MultiPoint":
        yield from (("Point", position) for position in member["coordinates"] or [None])
    elif member["type"] in GEOJSON_TYPES:
        yield member["type"], member["coordinates"]
    else:
        raise ValueError(f"no type is called {member['type']!r}")


def parse_wkt(text: str, options: TableOptions) -> Parsed:
    return parse_geojson(wkt.parse_collection(text), options, "WKT")


def parse_gpx(root: "Element", options: TableOptions) -> Parsed:
    """Waypoints, or the points of routes or of tracks. ``sheet`` chooses among those."""
    import gpxpy

    options.refuse("GPX", "sheet", "metric", "name_column")
    try:
        gpx = gpxpy.parse(markup.to_text(root))
    except Exception as error:  # gpxpy raises bare exceptions too.
        raise InputError(f"it is not valid GPX: {error}") from None
    kinds: dict[str, list[Any]] = {
        "waypoints": gpx.waypoints,
        "routes": [point for route in gpx.routes for point in route.points],
        "tracks": list(gpx.walk(only_points=True)),
    }
    require(any(kinds.values()), "it holds no points")
    kind = grid.pick({kind: kind for kind in kinds if kinds[kind]}, options.sheet)
    shapes = [
        Shape(
            number,
            "Point",
            (point.longitude, point.latitude),
            {"name": point.name, "description": point.description},
        )
        for number, point in enumerate(kinds[kind], start=1)
    ]
    return _build(shapes, "point", f"GPX {kind}", options)


def parse_kml(root: "Element", options: TableOptions) -> Parsed:
    options.refuse("KML", "holds", "metric", "name_column")
    shapes = []
    for number, placemark in enumerate(root.iter("Placemark"), start=1):
        if placemark.get("id") == KML_ROUTE_ID:
            continue
        properties = (
            {tag: placemark.findtext(tag) for tag in ("name", "description")}
            | {data.get("name", ""): data.findtext("value") for data in placemark.iter("Data")}
            | {data.get("name", ""): data.text for data in placemark.iter("SimpleData")}
        )
        parts = [part for part in placemark.iter() if part.tag in KML_SHAPES]
        shapes += [
            Shape(number, part.tag, part.findtext("coordinates", "").split(","), properties)
            for part in parts
        ] or [Shape(number, None, None, properties)]
    return _build(shapes, "placemark", "KML placemarks", options)


def _build(shapes: list[Shape], unit: str, origin: str, options: TableOptions) -> Parsed:
    """Read the points by way of a table, so that an itinerary keeps their properties."""
    options.check_holds("a map", "points")
    points = [shape for shape in shapes if shape.kind == "Point"]
    require(bool(points), "it holds no points")
    for number, kind, position, _ in shapes:
        if kind != "Point" and options.holds is None:
            raise InputError(
                f"{unit} {number} {f'is a {kind}' if kind else 'has no geometry'}; "
                "say --holds points to pass over all but the points"
            )
        if kind == "Point" and not (isinstance(position, list | tuple) and 2 <= len(position) <= 4):
            raise InputError(f"{unit} {number} does not have a longitude and a latitude")
    filled = [
        {key: value for key, value in shape.properties.items() if value not in (None, "")}
        for shape in points
    ]
    table = grid.from_records(filled, unit)
    on_globe = options.metric in (None, *coordinates.GLOBE_METRICS)
    axes = {"latitude": 1, "longitude": 0} if on_globe else {"x": 0, "y": 1}
    header, *rows = table.rows
    for row, shape in zip(rows, points, strict=True):
        row += (str(shape.position[axis]).strip() for axis in axes.values())
    body = replace(table, rows=rows, lines=[shape.number for shape in points])
    chosen = [len(header), len(header) + 1]
    return points_table.build([*header, *axes], body, chosen, options)._replace(origin=origin)
