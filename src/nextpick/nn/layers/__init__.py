"""One architecture per module. The module's name is the architecture's.

In the equations h_i is a node's state, ``(n, width)``, e_ij is the state of the edge from j
into i, and j runs over the neighbours of i.
"""

import importlib
import pkgutil

from nextpick.core.errors import look_up
from nextpick.nn.parts import Layer

ARCHITECTURES = {
    module.name: f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__)
}


def layer_class(architecture: str) -> type[Layer]:
    module = importlib.import_module(look_up(ARCHITECTURES, architecture, "architecture"))
    own = (
        each for each in vars(module).values() if getattr(each, "__module__", "") == module.__name__
    )
    return next(each for each in own if isinstance(each, type) and issubclass(each, Layer))
