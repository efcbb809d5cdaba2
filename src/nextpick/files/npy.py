"""NumPy's file of one array."""

import io
import math

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from nextpick.core.errors import InputError
from nextpick.core.settings import require
from nextpick.files.parsed import mismatch

MAGIC = b"\x93NUMPY"


def load_array(data: bytes, flat: bool = False) -> NDArray[np.generic]:
    """An .npy file's 2-D array, or if ``flat`` a 1-D one too. Nothing is unpickled."""
    file = io.BytesIO(data)
    try:
        read_header = (
            npy.read_array_header_1_0
            if npy.read_magic(file) == (1, 0)
            else npy.read_array_header_2_0
        )
        shape, by_column, kind = read_header(file)
    except Exception as error:  # NumPy lets its tokenizer's errors through.
        raise InputError(f"its .npy header is damaged ({error})") from None
    require(kind.kind in "biuf", f"it holds {kind} values, not plain numbers")
    usable = len(shape) in (2 - flat, 2) and min(shape) > 0
    require(usable, f"its array must be a table, not of shape {shape}")
    found, promised = len(data) - file.tell(), math.prod(shape) * kind.itemsize
    require(found == promised, mismatch(found, promised, "bytes of numbers"))
    return np.frombuffer(data, kind, offset=file.tell()).reshape(
        shape, order="F" if by_column else "C"
    )
