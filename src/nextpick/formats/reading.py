"""Reading instances and solutions, in any format."""

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from nextpick.core.document import Document, TableOptions
from nextpick.core.errors import InputError
from nextpick.core.example import Example
from nextpick.core.formats import Contents
from nextpick.core.problem import Problem, Solution
from nextpick.core.registry import PROBLEMS, toolkit_for
from nextpick.core.settings import require
from nextpick.files.collecting import without_collecting
from nextpick.files.documents import File, Frame
from nextpick.files.parsed import Parsed
from nextpick.files.signatures import HEAD
from nextpick.files.text import opened, peek, read_bytes, read_text
from nextpick.formats import dataset

# The formats that do not say what they hold.
GENERAL_FORMATS = ("text", "table", "json", "npy")

PathName = str | os.PathLike[str]


def read(
    path: PathName | Any,
    problem: str | None = None,
    *,
    index: int | None = None,
    columns: Sequence[str | int] | None = None,
    name_column: str | int | None = None,
    metric: str | None = None,
    holds: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    distances: PathName | Any = None,
    cost: str | None = None,
    stops: PathName | Iterable[Hashable] | None = None,
) -> Problem:
    """The instance in a file. Where the file is ambiguous, the error names the option to give.

    Args:
        path: A file, which may be gzipped; ``"-"`` for standard input; or a pandas frame.
        problem: Its name, such as ``"mis"``, where the file does not say.
        index: Which instance, counted from 0, where the file holds several.
        columns: By name or by number from 1: a table's coordinates, or its one column of whole
            positions; from, to and cost; or an edge's two ends.
        name_column: Likewise the column of the cities' names.
        metric: Of a table's points. Latitude and longitude columns mean ``"haversine"``.
        holds: A table's layout. For a tour, ``"points"``, ``"vectors"``, ``"strokes"``,
            ``"distances"``, ``"triangle"``, ``"edges"`` or ``"arcs"``; for a graph, ``"edges"``,
            ``"counted-edges"``, ``"neighbours"`` or ``"matrix"``.
        delimiter: The character between cells.
        decimal: The decimal mark, ``"."`` or ``","``.
        sheet: Which of several tables: a workbook's sheet, a JSON key, or a kind of GPX points.
        distances: A second file or frame, with the costs between the places in the first. They are
            joined by name, or else by order. ``holds`` then describes this file.
        cost: Which of several costs to use, such as ``"distance"`` or ``"duration"``.
        stops: The nodes to visit by shortest paths, where the file is a weighted edge list: their
            names, a file of their names, or ``"all"``.
    """
    layout = columns, name_column, metric, holds, delimiter, decimal, sheet
    options = TableOptions(*layout, distances, cost, stops)
    if hasattr(path, "itertuples"):
        with document_at(path, options, problem is not None) as frame:
            return _checked(_contents(frame, problem), problem, 1)[0].instance
    require(isinstance(path, str | os.PathLike), f"cannot read a {type(path).__name__}")
    return read_with_origin(Path(path), problem, index, options).instance


@contextmanager
def document_at(source: PathName | Any, options: TableOptions, named: bool) -> Iterator[Document]:
    """A data frame, or a file whose name then leads the message of any ``InputError``."""
    if hasattr(source, "itertuples"):
        yield Frame(b"", frozenset(), options, named, source)
        return
    require(isinstance(source, str | os.PathLike), f"cannot read a {type(source).__name__}")
    with _naming(source), opened(Path(source)) as file:
        yield _file(Path(source), read_bytes(file), options, named)


def _file(path: Path, data: bytes, options: TableOptions, named: bool) -> File:
    return File(data, frozenset(suffix.lower() for suffix in path.suffixes), options, named)


def read_with_origin(
    path: Path, problem: str | None, index: int | None, options: TableOptions
) -> Parsed:
    """As ``read``, with an account of how the file was understood."""
    require(index is None or index >= 0, "the index must not be negative")
    examples, origin = _read(path, problem, 2 if index is None else index + 1, options)
    with _naming(path):
        if index is None:
            require(len(examples) == 1, "it holds several instances; choose one with --index")
        else:
            require(
                index < len(examples), f"it has no index {index}; the last is {len(examples) - 1}"
            )
    return Parsed(examples[index or 0].instance, origin)


def read_examples(
    path: PathName, problem: str | None = None, limit: int | None = None
) -> list[Example]:
    """The instances in a file, each with any solutions that the file gives for it.

    Args:
        path: A data set, a research text file, or any file that ``read`` takes without options.
        problem: Its name, where the file does not say.
        limit: The most examples to read; by default all.
    """
    return _read(Path(path), problem, limit, TableOptions())[0]


def read_solution(path: PathName, instance: Problem) -> Solution:
    """A feasible solution of ``instance``, from a file in its problem's format for solutions."""
    parse = toolkit_for(instance.kind).formats.read_solution
    if parse is None:
        raise InputError(f"{instance.kind} has no reader for solutions")
    with _naming(path):
        return instance.check(parse(instance, read_text(Path(path))))


def summarise(parsed: Parsed) -> str:
    """One line that says what was read, as in "120 places, haversine, from columns Lat and Lon"."""
    describe = toolkit_for(parsed.instance.kind).formats.describe
    line = f"{describe(parsed.instance)}, from {parsed.origin}"
    # A column's name may hold control characters, which a terminal would obey.
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _read(
    path: Path, problem: str | None, limit: int | None, options: TableOptions
) -> tuple[list[Example], str]:
    if problem is not None:
        toolkit_for(problem)  # An unknown name is no fault of the file's.
    with _naming(path), opened(path) as file, without_collecting():
        if dataset.SIGNATURE.match(peek(file, HEAD)):
            options.refuse("a data set")
            contents = Contents(dataset.parse(iter(file)), "a data set")
        else:
            document = _file(path, read_bytes(file), options, problem is not None)
            contents = _contents(document, problem)
        examples = _checked(contents, problem, limit)
    source = path.absolute()
    for example in examples:
        example.instance.source = source
    return examples, contents.origin


def _contents(document: Document, problem: str | None) -> Contents:
    """What the named problem, or else the first shipped one, finds in the document."""
    name = problem or next(iter(PROBLEMS.shipped))
    reads = toolkit_for(name).formats.read is not None
    require(reads, f"it is not a data set, and {name} reads no other files")
    if contents := _ask(name, document):
        return contents
    if document.format not in GENERAL_FORMATS:  # Another problem can say what the file does hold.
        unnamed = replace(document, named=False)
        for other in PROBLEMS.shipped:
            if other != name and (contents := _ask(other, unnamed)):
                return contents
    raise InputError(f"it is in no format that {name} reads")


def _ask(problem: str, document: Document) -> Contents | None:
    reader = toolkit_for(problem).formats.read
    found = None if reader is None else reader(document)
    return Contents([Example(found)], "the file") if isinstance(found, Problem) else found


def _checked(contents: Contents, problem: str | None, limit: int | None) -> list[Example]:
    """The first examples, which must all be of one problem: the named one, if any."""
    examples = list(islice(contents.examples, limit))
    require(bool(examples), "it holds no instance")
    expected = (examples[0].instance if problem is None else toolkit_for(problem).problem).kind
    for kind in {example.instance.kind for example in examples}:
        require(kind == expected, f"it holds {kind}, not {expected}")
    return examples


@contextmanager
def _naming(path: PathName) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
