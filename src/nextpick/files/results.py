"""A journal of results, each filed under a digest of its instance and options."""

import json
import math
from collections.abc import Iterator, KeysView
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

from nextpick.core.errors import InputError
from nextpick.core.problem import Problem
from nextpick.core.result import Result, Stage, Status
from nextpick.core.settings import from_table, require
from nextpick.files.journal import DAMAGE, resume

HEADER = {"format": "nextpick-results", "format_version": 1}
# These fields come from the instance again, since JSON cannot hold every name.
USERS_NAMES = ("labels", "walk")


class ResultJournal:
    """The results that a journal holds. A missing file is begun."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._records: dict[str, tuple[int, Any]] = {}
        lines = resume(path, HEADER, lambda header: header == HEADER, "is not a journal of results")
        for number, line in enumerate(lines, start=2):
            if line.strip():
                with self._reading(number):
                    key, record = json.loads(line)
                    require(isinstance(key, str), "it has no key")
                    self._records[key] = number, record

    @property
    def keys(self) -> KeysView[str]:
        return self._records.keys()

    def find(self, key: str, instance: Problem) -> Result | None:
        if key not in self._records:
            return None
        number, record = self._records[key]
        with self._reading(number):
            return _result(record, instance)

    @contextmanager
    def _reading(self, number: int) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"the journal {self._path} is damaged at line {number} ({cause}); "
                "delete that line to keep the other results"
            ) from None


def result_line(key: str, result: Result) -> str:
    record = {name: each for name, each in result.to_dict().items() if name not in USERS_NAMES}
    return json.dumps([key, record]) + "\n"


def _result(record: dict[str, Any], instance: Problem) -> Result:
    solution = instance.check(record["solution"])
    objective = instance.objective(solution)
    # Or a changed solution could keep the status of the one that was proved.
    require(math.isclose(objective, record["objective"]), "its solution has another objective")
    require(record["status"] in get_args(Status), "its status is unknown")
    return Result(
        solution=solution,
        labels=instance.labels_of(solution),
        objective=objective,
        bound=None if record["bound"] is None else float(record["bound"]),
        status=record["status"],
        seconds=float(record["seconds"]),
        stages=tuple(from_table(Stage, stage) for stage in record["stages"]),
        trace=tuple((float(seconds), float(value)) for seconds, value in record["trace"]),
        walk=instance.walk_of(solution),
    )
