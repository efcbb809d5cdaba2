"""The errors that callers are meant to catch."""

from collections.abc import Mapping
from typing import TypeVar

from nextpick.core.result import Result

T = TypeVar("T")


class InputError(ValueError):
    """An instance, file or option cannot be used. The message names the cause."""


class NoSolutionError(InputError):
    """The forbidden edges leave no tour, or none was found in time. The message says which."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a solve. ``result`` holds the best solution found."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result


def look_up(options: Mapping[str, T], name: str, what: str) -> T:
    """The option called ``name``, or an error that lists the options."""
    if name not in options:
        raise InputError(f"unknown {what} {name!r}; choose from {', '.join(options)}")
    return options[name]
