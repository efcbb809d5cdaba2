"""Reading a file of any format. The format is told by the content, not the name."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from nextpick.core.arrays import Ints
from nextpick.core.errors import InputError
from nextpick.core.example import Example
from nextpick.core.problem import Problem
from nextpick.core.settings import require
from nextpick.formats import dataset, research, tsplib
from nextpick.formats.text import decode, opened, read_text
from nextpick.toolkits import toolkit_for
from nextpick.tsp.instance import TSP

PathName = str | os.PathLike[str]


def read(path: PathName, problem: str | None = None, index: int | None = None) -> Problem:
    """The instance in a file, which may be gzipped.

    Args:
        path: A TSPLIB file, a research text file or a data set.
        problem: ``"tsp"``, ``"mis"`` or ``"mvc"``, where the file does not say.
        index: Which instance, counted from 0, where the file holds several.
    """
    require(index is None or index >= 0, "the index must not be negative")
    examples = read_examples(path, problem, 2 if index is None else index + 1)
    with _naming(path):
        if index is None:
            require(len(examples) == 1, "it holds several instances; choose one by its index")
            return examples[0].instance
        require(index < len(examples), f"it has no index {index}; the last is {len(examples) - 1}")
        return examples[index].instance


def read_examples(
    path: PathName, problem: str | None = None, limit: int | None = None
) -> list[Example]:
    """A file's instances, or its first ``limit``, each with any solutions that the file gives."""
    if problem is not None:
        toolkit_for(problem)
    with _naming(path), opened(Path(path)) as file:
        is_data_set = file.peek(4).removeprefix(BOM_UTF8).startswith(b"{")
        found = dataset.parse(iter(file)) if is_data_set else _parse(decode(file), problem)
        examples = list(islice(found, limit))
        require(bool(examples), "it holds no instance")
        for kind in {example.instance.kind for example in examples}:
            expected = problem or examples[0].instance.kind
            require(kind == expected, f"it holds {kind}, not {expected}")
        return examples


def read_tour(path: PathName, instance: TSP) -> Ints:
    """The solution in a TSPLIB tour file."""
    with _naming(path):
        return tsplib.parse_tour(read_text(Path(path)), instance)


def _parse(text: str, problem: str | None) -> Iterator[Example]:
    if tsplib.SIGNATURE.search(text, endpos=4096):
        return iter([Example(tsplib.parse(text))])
    if research.MARKER.search(text):
        return research.parse(text, problem)
    raise InputError("it is truncated, or is not a TSPLIB file, a research text file or a data set")


@contextmanager
def _naming(path: PathName) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
