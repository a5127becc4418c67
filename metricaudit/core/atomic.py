"""Writing a file so that nobody sees half of it."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    """Write or replace a file in one step. It keeps its permissions, and a link stays a link."""
    path = Path(os.path.realpath(path))
    temporary = path.with_name(f".metricaudit-{os.urandom(8).hex()}")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
