"""The way from each format that can hold a TSP to its parser."""

import os

from nextpick.core.document import Document
from nextpick.core.example import Example
from nextpick.core.formats import Contents
from nextpick.core.problem import as_integers
from nextpick.core.settings import require
from nextpick.files import npy, research
from nextpick.files.documents import TABULAR
from nextpick.files.numbers import parse_numbers
from nextpick.files.parsed import Parsed, counted
from nextpick.files.tables import json_tables
from nextpick.formats.reading import read_solution
from nextpick.problems.tsp.formats import own_costs, places, services, tables, tsplib
from nextpick.problems.tsp.formats.strokes import Strokes
from nextpick.problems.tsp.instance import TSP
from nextpick.runtime.arrays import Ints


def read(document: Document) -> Contents | None:
    """The instances in a file, or None if its format holds no TSP."""
    if document.format == "research output":
        return research.parse(document, "output", _research_line)
    parsed = _parse(document)
    return None if parsed is None else Contents([Example(parsed.instance)], parsed.origin)


def _parse(document: Document) -> Parsed | None:
    options = document.options
    if options.stops is not None:
        from nextpick.problems.tsp.formats import road_graph  # It needs SciPy, which loads slowly.

        return road_graph.parse(document)
    if options.distances is not None:
        return own_costs.parse(document, _parse)
    if document.format == "json" and (reply := services.parse(document.tree, options)):
        return reply
    if document.format not in TABULAR:
        require(options.cost is None, "it holds no costs for the option 'cost' to choose among")
    match document.format:
        case "text":
            return tables.parse_text(document.text, options)
        case "table":
            return tables.parse_grid(document.grid, options)
        case "json":
            grid, called_matrix = json_tables.find_table(document.tree, options.sheet)
            return tables.parse_grid(grid, options, called_matrix)
        case "npy":
            return tables.parse_array(npy.load_array(document.data, flat=True), options)
        case "tsplib":
            return tsplib.parse(document.text, options)
        case "geojson":
            return places.parse_geojson(document.tree, options)
        case "gpx":
            return places.parse_gpx(document.tree, options)
        case "kml":
            return places.parse_kml(document.tree, options)
        case "wkt":
            return places.parse_wkt(document.text, options)
    return None


def _research_line(coordinates: str, tour: str) -> Example:
    """``x1 y1 x2 y2 … output t1 t2 … t1``, with the tour's cities counted from 1."""
    numbers = parse_numbers(coordinates, "the coordinates")
    require(len(numbers) % 2 == 0, "it has an odd number of coordinates")
    instance = TSP(numbers.reshape(-1, 2), labels=range(1, len(numbers) // 2 + 1))
    cities = as_integers(parse_numbers(tour, "the tour"), "the tour")
    require(bool((cities > 0).all()), "the tour must count cities from 1")
    return Example(instance, (instance.check(cities - 1),) if len(cities) else ())


def read_tour(path: str | os.PathLike[str], instance: TSP) -> Ints:
    """The first tour in a TSPLIB tour file, as a visiting order counted from 0.

    Args:
        path: The file, which may be gzipped.
        instance: The instance whose cities the file numbers.
    """
    tour: Ints = read_solution(path, instance)
    return tour


def describe(instance: TSP) -> str:
    """As in "120 places, haversine"."""
    if isinstance(instance, Strokes):
        strokes = counted(instance.size // 2, "stroke", "strokes")
        return f"{strokes} of length {instance.fixed_length:,.9g} in all, {instance.metric_name}"
    plural = {"city": "cities", "stop": "stops"}[instance.item]
    items = ("place", "places") if instance.on_globe else (instance.item, plural)
    if instance.entries is not None:
        return f"{counted(instance.size, *items)}, {'a' * (not instance.symmetric)}symmetric costs"
    assert instance.points is not None
    axes = instance.points.shape[1]
    return f"{counted(instance.size, *items)}, {instance.metric_name}" + f" in {axes}-D" * (
        axes != 2
    )
