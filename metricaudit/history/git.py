"""Git's plumbing commands, run so that nothing in a repository's configuration is executed."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metricaudit.core.source import Snapshot

# A repository can name programs for these. Plumbing runs few of them, and here it runs none.
_NO_PROGRAMS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "log.showSignature=false",
    "protocol.allow=never",
)
_SECONDS = 60
_REGULAR_FILE = b"100"


class NoHistory(Exception):
    """History cannot be read. The message says why."""


@dataclass(frozen=True)
class Commit:
    sha: str
    date: str
    subject: str

    @property
    def label(self) -> str:
        return f'{self.sha[:7]} ("{self.subject[:50]}", {self.date})'


class Repository:
    def __init__(self, folder: Path, ceiling: Path | None = None) -> None:
        """`ceiling` is the highest folder in which a repository may be looked for."""
        # A hook inherits variables that point at the repository which runs it, by relative paths.
        self._environment = {
            k: v
            for k, v in os.environ.items()
            if not k.startswith("GIT_") or k.startswith("GIT_CONFIG")
        }
        self._environment |= {
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_LITERAL_PATHSPECS": "1",
            "LC_ALL": "C",
        }
        if ceiling is not None:
            self._environment["GIT_CEILING_DIRECTORIES"] = str(ceiling.resolve().parent)
        self.top = folder
        self.top = Path(
            os.path.normpath(folder / os.fsdecode(self._run("rev-parse", "--show-cdup").strip()))
        )

    def is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def commits(self, paths: Iterable[Path], most: int) -> list[Commit]:
        """The commits that changed these paths, the newest first."""
        try:
            self._run("rev-parse", "--verify", "--quiet", "HEAD")
        except NoHistory:
            raise NoHistory("the repository has no commit yet") from None
        inside = [
            os.path.relpath(path, self.top) for path in paths if path.is_relative_to(self.top)
        ]
        if not inside:
            return []
        lines = self._run(
            "rev-list", f"--max-count={most}", "--format=%H %cs %s", "HEAD", "--", *inside
        )
        rows = [line.split(" ", 2) for line in lines.decode(errors="replace").split("\n") if line]
        return [Commit(row[0], row[1], "".join(row[2:])) for row in rows if row[0] != "commit"]

    def blobs(self, commit: str) -> dict[Path, str]:
        entries = (
            entry.split(b"\t", 1)
            for entry in self._run("ls-tree", "-r", "-z", commit).split(b"\0")
            if entry
        )
        return {
            self.top / os.fsdecode(name): meta.split()[2].decode()
            for meta, name in entries
            if meta.startswith(_REGULAR_FILE)
        }

    def tracked(self) -> list[Path]:
        """The files of the last commit."""
        return list(self.blobs("HEAD"))

    def size(self, blob: str) -> int:
        return int(self._run("cat-file", "-s", blob))

    def snapshot(self, blobs: dict[Path, str]) -> Snapshot:
        read: dict[str, bytes] = {}

        def content(blob: str) -> bytes:
            if blob not in read:
                read[blob] = self._run("cat-file", "blob", blob)
            return read[blob]

        readers: dict[Path, Callable[[], bytes]] = {
            path: partial(content, blob) for path, blob in blobs.items()
        }
        return readers

    def files(self, *patterns: str) -> list[Path]:
        """The files that are tracked or could be, among those whose names end in these ways."""
        listing = self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return [
            self.top / name
            for name in map(os.fsdecode, listing.split(b"\0"))
            if name.endswith(patterns)
        ]

    def _run(self, *arguments: str) -> bytes:
        settings = [part for setting in _NO_PROGRAMS for part in ("-c", setting)]
        try:
            done = subprocess.run(
                ["git", *settings, *arguments],
                cwd=self.top,
                env=self._environment,
                capture_output=True,
                timeout=_SECONDS,
                stdin=subprocess.DEVNULL,
            )
        except FileNotFoundError:
            raise NoHistory("git is not installed") from None
        except (OSError, subprocess.TimeoutExpired) as error:
            raise NoHistory(f"git could not be run: {error}") from None
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip().split("\n")[0]
            is_absent = "not a git repository" in complaint
            raise NoHistory(
                "the project is not in a git repository" if is_absent else f"git says: {complaint}"
            )
        return done.stdout
