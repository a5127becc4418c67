from __future__ import annotations

import glob
import io
import os
import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, MissingFileError, suggest
from metricaudit.core.location import Location

Snapshot = Mapping[Path, Callable[[], bytes]]

_LFS_POINTER = b"version https://git-lfs"
_OLE_CONTAINER = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    """A named file on disk or in a snapshot of a commit, optionally confined to a root."""

    path: Path
    root: Path | None = None
    snapshot: Snapshot | None = field(default=None, compare=False)

    @classmethod
    def at(cls, path: str | os.PathLike[str], root: Path | None = None) -> Source:
        return cls(Path(os.path.abspath(path)), root)

    @property
    def name(self) -> str:
        try:
            return Path(os.path.relpath(self.path, self.root)).as_posix()
        except ValueError:  # on another Windows drive
            return self.path.as_posix()

    @property
    def location(self) -> Location:
        return Location(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def parent(self) -> Source:
        return replace(self, path=self.path.parent)

    def child(self, relative: str) -> Source:
        joined = self.path / relative.replace("\\", "/").replace("\0", "")
        return replace(self, path=Path(os.path.normpath(joined)))

    def is_file(self) -> bool:
        if self.snapshot is not None:
            return self.path in self.snapshot
        return os.path.isfile(self._confined())

    def is_folder(self) -> bool:
        if self.snapshot is not None:
            return any(self.path in path.parents for path in self.snapshot)
        return os.path.isdir(self._confined())

    def glob(self, pattern: str) -> list[Source]:
        """The files and folders that a pattern names below this folder, in natural order."""
        literal = self.child(pattern)
        if literal.is_file() or literal.is_folder():
            return [literal]
        if not glob.has_magic(pattern):
            return []
        if self.snapshot is not None:
            matcher = re.compile(glob_regex(literal.path.as_posix()))
            paths = [path for path in self.snapshot if matcher.fullmatch(path.as_posix())]
            found = [replace(self, path=path) for path in paths]
        else:
            names = glob.iglob(pattern.replace("\\", "/"), root_dir=self.path, recursive=True)
            found = [self.child(name) for name in names]
        # Word and Excel keep a `~$` lock file beside an open document.
        found = [source for source in found if not source.path.name.startswith("~$")]
        return sorted(found, key=lambda source: natural_order(source.path.as_posix()))

    def open(self) -> BinaryIO:
        if not self.is_file():
            raise self.not_found()
        if self.snapshot is not None:
            return io.BytesIO(self.snapshot[self.path]())
        try:
            return self.path.open("rb")
        except OSError as error:
            raise AuditError(f"cannot be read: {error.strerror}", self.location) from error

    def size(self) -> int:
        with self.open() as file:
            return file.seek(0, os.SEEK_END)

    def head(self, size: int) -> bytes:
        with self.open() as file:
            data = file.read(size)
        if data.startswith(_LFS_POINTER):
            raise AuditError(
                "this is a Git LFS pointer, not the file itself",
                Location(self.name, 1),
                "Run `git lfs pull`, or download the real file.",
            )
        return data

    def read_bytes(self, limit: int) -> bytes:
        size = self.size()
        limits.enforce(size, limit, "bytes", self.name)
        return self.head(size)

    def read_text(self, limit: int) -> str:
        return str(decode(self.read_bytes(limit), self.name))

    def read_office_file(self) -> bytes:
        """The bytes of a zipped Office file, refused if encrypted or huge when unzipped."""
        data = self.read_bytes(limits.REPORT_BYTES)
        if data.startswith(_OLE_CONTAINER):
            raise AuditError(
                "this file is encrypted, or in an Office format from before 2007",
                self.location,
                f"Remove the password and save it as {self.suffix}.",
            )
        members = checked_zip(io.BytesIO(data), self.name).infolist()
        markup = sum(m.file_size for m in members if m.filename.endswith(".xml"))
        limits.enforce(markup, limits.UNZIPPED_XML_BYTES, "unzipped bytes", self.name)
        return data

    def not_found(self, declared_at: Location | None = None) -> MissingFileError:
        try:
            siblings = sorted(os.listdir(self.parent._confined()))
        except (OSError, AuditError):
            siblings = []
        help = suggest(self.path.name, siblings) if siblings else "Check the path."
        return MissingFileError(f"no such file: {self.name}", declared_at, help)

    def _confined(self) -> Path:
        if self.root and not Path(os.path.realpath(self.path)).is_relative_to(self.root.resolve()):
            raise AuditError("this path leads outside the submission's folder", self.location)
        return self.path


def decode(data: bytes, path: str) -> CharsetMatch:
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise AuditError("this is not a text file", Location(path), "Save it as UTF-8 text.")
    return match


def checked_zip(file: BinaryIO, path: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise AuditError(
            "this file is corrupt, or not what its name says",
            Location(path),
            "Save or download it again.",
        ) from error
    members = archive.infolist()
    limits.enforce(len(members), limits.ZIP_MEMBERS, "zipped files", path)
    limits.enforce(sum(m.file_size for m in members), limits.UNZIPPED_BYTES, "unzipped bytes", path)
    return archive


def glob_regex(pattern: str) -> str:
    wildcards = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/|\*|\?)", pattern)
    return "".join(wildcards.get(part) or re.escape(part) for part in parts)


def natural_order(text: str) -> list[tuple[int, str]]:
    """A sort key that puts `seed2` before `seed10`."""
    parts = re.split(r"([0-9]{1,18})", text)
    return [(int(part), "") if index % 2 else (-1, part) for index, part in enumerate(parts)]
