"""A tour of places for a navigation device or a map: GPX 1.1 and KML 2.2."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from nextpick.core.result import Result
from nextpick.files.spreadsheets import NOT_IN_XML
from nextpick.problems.tsp.formats.itinerary import distinct, positions, rows_of, sheet_of
from nextpick.problems.tsp.instance import TSP

KML_ROUTE_ID = "nextpick-route"


def format_gpx(instance: TSP, result: Result, name: str) -> str:
    """One route, whose points have the places' names. A closed one ends at its start."""
    from gpxpy.gpx import GPX, GPXRoute, GPXRoutePoint

    gpx, route = GPX(), GPXRoute(_text(name))
    for (longitude, latitude), label in zip(
        positions(instance, result), result.labels, strict=True
    ):
        # The schema has no 180 degrees east.
        route.points.append(GPXRoutePoint(latitude, -180 if longitude == 180 else longitude))
        route.points[-1].name = _text(label)
    route.points += route.points[: instance.closed and instance.size > 1]
    gpx.creator, gpx.routes = "nextpick", [route]
    return str(gpx.to_xml("1.1")) + "\n"


def format_kml(instance: TSP, result: Result, name: str) -> str:
    """The route as a line, then a placemark for each place with the itinerary's columns."""
    places = [
        f"{longitude:.10f},{latitude:.10f}" for longitude, latitude in positions(instance, result)
    ]
    header, *rows = rows_of(instance, result, sheet_of(instance))
    keys, root = (
        distinct(map(_text, header)),
        Element("kml", xmlns="http://www.opengis.net/kml/2.2"),
    )
    document = SubElement(root, "Document")
    if len(places) > 1:
        route = SubElement(document, "Placemark", id=KML_ROUTE_ID)
        SubElement(route, "name").text = _text(name)
        line = SubElement(route, "LineString")
        SubElement(line, "tessellate").text = "1"  # Long legs follow the ground.
        SubElement(line, "coordinates").text = " ".join(places + places[: instance.closed])
    for place, label, row in zip(places, result.labels, rows, strict=True):
        placemark = SubElement(document, "Placemark")
        SubElement(placemark, "name").text = _text(label)
        data = SubElement(placemark, "ExtendedData")
        for key, cell in zip(keys, row, strict=True):
            SubElement(SubElement(data, "Data", name=key), "value").text = _text(cell)
        SubElement(SubElement(placemark, "Point"), "coordinates").text = place
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _text(value: object) -> str:
    return NOT_IN_XML.sub("\ufffd", str(value))
