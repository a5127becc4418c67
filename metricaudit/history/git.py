"""Git's plumbing commands, run so that nothing in a repository's configuration is executed."""

from __future__ import annotations

import hashlib
import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from metricaudit.core.phrasing import shortened
from metricaudit.core.source import Snapshot

# A repository can name programs for these. Plumbing runs few of them, and here it runs none.
_NO_PROGRAMS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
_ENVIRONMENT = {
    # A partial clone would fetch what it lacks, through a program that its configuration names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
_SECONDS = 60
_REGULAR_FILE = "100"


class NoHistory(Exception):
    """History cannot be read. The message says why."""


@dataclass(frozen=True)
class Commit:
    sha: str
    date: str
    subject: str

    @property
    def short(self) -> str:
        return self.sha[:7]

    @property
    def label(self) -> str:
        return f'{self.short} ("{shortened(self.subject, 50)}", {self.date})'


class Item(NamedTuple):
    """A file, a link or a submodule, in a commit or in the index."""

    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith(_REGULAR_FILE)


class Repository:
    def __init__(self, folder: Path, root: Path | None = None) -> None:
        """`root` is an untrusted folder: a repository that starts in it must lie wholly in it."""
        # A hook inherits variables that point at the repository which runs it, by relative paths.
        self._environment = _ENVIRONMENT | {
            name: value
            for name, value in os.environ.items()
            if name not in _ENVIRONMENT
            and (name.startswith("GIT_CONFIG") or not name.startswith("GIT_"))
        }
        if not os.path.lexists(folder):
            raise NoHistory("the project's folder is not checked out")
        self._folder = self._cwd = folder
        if root is not None:
            self._refuse_leaving(root.resolve())
        # Paths go by way of the folder, since a symbolic link may lead into the repository.
        self._prefix = os.fsdecode(self._run("rev-parse", "--show-prefix").rstrip(b"\n")) or "."
        self._cwd = (folder.resolve() / os.path.relpath(".", self._prefix)).resolve()
        self._cat_file = cache(partial(self._run, "cat-file"))

    def is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def commits(self, paths: Iterable[Path], most: int) -> list[Commit]:
        """The commits that changed these files or folders, the newest first."""
        try:
            self._run("rev-parse", "--verify", "--quiet", "HEAD")
        except NoHistory:
            raise NoHistory("the repository has no commit yet") from None
        names = self._names(paths)
        if not names:
            return []
        options = (f"--max-count={most}", "--topo-order", "--encoding=UTF-8", "--format=%H %cs %s")
        listing = self._run("rev-list", *options, "HEAD", "--", *names).decode(errors="replace")
        rows = [line.split(" ", 2) for line in listing.split("\n") if line]
        return [Commit(row[0], row[1], "".join(row[2:])) for row in rows if row[0] != "commit"]

    def blobs(self, commit: str, paths: Iterable[Path] = ()) -> dict[Path, str]:
        """The id of each file in a commit: of all, or of those at or under `paths`."""
        return {path: item.blob for path, item in self.tree(commit, paths).items() if item.is_file}

    def tree(self, commit: str, paths: Iterable[Path] = ()) -> dict[Path, Item]:
        listing = self._run("ls-tree", "-r", "-z", commit, "--", *self._names(paths))
        return self._items(listing, blob_column=2)

    def merge_base(self, first: str, second: str) -> str:
        return self._run("merge-base", first, second).decode().strip()

    def size(self, blob: str) -> int:
        return int(self._cat_file("-s", blob))

    def snapshot(self, blobs: Mapping[Path, str]) -> Snapshot:
        return {path: partial(self._cat_file, "blob", blob) for path, blob in blobs.items()}

    def use_index(self, file: str) -> None:
        """`git commit --all` and `git commit FILE` stage into an index of their own."""
        self._environment["GIT_INDEX_FILE"] = file

    def index(self) -> dict[Path, Item]:
        return self._items(self._run("ls-files", "-z", "--stage"), blob_column=1)

    def untracked(self) -> set[Path]:
        """Without the files that git ignores."""
        return self._paths(self._run("ls-files", "-z", "--others", "--exclude-standard"))

    def unstaged(self) -> set[Path]:
        """Only for a hook: git may run the repository's filters, as `git commit` just has."""
        return self._paths(self._run("ls-files", "-z", "--modified"))

    def _paths(self, listing: bytes) -> set[Path]:
        return {self._path(name) for name in listing.split(b"\0") if name}

    def _items(self, listing: bytes, blob_column: int) -> dict[Path, Item]:
        entries = (entry.split(b"\t", 1) for entry in listing.split(b"\0") if entry)
        rows = ((name, meta.decode().split()) for meta, name in entries)
        return {self._path(name): Item(row[0], row[blob_column]) for name, row in rows}

    def _refuse_leaving(self, root: Path) -> None:
        """A `.git` file, a link or a list of alternates can lead to another's repository."""
        start = self._folder.resolve()
        below = (path for path in (start, *start.parents) if path.is_relative_to(root))
        if not any(os.path.lexists(path / name) for path in below for name in (".git", "HEAD")):
            return  # a repository around the root is that of the person who runs the audit
        for line in self._run("rev-parse", "--git-dir", "--git-common-dir").splitlines():
            folder = self._cwd / os.fsdecode(line)
            for path in chain([folder], folder.rglob("*")):
                if path.name == "alternates" or not path.resolve().is_relative_to(root):
                    raise NoHistory("the repository leads outside the submission's folder")

    def _names(self, paths: Iterable[Path]) -> list[str]:
        """Paths as the repository knows them, without those that lie outside it."""
        relative = (os.path.relpath(path, self._folder) for path in paths)
        names = (Path(os.path.normpath(Path(self._prefix, name))).as_posix() for name in relative)
        return sorted({name for name in names if name.split("/")[0] != ".."})

    def _path(self, name: bytes) -> Path:
        if self._prefix == ".":  # the usual case, and a repository may list a million files
            return self._folder / os.fsdecode(name)
        relative = os.path.relpath(os.fsdecode(name), self._prefix)
        return Path(os.path.normpath(self._folder / relative))

    def _run(self, *arguments: str) -> bytes:
        settings = [part for setting in _NO_PROGRAMS for part in ("-c", setting)]
        try:
            done = subprocess.run(
                ["git", "--no-pager", *settings, *arguments],
                cwd=self._cwd,
                env=self._environment,
                capture_output=True,
                timeout=_SECONDS,
                stdin=subprocess.DEVNULL,
            )
        except FileNotFoundError:
            raise NoHistory("git is not installed") from None
        except subprocess.TimeoutExpired:
            raise NoHistory(f"git gave no answer in {_SECONDS} seconds") from None
        except OSError as error:
            raise NoHistory(f"git could not be run: {error.strerror}") from None
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().split("\n")[0]
            if "not a git repository" in complaint:
                raise NoHistory("the project is not in a git repository")
            raise NoHistory(f"git says: {complaint}")
        return done.stdout


def blob_id(content: bytes, like: str) -> str:
    """The id that git gives these bytes, in a repository whose ids look like `like`."""
    digest = hashlib.new("sha1" if len(like) == 40 else "sha256", usedforsecurity=False)
    digest.update(b"blob %d\0" % len(content))
    digest.update(content)
    return digest.hexdigest()
