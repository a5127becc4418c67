"""Reading a user's files: on disk, in a commit or in a zip, and within limits."""

from __future__ import annotations

import glob
import io
import os
import re
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from functools import cached_property, partial
from pathlib import Path
from typing import IO, BinaryIO

from charset_normalizer import CharsetMatch, from_bytes

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, MissingFileError, suggest
from metricaudit.core.file_names import natural_order
from metricaudit.core.location import Location

Snapshot = Mapping[Path, Callable[[], bytes]]

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAVE_AS_UTF_8 = "Save it as UTF-8 text."
# Near its start, a run of ASCII letters that each have a zero byte. It may be valid UTF-8 as well.
_UNMARKED_UTF_16 = re.compile(rb"(?!\xff\xfe|\xfe\xff)[^\n]{0,400}?(?:[\n\r -~]\0){4}")
_LFS_POINTER = b"version https://git-lfs"
_OLE_CONTAINER = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Overlay:
    """How the files to audit differ from those on disk, as a commit in the making does."""

    hidden: frozenset[Path] = frozenset()
    stored: Snapshot = field(default_factory=dict)  # read in place of the disk
    looked_for: set[Path] = field(default_factory=set)  # every file so far, found or not

    @cached_property
    def folders(self) -> Mapping[Path, set[str]]:
        """The names that the stored files add to each folder."""
        names: dict[Path, set[str]] = {}
        for path in self.stored:
            for step in (path, *path.parents[:-1]):
                names.setdefault(step.parent, set()).add(step.name)
        return names


