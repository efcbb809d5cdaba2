"""The marks by which the well-known text formats are recognised.

They are kept apart from the parsers so that a problem can decline another problem's file without
importing that problem.
"""

import re

from nextpick.core.document import Document
from nextpick.core.settings import require

HEAD = 65_536
"""How much of a file's start is searched for a signature."""

JSON = re.compile(r"\s*(\{|\[\s*[\[{])")
XML = re.compile(r"\s*<(\?xml|!|(\w+:)?(gpx|kml|graphml|html)\b)", re.I)
RESEARCH = re.compile(r"\s*[-+.\d][-+.\de \t]*[ \t](output|label|weights)(?!\S)", re.I)
WKT_COLLECTION = re.compile(r"\s*(MULTIPOINT|GEOMETRYCOLLECTION)\s*[ZM]*\s*\(", re.I)
TSPLIB = re.compile(
    r"^[ \t]*((DIMENSION|EDGE_WEIGHT_TYPE)[ \t]*:|TYPE[ \t]*:[ \t]*(A?TSP|HCP)"
    r"|\w+_SECTION[ \t:]*$)",
    re.I | re.M,
)
GML = re.compile(r"^[ \t]*graph\s*\[", re.M)
MATRIX_MARKET_BANNER = re.compile(r"\s*%+[ \t]*MatrixMarket\b(.*)", re.I)
MATRIX_MARKET_SIZES = re.compile(
    r"(?:[ \t]*(?:%.*)?\n)*+[ \t]*" + r"[ \t]+".join([r"([0-9]{1,18})"] * 3) + r"[ \t]*$", re.M
)
DIMACS_COMMENTS = re.compile(r"(?:[ \t]*(?:[c%#].*)?\n)*+", re.I)
DIMACS_PROBLEM_LINE = re.compile(
    r"^[ \t]*p[ \t]+(?:(?:edges?|col|w?cnf)\b|[a-z]+[ \t]+\d+[ \t]+\d).*", re.I | re.M
)
DIMACS_EDGE_LINES = re.compile(r"([en][ \t]+\d+[ \t]+\d+.*\n){2}")
DIMACS_BINARY = re.compile(rb"[ \t]*(\d{1,9})[ \t]*\r?\n(?=c\s|p[ \t]+[a-z])")
EDGE_LIST = re.compile(
    r"\A(.*\n){0,9}?(#.*\b(edges|FromNodeId)\b|\W*(source|src)\W+(target|dst)\W*\n)", re.I
)
EDGE_LIST_SUFFIXES = {".edges", ".edgelist", ".el", ".cites", ".adjlist"}
METIS_SUFFIXES = {".graph", ".metis"}
GEOJSON_TYPES = (
    *("FeatureCollection", "Feature", "GeometryCollection", "Point", "MultiPoint"),
    *("LineString", "MultiLineString", "Polygon", "MultiPolygon"),
)
WEIGHTED_CLAUSES = "it is a formula with weighted clauses (wcnf); only 'p cnf' gives a graph"


def text_format(document: Document) -> str:
    """The format of a text file: by its content and, where that cannot tell, by its name."""
    if research := RESEARCH.match(document.text):
        return "research output" if research[1].lower() == "output" else "research label"
    head = document.text[:HEAD]
    if JSON.match(head):
        tree = document.tree
        return "geojson" if isinstance(tree, dict) and tree.get("type") in GEOJSON_TYPES else "json"
    if XML.match(head):
        return xml_format(document)
    if WKT_COLLECTION.match(head):
        return "wkt"
    if TSPLIB.search(head):
        return "tsplib"
    if MATRIX_MARKET_BANNER.match(head):
        return "matrix market"
    if GML.search(head):
        return "gml"
    # A user who names a table's layout overrules the weaker signs.
    return _table_like_format(document, head) if document.options.holds is None else "text"


def xml_format(document: Document) -> str:
    """The name of the root element, if that is a known format's."""
    tag: str = document.tree.tag
    known = tag in ("gpx", "kml", "graphml")
    require(known, f"it is XML, but <{tag}> is not GPX, KML or GraphML")
    return tag


def _table_like_format(document: Document, head: str) -> str:
    text, suffixes = document.text, document.suffixes
    if _is_dimacs(text, head):
        return "dimacs"
    require(".wcnf" not in suffixes, WEIGHTED_CLAUSES)
    require(".tgf" not in suffixes, "Trivial Graph Format is not read; save it as GraphML")
    if suffixes & METIS_SUFFIXES:
        return "metis"
    if ".mtx" in suffixes and MATRIX_MARKET_SIZES.match(text):
        return "matrix market"
    # Two numbers a row may as well be points, so a named problem overrules these signs.
    if not document.named and (suffixes & EDGE_LIST_SUFFIXES or EDGE_LIST.match(head)):
        return "edge list"
    return "text"


def _is_dimacs(text: str, head: str) -> bool:
    """By the first line after the comments, however long they are, or by an early ``p`` line."""
    start = after_dimacs_comments(text)
    return bool(
        DIMACS_PROBLEM_LINE.match(text, start)
        or DIMACS_EDGE_LINES.match(text, start)
        or DIMACS_PROBLEM_LINE.search(head)
    )


def after_dimacs_comments(text: str) -> int:
    """The position of the first line that is neither blank nor a comment."""
    comments = DIMACS_COMMENTS.match(text)
    return comments.end() if comments else 0


def binary_dimacs_preamble(data: bytes) -> tuple[str, int] | None:
    """A binary DIMACS file's text preamble and the position of its end; None for other files."""
    if match := DIMACS_BINARY.match(data):  # The first line is the preamble's length.
        end = match.end() + int(match[1])
        preamble = data[match.end() : end].decode("latin-1").replace("\r", "")
        if DIMACS_PROBLEM_LINE.search(preamble):
            return preamble, end
    return None
