"""From a file to its text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from nextpick.core.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
SIZE_LIMIT = 2 * 1024**3


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """The file's bytes, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip data is truncated or damaged ({error})") from None
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None


def read_text(path: Path) -> str:
    with opened(path) as file:
        return decode(file)


def decode(file: io.BufferedIOBase) -> str:
    """All that is left of a file, with any kind of line ending as ``\\n``."""
    data = file.read(SIZE_LIMIT + 1)
    if len(data) > SIZE_LIMIT:
        raise InputError(f"the file holds more than the limit of {SIZE_LIMIT >> 30} GiB")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100.0).best()
    if text is None:
        raise InputError("the file is not text in UTF-8, UTF-16 or cp1252")
    if not (decoded := io.StringIO(str(text), newline=None).read().strip()):
        raise InputError("the file is empty")
    return decoded
