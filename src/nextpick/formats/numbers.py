"""Numbers separated by white space."""

import numpy as np

from nextpick.core.arrays import Floats
from nextpick.core.errors import InputError


def parse_numbers(text: str, where: str) -> Floats:
    try:
        return np.array(text.split(), np.float64)
    except ValueError as error:
        raise InputError(
            f"{where}: {str(error).replace('string to float', 'to a number')}"
        ) from None
