"""The Numba decorators. Under ``NUMBA_DISABLE_JIT=1`` they leave plain Python, for debugging."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import is_jitted, lower_builtin, type_callable

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILER = f"Numba {numba.__version__}"
# `_nrt`, which turns reference counting off, is the only private name of Numba's in use.
_OPTIONS = {"error_model": "numpy", "_nrt": False}

_stamps: dict[str, int] = {}
"""By module, a checksum of all that goes into its compiled code."""


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and release the GIL.

    Kernels cannot allocate: callers pass in every array. That spares hot loops all reference
    counting, and lets Ctrl-C surface cleanly between two calls.
    """
    return _cached(function)


def reduction(function: Function) -> Function:
    """A ``kernel`` over finite numbers, whose sums may be taken in any order, as SIMD needs."""
    return _cached(function, fastmath={"reassoc", "nsz", "nnan"})


def _cached(function: Function, **options: Any) -> Function:
    if numba.config.DISABLE_JIT:
        return np.errstate(all="ignore")(function)  # Compiled arithmetic wraps around silently.
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS, **options)
    # Numba watches only the kernel's own file, and would keep an edited callee or constant.
    # It names the cache's files after the function, so a stamp in that name expires them.
    name = function.__qualname__
    function.__qualname__ = f"{name}-{_stamp(function):08x}"
    with suppress(RuntimeError):  # No folder is writable, so each process compiles afresh.
        dispatcher.enable_caching()
    function.__qualname__ = name
    return dispatcher


def inline(function: Function) -> Function:
    """A helper that is compiled into the kernels that call it, and never called from Python."""
    _stamp(function)
    return numba.njit(
        function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS
    )


def cache_folder() -> Path | None:
    """A folder among the cached kernels, if any are cached."""
    probe: Any = kernel(lambda: None)
    return Path(probe.stats.cache_path) if is_jitted(probe) and probe.stats.cache_path else None


def _stamp(function: Callable[..., Any]) -> int:
    """Update the stamp of a function's module from its source and from what it has imported."""
    names, module = function.__globals__, function.__module__
    package = module.partition(".")[0]
    siblings = [
        vars(value)
        for value in names.values()
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == package
    ]
    imported = repr([_frozen_among(each) for each in (names, *siblings)]).encode()
    _stamps[module] = zlib.crc32(names["__loader__"].get_data(names["__file__"]) + imported)
    return _stamps[module]


def _frozen_among(names: Mapping[str, object]) -> dict[str, object]:
    frozen = {name: _frozen(value) for name, value in names.items() if not name.startswith("__")}
    return {name: value for name, value in frozen.items() if value is not None}


def _frozen(value: Any) -> object:
    """What Numba builds into a kernel that uses this global, or None if no kernel can."""
    if is_jitted(value):
        return _stamps.get(value.__module__)
    if isinstance(value, tuple):
        return [_frozen(each) for each in value]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, zlib.crc32(value.tobytes())
    if isinstance(value, type):
        return getattr(value, "_fields", None)
    return value if isinstance(value, Number | np.generic | str | bytes) else None


@inline
def signed(value: int | np.integer) -> int:
    """Numba keeps an unsigned value unsigned, and mixing the two kinds gives floats."""
    return int(np.int64(value))


def trailing_zeros(bits: int | np.integer) -> int:
    """The place of the lowest bit that is set. In a kernel this is one instruction."""
    return (int(bits) & -int(bits)).bit_length() - 1


@type_callable(trailing_zeros)  # type: ignore[untyped-decorator]
def _type_trailing_zeros(context: Any) -> Callable[[Any], Any]:
    return lambda bits: bits


@lower_builtin(trailing_zeros, numba.types.Integer)  # type: ignore[untyped-decorator]
def _lower_trailing_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.cttz(arguments[0], context.get_constant(numba.boolean, False))
