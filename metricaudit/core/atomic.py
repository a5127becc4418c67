"""Every file is written here: whole or not at all, and never over a person's work."""

from __future__ import annotations

import errno
import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path

BLANK_SEAL = "metricaudit-" + "0" * 64

_SEAL = re.compile(rb"metricaudit-[0-9a-f]{64}")
_NOT_WRITTEN = "cannot be written: "


def create_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write a file that must not exist yet."""
    with _naming(path):
        file = open(path, "xb", opener=partial(os.open, mode=mode))  # noqa: SIM115
        try:
            with file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            path.unlink()
            raise


def replace_file(path: Path, data: bytes) -> None:
    """Put a new file under this name. What a link of that name leads to is left alone."""
    with _naming(path), _draft(path, data) as draft:
        if _is_plain_file(path):
            with suppress(PermissionError):
                _copy_access(path, draft)
        os.replace(draft, path)


def edit_file(path: Path, data: bytes) -> None:
    """Change a person's file. It keeps its owner and permissions, and every link still shows it."""
    real = Path(os.path.realpath(path))
    with _naming(path):
        if not real.exists():
            return replace_file(real, data)
        if not os.access(real, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        if real.stat().st_nlink > 1 or not _swapped(real, data):
            _overwrite(real, data)


def set_aside(path: Path) -> Path:
    """Rename `summary.csv` to `summary.kept.csv`, or to the next such name that is free."""
    endings = ("kept" if number == 1 else f"kept-{number}" for number in count(1))
    names = (path.with_name(f"{path.stem}.{ending}{path.suffix}") for ending in endings)
    with _naming(path):
        return path.rename(next(name for name in names if not os.path.lexists(name)))


def replace_sealed(path: Path, data: bytes) -> str | None:
    """For a file that is copied about alone: its `BLANK_SEAL` becomes the digest of the rest.

    A file in the way whose seal does not fit is set aside, and the notice of that is returned.
    """
    notice = None
    if _is_plain_file(path) and not (
        _SEAL.search(old := path.read_bytes()) and old == _sealed(old)
    ):
        notice = f"{path} may be your own work, so it is kept as {set_aside(path).name}"
    replace_file(path, _sealed(data))
    return notice


class OutputFolder:
    """Files that a command writes again on each run.

    A hidden record holds their digests, which tell them from what a person wrote or changed.
    """

    def __init__(self, path: Path, command: str) -> None:
        self.path = path
        self.record = self.record_in(path, command)
        self.notices: list[str] = []
        self._written: set[str] = set()
        self._digests: dict[str, object] = {}
        with suppress(OSError, ValueError, TypeError):  # without a record, no file counts as ours
            self._digests = dict(json.loads(self.record.read_bytes()))

    @staticmethod
    def record_in(folder: Path, command: str) -> Path:
        return folder / f".metricaudit-{command}"

    def has_written(self, name: str) -> bool:
        """On any run, whatever has become of the file since."""
        return name in self._digests

    def holds(self, path: Path) -> bool:
        """Whether this is the command's own output."""
        here = Path(os.path.abspath(self.path))
        is_written = path.parent == here and self.has_written(path.name)
        return is_written or path == here

    def write(self, name: str, data: bytes) -> None:
        path = self.path / name
        self.path.mkdir(parents=True, exist_ok=True)
        if _is_plain_file(path) and not self._is_untouched(path) and path.read_bytes() != data:
            why = "was changed" if self.has_written(name) else "may be your own"
            self.notices.append(f"{path} {why}, so it is kept as {set_aside(path).name}")
        replace_file(path, data)
        self._written.add(name)
        self._digests[name] = _digest(data)
        self._save_record()

    def remove_outdated(self) -> None:
        """Remove what only earlier runs wrote, unless somebody has changed it."""
        outdated = self._digests.keys() - self._written
        for path in sorted(self.path.iterdir()):
            if path.name not in outdated or not _is_plain_file(path) or self._was_renamed(path):
                continue
            if self._is_untouched(path):
                path.unlink()
            else:
                self.notices.append(f"{path} is out of date, but was changed, so it is left there")
        self._digests = {name: self._digests[name] for name in self._written}
        self._save_record()

    def _was_renamed(self, path: Path) -> bool:
        """A disk that ignores case may list a file of this run under its earlier name."""
        alike = (name for name in self._written if name.casefold() == path.name.casefold())
        return any(path.samefile(self.path / name) for name in alike)

    def _is_untouched(self, path: Path) -> bool:
        digest = self._digests.get(path.name)
        return digest is not None and digest == _digest(path.read_bytes())

    def _save_record(self) -> None:
        replace_file(self.record, json.dumps(self._digests, indent=0, sort_keys=True).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _sealed(data: bytes) -> bytes:
    digest = _digest(_SEAL.sub(BLANK_SEAL.encode(), data))
    return _SEAL.sub(f"metricaudit-{digest}".encode(), data)


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """A full disk names no file, and other errors name the draft."""
    try:
        yield
    except OSError as error:
        why = str(error.strerror or error).removeprefix(_NOT_WRITTEN)
        raise OSError(error.errno, _NOT_WRITTEN + why, str(path)) from error


@contextmanager
def _draft(beside: Path, data: bytes) -> Iterator[Path]:
    draft = beside.with_name(f".metricaudit-{os.urandom(8).hex()}")
    create_file(draft, data, 0o600 if _is_plain_file(beside) else 0o666)  # the file may be private
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(path: Path, draft: Path) -> None:
    shutil.copymode(path, draft)
    old, new = path.stat(), draft.stat()
    if sys.platform != "win32" and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        os.chown(draft, old.st_uid, old.st_gid)


def _swapped(path: Path, data: bytes) -> bool:
    """Not where the folder is read-only, the file is a mount, or its owner cannot be kept."""
    try:
        with _draft(path, data) as draft:
            _copy_access(path, draft)
            os.replace(draft, path)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS):
            raise
        return False
    return True


def _overwrite(path: Path, data: bytes) -> None:
    """In place. The file grows first, so a full disk shows before any old byte is changed."""
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(data[size:])
    except OSError:
        os.truncate(path, size)
        raise
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
