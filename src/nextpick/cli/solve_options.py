"""The options of ``nextpick solve`` whose meaning belongs to the instance's problem."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from nextpick.core.errors import InputError, look_up
from nextpick.core.problem import Problem, Solution
from nextpick.core.registry import toolkit_for
from nextpick.core.settings import require
from nextpick.formats.reading import read_solution

# The options that have a flag of their own, and what to say where a problem does not take one.
FLAGS = {
    "complement": "--complement is for graphs",
    **dict.fromkeys(("open", "start", "end"), "--open, --start and --end are for tours"),
}


def adjusted(
    instance: Problem, flags: Mapping[str, str | bool | None], options: Sequence[str]
) -> Problem:
    """The instance as its problem's own options change it.

    Args:
        instance: As it was read.
        flags: The value of each of ``FLAGS``, which is None or False if it was not given.
        options: The ``NAME=VALUE`` of each ``--option``.
    """
    own = toolkit_for(instance.kind).options
    texts = {name: str(flags[name]) for name in FLAGS if flags[name] not in (None, False)}
    for name in texts:
        require(name in own.types, FLAGS[name])
    for option in options:
        name, equals, text = option.partition("=")
        require(bool(own.types), f"{instance.kind} takes no --option")
        is_switch = look_up(own.types, name, "--option") is bool
        require(bool(equals) or is_switch, f"the option {name} needs a value, as in {name}=VALUE")
        require(name not in texts, f"the option {name} is given twice")
        texts[name] = text if equals else "true"
    given = {name: _converted(name, text, own.types[name]) for name, text in texts.items()}
    if not given:
        return instance
    changed: Problem = own.apply(instance, given)
    return changed


def _converted(name: str, text: str, kind: Callable[[str], Any]) -> Any:
    try:
        if kind is bool:
            return look_up({"true": True, "false": False}, text.lower(), "value")
        return kind(text)
    except ValueError as error:
        raise InputError(f"the option {name} cannot be {text!r}: {error}") from None


def initial_solution(path: Path | None, instance: Problem) -> Solution | None:
    """The solution in the file that ``--initial`` names, if it names one."""
    if path is None:
        return None
    readable = toolkit_for(instance.kind).formats.read_solution is not None
    require(readable, "--initial is for tours")
    return read_solution(path, instance)


def share_of(gap: str | None) -> float | None:
    """What ``--gap`` gives, as in ``1%`` or ``0.01``."""
    if gap is None:
        return None
    try:
        share = float(gap.removesuffix("%")) / (100 if gap.endswith("%") else 1)
    except ValueError:
        share = math.nan
    require(0 <= share < 1, f"--gap must be like 1% or 0.01, and below 100%, not {gap!r}")
    return share
