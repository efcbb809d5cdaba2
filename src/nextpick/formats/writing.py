"""Writing a result, in the format that the file's name asks for."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nextpick.core.errors import InputError
from nextpick.core.formats import ANY_SUFFIX
from nextpick.core.problem import Problem
from nextpick.core.registry import toolkit_for
from nextpick.core.result import Result
from nextpick.files.atomic import check_target, replacing
from nextpick.files.collecting import without_collecting

# Plain text under one of these names would mislead, so each needs a writer of its own.
NOT_PLAIN_TEXT = (
    *(".gz", ".xls", ".xlsx", ".npy", ".png", ".svg", ".pdf", ".jpg"),
    *(".geojson", ".gpx", ".kml"),
)


def write(path: str | os.PathLike[str], instance: Problem, result: Result) -> None:
    """Write a result atomically, and never over the file that the instance was read from.

    Args:
        path: Its suffix chooses among the problem's formats. Unless the problem says otherwise,
            ``.json`` gets the result's fields and any other name gets one label a line.
        instance: The instance that was solved.
        result: What ``solve`` returned for it.
    """
    target = Path(path)
    check_writable(target, instance)
    writers = _writers(instance)
    writer = writers.get(target.suffix.lower(), writers[ANY_SUFFIX])
    with replacing(target) as draft, without_collecting():
        content = writer(instance, result, target.name)
        if isinstance(content, str):
            draft.write_text(content, encoding="utf-8")
        else:
            draft.write_bytes(content)


def check_writable(path: Path, instance: Problem, *kept: Path | None) -> None:
    """Refuse before the search what ``write`` would refuse after it, or any path in ``kept``."""
    check_target(path, instance.source, *instance.other_sources, *kept)
    suffix, writers = path.suffix.lower(), _writers(instance)
    toolkit_for(instance.kind).formats.check_output(instance, suffix)
    if suffix in NOT_PLAIN_TEXT and suffix not in writers:
        *others, last = (each for each in writers if each != ANY_SUFFIX)
        choices = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"cannot write {suffix}; use {choices}")


def format_json(instance: Problem, result: Result, name: str) -> str:
    """The result's fields as one JSON object."""
    return json.dumps(result.to_dict(), default=str) + "\n"


def format_labels(instance: Problem, result: Result, name: str) -> str:
    """The solution in the user's own names, one a line."""
    return "".join(f"{label}\n" for label in result.labels)


def _writers(instance: Problem) -> dict[str, Callable[[Any, Result, str], str | bytes]]:
    writers = dict(toolkit_for(instance.kind).formats.writers)
    writers.setdefault(".json", format_json)
    writers.setdefault(ANY_SUFFIX, format_labels)
    return writers