@dataclass(frozen=True)
class Source:
    """A named file on disk or in a snapshot of a commit or zip, optionally confined to a root."""

    path: Path
    root: Path | None = None
    snapshot: Snapshot | None = field(default=None, compare=False)
    overlay: Overlay | None = field(default=None, compare=False, repr=False)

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

    @property
    def is_stored(self) -> bool:
        """Whether it is read from an overlay, whatever the disk holds."""
        return self.overlay is not None and self.path in self.overlay.stored

    @property
    def is_hidden(self) -> bool:
        return self.overlay is not None and self.path in self.overlay.hidden

    def child(self, relative: str) -> Source:
        joined = self.path / relative.replace("\\", "/").replace("\0", "")
        return replace(self, path=Path(os.path.normpath(joined)))

    def is_file(self) -> bool:
        if self.snapshot is not None:
            return self.path in self.snapshot
        if self.overlay:
            self.overlay.looked_for.add(self.path)
        return self.is_stored or (os.path.isfile(self._confined()) and not self.is_hidden)

    def is_folder(self) -> bool:
        if self.snapshot is not None:
            return any(self.path in path.parents for path in self.snapshot)
        if self.overlay and self.path in self.overlay.folders:
            return True
        return os.path.isdir(self._confined())

    def glob(self, pattern: str) -> list[Source]:
        """The files and folders that a pattern names below this folder, in natural order."""
        literal = self.child(pattern)
        if literal.is_file() or literal.is_folder():
            return [literal]
        if not glob.has_magic(pattern):
            return []
        # One step at a time, so that no folder outside the root is ever listed.
        found = [self]
        parts = Path(pattern.replace("\\", "/")).parts
        for part in (*parts, "*") if parts[-1] == "**" else parts:
            found = list(dict.fromkeys(step for folder in found for step in folder._step(part)))
        found = [source for source in found if source.is_file() or source.is_folder()]
        return sorted(found, key=lambda source: natural_order(source.path.as_posix()))

    def unzipped(self) -> Source:
        """This zip file as a folder, which nothing inside it can lead out of."""
        archive = checked_zip(io.BytesIO(self.read_bytes(limits.WHOLE_FILE_BYTES)), self.name)

        def content(member: zipfile.ZipInfo) -> bytes:
            try:
                with archive.open(member) as file:
                    return file.read(member.file_size)
            except Exception as error:  # each kind of damage has an exception of its own
                state = "encrypted" if member.flag_bits & 1 else "corrupt, or packed in a rare way"
                message, help = f"{member.filename} in this zip is {state}", "Zip it again."
                raise AuditError(message, self.location, help) from error

        files = [member for member in archive.infolist() if not member.is_dir()]
        members = {self.child(member.filename).path: member for member in files}
        inside = {
            path: partial(content, member)
            for path, member in members.items()
            if self.path in path.parents and "__MACOSX" not in path.parts
        }
        return Source(self.path, self.path, inside)

    def open(self) -> BinaryIO:
        if not self.is_file():
            raise self.not_found()
        if self.snapshot is not None:
            return io.BytesIO(self.snapshot[self.path]())
        if self.overlay and self.is_stored:
            return io.BytesIO(self.overlay.stored[self.path]())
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
            raise MissingFileError(
                f"{self.name} is a Git LFS pointer, not the file itself",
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
        parts = checked_zip(io.BytesIO(data), self.name).infolist()
        markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        limits.enforce(markup, limits.UNZIPPED_XML_BYTES, "unzipped bytes", self.name)
        return data

    def not_found(self, declared_at: Location | None = None) -> MissingFileError:
        try:
            siblings = sorted(self.parent._listing())
        except AuditError:
            siblings = []
        help = suggest(self.path.name, siblings) if siblings else "Check the path."
        if self.is_hidden:
            help = "It is on disk, but not in the commit. `git add` it, or list it in .gitignore."
        return MissingFileError(f"no such file: {self.name}", declared_at, help)

    def _step(self, part: str) -> list[Source]:
        """What one part of a pattern names in this folder."""
        if not glob.has_magic(part):
            return [self.child(part)]
        # Word and Excel keep a `~$` lock file beside an open document.
        hidden = "~$" if part.startswith(".") else ("~$", ".")
        names = [name for name in self._listing() if not name.startswith(hidden)]
        if part != "**":
            matches = [name for name in names if name == part or fnmatch(name, part)]
            return [replace(self, path=self.path / name) for name in matches]
        inside = [replace(self, path=self.path / name) for name in names]
        folders = [item for item in inside if not os.path.islink(item.path) and item.is_folder()]
        limits.enforce(len(self.path.parts), limits.FOLDER_DEPTH, "levels of folders", self.name)
        return [self, *(below for folder in folders for below in folder._step(part))]

    def _listing(self) -> list[str]:
        folder = self._confined()
        if self.snapshot is not None:
            depth = len(folder.parts)
            below = (path.parts for path in self.snapshot if path != folder)
            return list({parts[depth] for parts in below if parts[:depth] == folder.parts})
        try:
            names = os.listdir(folder)
        except OSError:
            names = []
        if self.overlay is None:
            return names
        shown = {name for name in names if folder / name not in self.overlay.hidden}
        return list(shown.union(self.overlay.folders.get(folder, ())))

    def _confined(self) -> Path:
        # A snapshot holds no links, and what is on disk today says nothing about it.
        real = os.path.realpath if self.snapshot is None else os.path.abspath
        if self.root and not Path(real(self.path)).is_relative_to(real(self.root)):
            raise AuditError("this path leads outside the submission's folder", self.location)
        return self.path


def decode(data: bytes, path: str) -> CharsetMatch:
    # The library judges a sample by how much it looks like prose, which garbles tables and
    # formulas. With an empty sample it takes the first encoding in which the bytes are valid.
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if _UNMARKED_UTF_16.match(data):
        message = "this file's encoding is UTF-16 without a byte order mark"
        raise AuditError(message, Location(path), _SAVE_AS_UTF_8)
    if match is None:
        raise _not_decoded(data, path)
    return match


def _not_decoded(data: bytes, path: str) -> AuditError:
    message, line = "this file's encoding is not UTF-8, UTF-16 or Windows-1252", None
    if b"\0" in data:
        return AuditError(f"{message}, or it is not a text file", Location(path), _SAVE_AS_UTF_8)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message += f": the first byte that is not UTF-8 is 0x{data[error.start]:02X}, on this line"
    return AuditError(message, Location(path, line), _SAVE_AS_UTF_8)


def checked_zip(file: IO[bytes], path: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise AuditError(
            "this file is corrupt, or not what its name says",
            Location(path),
            "Save or download it again.",
        ) from error
    sizes = [member.file_size for member in archive.infolist()]
    limits.enforce(len(sizes), limits.ZIP_MEMBERS, "zipped files", path)
    limits.enforce(sum(sizes), limits.UNZIPPED_BYTES, "unzipped bytes", path)
    return archive
