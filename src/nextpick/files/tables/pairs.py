"""Tables whose rows each join two named things: a graph's edges, or legs between cities."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from nextpick.core.document import Grid, TableOptions
from nextpick.core.errors import InputError
from nextpick.files.tables import columns
from nextpick.files.tables.cells import is_number, is_whole, labels_from, without_point
from nextpick.runtime.arrays import Ints

HEADER_SEARCH_ROWS = 10
SAMPLED_ROWS = 1000
NO_NAME = re.compile(r"#?n/?a|nan|null|none|totals?|#\w+!|\?|-", re.I)


def find_header(grid: Grid, options: TableOptions) -> int | None:
    """The row that names the two ends, by their usual names or by the user's."""
    wanted = options.columns
    if wanted is not None and all(str(each).isdecimal() for each in wanted):
        return None
    for index, row in enumerate(grid.rows[:HEADER_SEARCH_ROWS]):
        if not any(map(is_number, row)) and (
            columns.ends(row) if wanted is None else columns.all_named(row, wanted)
        ):
            below = grid.rows[index + 1 : SAMPLED_ROWS]
            # Two vertices may be called start and end. Then they are on other edges too.
            is_edge = len(row) == 2 and any(
                other != row and set(other) & set(row) for other in below
            )
            return None if is_edge else index
    return None


def number(body: Grid, ends: Sequence[int], what: str) -> tuple[Ints, Sequence[Hashable]]:
    """Each row's two ends as indices, and the names that those stand for."""
    names = [""] * (2 * len(body.rows))
    names[::2], names[1::2] = map(body.column, ends)
    if "" in names:
        raise InputError(f"{body.where(names.index('') // 2)} does not name two {what}")
    indices, labels = number_names(names)
    if isinstance(labels[0], str):
        words = [label for label in map(str, labels) if not is_whole(label)]
        if words and len(words) < len(labels) and all(map(NO_NAME.fullmatch, words)):
            row = body.where(names.index(words[0]) // 2)
            raise InputError(f"{row} has {words[0]!r} where the others name {what} by number")
    return indices.reshape(-1, 2), labels


def number_names(names: list[str]) -> tuple[Ints, Sequence[Hashable]]:
    """An index for each name. Numbers come in ascending order, and words as they first appear."""
    distinct = list(dict.fromkeys(names))
    place = {name: index for index, name in enumerate(distinct)}
    indices = np.fromiter(map(place.__getitem__, names), np.int64, len(names))
    labels = labels_from(list(map(without_point, distinct)))
    if not labels or isinstance(labels[0], str):
        # An accented letter can be stored in two ways that look the same.
        composed = [unicodedata.normalize("NFC", name) for name in distinct]
        if composed == distinct:
            return indices, distinct
        merged, labels = number_names(composed)
        return merged[indices], labels
    ascending, order = np.unique(np.array(labels), return_inverse=True)
    return order[indices], ascending.tolist()


def check_spellings(names: Iterable[str], what: str, option: str) -> None:
    """Refuse two names that are more likely one, spelt in two ways."""
    spellings: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
        # Short names may well differ in nothing but case.
        if len(plain) > 2 and (other := spellings.setdefault(plain, name)) != name:
            raise InputError(
                f"{other!r} and {name!r} may be one {what}; spell them alike, "
                f"or say {option} if they are two"
            )
