"""Telling a file's format by its content and, where that cannot tell, by its name."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable

from nextpick.core.errors import InputError
from nextpick.core.example import Example
from nextpick.core.problem import Problem
from nextpick.formats import dataset, edge_list, graphs, grid, research, tables, tsplib
from nextpick.formats.graphs import GraphFile
from nextpick.formats.options import TableOptions
from nextpick.formats.text import Source, decode, read_bytes, starts_with
from nextpick.toolkits import toolkit_for
from nextpick.vertex_sets.instance import VertexSetProblem

HEAD = 65_536
METIS_SUFFIXES = {".graph", ".metis"}
RESEARCH_LINE = re.compile(r"\s*[-+.\d][-+.\de \t]*[ \t](output|label)(?!\S)", re.I)


def parse_file(
    file: Source, suffixes: set[str], problem: str | None, options: TableOptions
) -> Iterable[Example]:
    if starts_with(file, b"{", BOM_UTF8 + b"{"):
        options.refuse("a data set")
        return dataset.parse(iter(file))
    data = read_bytes(file)
    if data.startswith(b"\x93NUMPY"):
        array = tables.load_array(data)
        if kind := _graph_problem(problem):
            return [Example(kind(array))]
        return [Example(tables.parse_array(array, options))]
    if data.startswith(b"PK\x03\x04"):
        return [Example(parse_grid(grid.from_workbook(data, options.sheet), problem, options))]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an .xls or a protected workbook; save it as plain .xlsx or CSV")
    text = decode(data)
    if RESEARCH_LINE.match(text):
        options.refuse("a research text file")
        return research.parse(text, _graph_problem(problem))
    return [Example(_parse_text(text, suffixes, problem, options))]


def parse_grid(cells: grid.Grid, problem: str | None, options: TableOptions) -> Problem:
    if _graph_problem(problem):
        options.refuse("an edge list", "sheet")
        return _graph(edge_list.parse_grid(cells), problem)
    return tables.parse_grid(cells, options)


def _parse_text(
    text: str, suffixes: set[str], problem: str | None, options: TableOptions
) -> Problem:
    head = text[:HEAD]
    if tsplib.SIGNATURE.search(head):
        options.refuse("a TSPLIB file")
        return tsplib.parse(text)
    if head.lstrip().lower().startswith(graphs.MATRIX_MARKET):
        parse = graphs.parse_matrix_market
    elif graphs.PROBLEM_LINE.search(head):
        parse = graphs.parse_dimacs
    elif suffixes & METIS_SUFFIXES:
        parse = graphs.parse_metis
    elif _graph_problem(problem) or (
        problem is None and (suffixes & edge_list.SUFFIXES or edge_list.SIGNS.match(head))
    ):
        options.refuse("an edge list", "delimiter")
        return _graph(edge_list.parse_text(text, options.delimiter), problem)
    else:
        return tables.parse_grid(grid.from_text(text, options.delimiter), options)
    options.refuse("a graph file")
    return _graph(parse(text), problem)


def _graph_problem(problem: str | None) -> type[VertexSetProblem] | None:
    kind = None if problem is None else toolkit_for(problem).problem
    return kind if kind is not None and issubclass(kind, VertexSetProblem) else None


def _graph(graph: GraphFile, problem: str | None) -> Problem:
    kind = _graph_problem(problem)
    if kind is None:
        raise InputError(research.WHICH_PROBLEM)
    return kind(graph.edges, graph.weights, size=len(graph.labels), labels=graph.labels)
