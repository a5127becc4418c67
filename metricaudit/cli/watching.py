"""`check --watch`: another audit whenever one of its files changes."""

from __future__ import annotations

import gc
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from metricaudit.cli.console import say
from metricaudit.core.source import Source
from metricaudit.discover.targets.watched_files import WatchedFiles

Stamps = dict[Path, tuple[int, ...]]

_POLL_SECONDS = 1.0
_IDLE_PER_BUSY = 20  # a large project is looked over less often
_MOST_FOLDERS = 200  # the system limits how many can be watched


def keep_auditing(
    run: Callable[[Callable[[], None]], object], sources: Sequence[Source], others: Sequence[Source]
) -> NoReturn:
    """`run` calls what it is given once it has written fixes, which then count as no change."""
    watcher = Watcher(sources, others)
    while True:
        watcher.remember()
        run(watcher.remember)
        say([f"{time.strftime('%X')} Watching for changes. Ctrl-C stops.", ""], is_error=True)
        gc.collect()  # the collector is tuned for one short run
        watcher.wait()


class Watcher:
    """Files are compared with how an audit found them, so that no save is missed while it runs.

    The system's events only prompt a comparison. Time does too, since a network drive and a
    folder that is yet to be made send none.
    """

    def __init__(self, sources: Sequence[Source], others: Sequence[Source]) -> None:
        self._sources, self._others = sources, others
        self._files = WatchedFiles((), ())
        self._seen: Stamps = {}

    def remember(self) -> None:
        """To be called just before each audit."""
        # Finding the files takes time, in which a manifest or a report may be saved again.
        earlier = self._stamps()
        self._files = WatchedFiles(self._sources, self._others)
        self._seen = {path: earlier.get(path, stamp) for path, stamp in self._stamps().items()}

    def has_changed(self) -> bool:
        return self._stamps() != self._seen

    def wait(self) -> None:
        from watchfiles import watch

        started = time.monotonic()
        if self.has_changed():
            return
        pause = max(_POLL_SECONDS, _IDLE_PER_BUSY * (time.monotonic() - started))
        # Folders, since an editor saves by putting a new file in the place of the old.
        folders = sorted({path.parent for path in self._seen})[:_MOST_FOLDERS]
        with suppress(OSError, RuntimeError):  # a folder has gone, or no more can be watched
            for _ in watch(
                *folders,
                watch_filter=None,
                recursive=False,
                rust_timeout=int(1000 * pause),
                yield_on_timeout=True,
            ):
                if self.has_changed():
                    return
        while not self.has_changed():
            time.sleep(pause)

    def _stamps(self) -> Stamps:
        stamps: Stamps = {}
        for path in self._files.listing():
            with suppress(OSError):
                status = path.stat()
                if not _is_our_output(status):
                    stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns
        return stamps


def _is_our_output(status: os.stat_result) -> bool:
    return any(os.path.samestat(status, os.fstat(stream)) for stream in (1, 2))
