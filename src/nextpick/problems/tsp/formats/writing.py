"""Writing a tour as a spreadsheet, and checking that a format can hold it."""

from nextpick.core.result import Result
from nextpick.core.settings import require
from nextpick.files import spreadsheets
from nextpick.problems.tsp.formats.itinerary import rows_of, sheet_of
from nextpick.problems.tsp.formats.sheet import Sheet
from nextpick.problems.tsp.formats.strokes import Strokes
from nextpick.problems.tsp.instance import TSP

MAP_FORMATS = {".geojson": "GeoJSON", ".gpx": "GPX", ".kml": "KML"}


def check_output(instance: TSP, suffix: str) -> None:
    """Refuse a format that cannot hold this instance's tour."""
    if suffix in MAP_FORMATS:
        require(instance.on_globe, f"{MAP_FORMATS[suffix]} needs latitudes and longitudes")
    if suffix == ".svg":
        flat = instance.points is not None and instance.points.shape[1] == 2
        require(flat and instance.size > 0, "SVG needs cities with two coordinates")
    spreadsheets.check_rows(instance.size, suffix)


def format_delimited(instance: TSP, result: Result, name: str) -> bytes:
    """The itinerary as CSV or TSV, with the input's delimiter and decimal mark."""
    sheet = sheet_of(instance)
    delimiter = sheet.delimiter if sheet.delimiter in ",;" else ","
    return spreadsheets.delimited(_rows(instance, result, sheet), name, delimiter, sheet.decimal)


def format_workbook(instance: TSP, result: Result, name: str) -> bytes:
    """The itinerary as a workbook, in which only coordinates and lengths are numbers."""
    sheet = sheet_of(instance)
    rows = _rows(instance, result, sheet)
    if instance.points is not None and sheet.number_columns and len(rows) > 1:
        order = result.solution
        order = instance.in_order(order) if isinstance(instance, Strokes) else order
        points = instance.points[order].reshape(len(rows) - 1, -1).tolist()
        for row, point in zip(rows[1:], points, strict=True):
            for column, value in zip(sheet.number_columns, point, strict=True):
                row[column] = value
    return spreadsheets.workbook(rows)


def _rows(instance: TSP, result: Result, sheet: Sheet) -> list[list[spreadsheets.Cell]]:
    if isinstance(instance, Strokes):
        return instance.rows_of(result)
    return rows_of(instance, result, sheet)
