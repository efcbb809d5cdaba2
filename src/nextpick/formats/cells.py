"""Numbers as people type them into tables."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from nextpick.core.arrays import Floats
from nextpick.core.errors import InputError

# A minus sign, and the spaces and apostrophes that group thousands.
TYPOGRAPHY = str.maketrans("\u2212\u2013", "--", "\u00a0\u202f\u2009'\u2019")
WHOLE = r"([1-9]\d{{0,2}}([{group} ]\d{{3}})+|\d+)"
NUMBER = "[-+]?(" + WHOLE + r"({mark}\d*)?|{mark}\d+)(e[-+]?\d+)?|\+?inf(inity)?"
PATTERNS = {
    ".": re.compile(NUMBER.format(group=",", mark=r"\."), re.I | re.A),
    ",": re.compile(NUMBER.format(group=".", mark=","), re.I | re.A),
}
HEMISPHERE = re.compile(r"([\d.,]+)\s*°?\s*([NSEW])|([NSEW])\s*([\d.,]+)\s*°?", re.I)


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell.translate(TYPOGRAPHY)) for pattern in PATTERNS.values())


def parse_cells(
    cells: list[str], where: Callable[[int], str], decimal: str | None, delimiter: str
) -> tuple[Floats, str]:
    """The numbers, and their decimal mark. All cells must agree on it, and leave no doubt."""
    # Where semicolons part the cells, 1.250 may well be a thousand and more.
    if decimal == "." or (decimal is None and delimiter != ";"):
        with suppress(ValueError):
            if not np.isnan(numbers := np.array(cells, np.float64)).any():
                return numbers, "."
    cells = [cell.translate(TYPOGRAPHY) for cell in cells]
    faults = {mark: _first_fault(cells, mark) for mark in decimal or PATTERNS}
    readings = {mark: _read(cells, mark) for mark, fault in faults.items() if fault is None}
    if not readings:
        index = max(fault for fault in faults.values() if fault is not None)
        if is_number(cells[index]):
            raise InputError(
                f"{where(index)}: {cells[index]!r} has another decimal mark than the rest"
            )
        raise InputError(
            f"{where(index)}: "
            + (f"{cells[index]!r} is not a number" if cells[index] else "it is empty")
        )
    if len(readings) == 2:
        for index in np.flatnonzero(readings["."] != readings[","]).tolist():
            raise InputError(
                f"{where(index)}: {cells[index]!r} may be {readings['.'][index]:g} or "
                f"{readings[','][index]:g}; name the decimal mark with --decimal"
            )
    mark = next(iter(readings))
    return readings[mark], mark


def parse_degrees(
    cells: list[str], where: Callable[[int], str], decimal: str | None
) -> tuple[Floats, str]:
    """Angles have no thousands, so a comma is a decimal mark. They may end in ° or a hemisphere."""
    with suppress(InputError):
        if not any("," in cell for cell in cells):
            return parse_cells(cells, where, ".", "")
    mark = decimal or ("," if any("," in cell for cell in cells) else ".")
    return parse_cells([_signed(cell).replace(",", ".") for cell in cells], where, ".", "")[0], mark


def _signed(cell: str) -> str:
    if match := HEMISPHERE.fullmatch(cell):
        return "-" * ((match[2] or match[3]) in "SWsw") + (match[1] or match[4])
    return cell.removesuffix("°").strip()


def _first_fault(cells: list[str], mark: str) -> int | None:
    matches = PATTERNS[mark].fullmatch
    return next((index for index, cell in enumerate(cells) if not matches(cell)), None)


def _read(cells: list[str], mark: str) -> Floats:
    plain = str.maketrans(mark, ".", " " + ",."[mark == ","])
    return np.array([cell.translate(plain) for cell in cells], np.float64)
