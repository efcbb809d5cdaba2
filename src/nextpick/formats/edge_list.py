"""Graphs as two vertices to a line. Further columns are passed over."""

import io
import re

import numpy as np

from nextpick.core.arrays import Ints
from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.formats import grid as grids
from nextpick.formats.graphs import GraphFile
from nextpick.formats.grid import Grid
from nextpick.formats.sheet import labels_from

COMMENT = re.compile(r"^[ \t]*[#%].*|\Ahttps?://\S+$", re.M)
HEADERS = re.compile(r"(source|src|from|u|(node|vertex)[ _]?[1a])[ _]?(node)?[ _]?(id)?", re.I)
# What gives away a graph where a list of points was expected.
SIGNS = re.compile(
    r"\A(.*\n){0,9}?(#.*\b(edges|FromNodeId)\b|\W*(source|src)\W+(target|dst)\b)", re.I
)
SUFFIXES = {".edges", ".edgelist", ".el", ".cites"}


def parse_text(text: str, delimiter: str | None) -> GraphFile:
    text = COMMENT.sub("", text)
    require(bool(text.strip()), "it holds no edges")
    try:  # Large files are plain numbers, which NumPy reads far faster.
        ends = np.loadtxt(io.StringIO(text), np.int64, None, delimiter, usecols=(0, 1), ndmin=2)
    except ValueError:
        return parse_grid(grids.from_text(text, delimiter))
    return _numbered(ends)


def parse_grid(grid: Grid) -> GraphFile:
    require(bool(grid.rows), "it holds no edges")
    above_numbers = len(grid.rows) > 1 and all(
        row[0].isdecimal() != (index == 0) for index, row in enumerate(grid.rows)
    )
    body = grid.below(1) if above_numbers or HEADERS.fullmatch(grid.rows[0][0]) else grid
    for row, line in zip(body.rows, body.lines, strict=True):
        require(len(row) > 1 and all(row[:2]), f"line {line} does not name two vertices")
    names = labels_from([cell for row in body.rows for cell in row[:2]])
    if names and isinstance(names[0], int):
        return _numbered(np.array(names).reshape(-1, 2))
    number = {name: index for index, name in enumerate(dict.fromkeys(names))}
    return GraphFile(
        np.array([number[name] for name in names], np.int64).reshape(-1, 2), list(number)
    )


def _numbered(ends: Ints) -> GraphFile:
    """Only the vertices that are named exist, in ascending order."""
    if len(ends) > 1 and ends[0, 1] == len(ends) - 1 and ends[0, 0] >= ends[1:].max():
        raise InputError(
            "its first line may be an edge or the counts of vertices and edges; "
            "if the counts, start that line with #"
        )
    labels, edges = np.unique(ends, return_inverse=True)
    return GraphFile(edges.reshape(-1, 2), labels.tolist())
