"""From a file to its text."""

import gzip
import zlib
from pathlib import Path

from charset_normalizer import from_bytes

from nextpick.core.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
SIZE_LIMIT = 2 * 1024**3


def read_text(path: Path) -> str:
    """The whole file, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            packed = file.peek(2).startswith(GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(SIZE_LIMIT + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"the gzip data is truncated or damaged ({error})") from None
    except OSError as error:
        raise InputError(str(error.strerror).lower()) from None
    if len(data) > SIZE_LIMIT:
        raise InputError(f"the file holds more than the limit of {SIZE_LIMIT >> 30} GiB")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100.0).best()
    if text is None:
        raise InputError("the file is not text in UTF-8, UTF-16 or cp1252")
    if not (decoded := str(text).strip()):
        raise InputError("the file is empty")
    return decoded
