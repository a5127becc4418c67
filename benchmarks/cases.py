"""Each pair of programs, and the floors that it must hold."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from benchmarks.measure import Invalid, Run, python

PROGRAMS = Path(__file__).parent / "programs"
DATA = Path(__file__).parent / "data"

# A program that takes this long is steady enough to be run once.
_LONG_SECONDS = 15


@dataclass(frozen=True)
class Pair:
    case: str
    against: str
    ours: Run
    theirs: Run
    ratio: str
    floors: dict[str, bool]


@dataclass
class Bench:
    scale: float = 1
    repeats: int = 3
    clock: str = "cpu"
    data: Path = DATA
    _scripts: dict[Path, Run] = field(default_factory=dict)

    def size(self, full: int, least: int) -> int:
        return max(round(full * self.scale), least)

    def seconds(self, run: Run) -> float:
        return run.wall if self.clock == "wall" else run.cpu

    def project(self, kind: str, size: int) -> Path:
        """Made once, by another process: a child's peak memory starts from its parent's."""
        folder = self.data / f"{kind}-{size}"
        if not folder.exists():
            unfinished = folder.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True)
            python("-m", "benchmarks.make", kind, size, unfinished)
            unfinished.rename(folder)
        return folder

    def best(self, run: Callable[[], Run]) -> Run:
        runs = [run()]
        while len(runs) < self.repeats and self.seconds(runs[0]) < _LONG_SECONDS:
            runs.append(run())
        return min(runs, key=self.seconds)

    def check(self, manifest: Path, verified: int, wrong: int = 0) -> Run:
        """A whole `check`, which counts only if it gives the verdicts that the report deserves."""
        command = ("-m", "metricaudit", "check", manifest, "--fail-on", "never")
        run = self.best(partial(python, *command))
        summary = re.findall(r"(?m)^[\d,]+ claims?:.*", run.output)[-1:] or [""]
        found = {
            verdict: int(number.replace(",", ""))
            for number, verdict in re.findall(r"([\d,]+) (verified|logged|wrong)", summary[0])
        }
        if (
            found.get("verified", found.get("logged", 0)) < verified
            or found.get("wrong", 0) != wrong
        ):
            raise Invalid(
                f"{manifest} should have {verified} numbers verified and {wrong} wrong:\n"
                f"{run.output[-3000:]}"
            )
        return run

    def script(self, folder: Path) -> Run:
        if folder not in self._scripts:
            command = PROGRAMS / "user_script.py", folder / "predictions.csv"
            self._scripts[folder] = self.best(partial(python, *command))
        return self._scripts[folder]

    def faster(self, case: str, against: str, ours: Run, theirs: Run, floor: float) -> Pair:
        ratio = self.seconds(theirs) / self.seconds(ours)
        wording = f"{floor:g}× faster" if floor > 1 else "no slower"
        return Pair(case, against, ours, theirs, f"{ratio:.1f}× faster", {wording: ratio >= floor})

    def grows(self, case: str, against: str, ours: Run, tenth: Run, most: float) -> Pair:
        ratio = self.seconds(ours) / self.seconds(tenth)
        floors = {f"at most {most:g}× the time": ratio <= most}
        return Pair(case, f"itself at {against}", ours, tenth, f"{ratio:.1f}× the time", floors)


_SCRIPT = "pandas and scikit-learn"
_NUMBERS = 15  # the metric values in a binary report


def _also(pair: Pair, floor: str, holds: bool) -> Pair:
    return replace(pair, floors={**pair.floors, floor: holds})


def small(bench: Bench) -> Iterator[Pair]:
    folder = bench.project("csv_rows", 1000)
    ours = bench.check(folder, _NUMBERS)
    pair = bench.faster("1,000 rows", _SCRIPT, ours, bench.script(folder), 3.2)
    yield _also(pair, "under 1 s", bench.seconds(ours) < 1)


def _large(bench: Bench, kind: str = "csv_rows") -> tuple[str, Path]:
    rows = bench.size(10_000_000, 1000)
    return f"{rows:,} rows of CSV", bench.project(kind, rows)


def large(bench: Bench) -> Iterator[Pair]:
    name, folder = _large(bench)
    ours, theirs = bench.check(folder, _NUMBERS), bench.script(folder)
    pair = bench.faster(name, _SCRIPT, ours, theirs, 9)
    yield _also(pair, "half the memory", ours.megabytes <= theirs.megabytes / 2)


def rounded(bench: Bench) -> Iterator[Pair]:
    name, folder = _large(bench, "csv_rows_rounded")
    ours = bench.check(folder, _NUMBERS)
    yield bench.faster(f"{name}, scores of 7 decimals", _SCRIPT, ours, bench.script(folder), 9)


def pr_auc(bench: Bench) -> Iterator[Pair]:
    name, folder = _large(bench)
    ours = bench.check(folder / "pr-auc.yaml", _NUMBERS)
    yield bench.faster(f"{name}, PR-AUC primary", _SCRIPT, ours, bench.script(folder), 1)


def ids(bench: Bench) -> Iterator[Pair]:
    name, folder = _large(bench, "csv_rows_with_ids")
    ours = bench.check(folder, _NUMBERS)
    yield bench.faster(f"{name}, with ids", _SCRIPT, ours, bench.script(folder), 1)


def wrong(bench: Bench) -> Iterator[Pair]:
    name, folder = _large(bench)
    ours = bench.check(folder / "wrong.yaml", _NUMBERS - 4, wrong=4)
    yield bench.faster(f"{name}, 4 wrong numbers", _SCRIPT, ours, bench.script(folder), 1)


def resamples(bench: Bench) -> Iterator[Pair]:
    rows = bench.size(100_000, 1000)
    folder = bench.project("csv_rows", rows)

    def timed(library: str) -> Run:
        run = python(PROGRAMS / "resample.py", library, folder)
        found = json.loads(run.output.splitlines()[-1])
        return Run(found["wall"], found["cpu"], run.megabytes, json.dumps(found["intervals"]))

    ours = bench.best(partial(timed, "metricaudit"))
    for library, floor in (("scikit-learn", 40), ("rapidstats", 1)):
        theirs = bench.best(partial(timed, library))
        for interval, other in zip(json.loads(ours.output), json.loads(theirs.output), strict=True):
            if (
                max(abs(interval[end] - other[end]) for end in (0, 1))
                > (interval[1] - interval[0]) / 5
            ):
                raise Invalid(f"the interval is {interval}, and by {library} {other}")
        yield bench.faster(f"1,000 resamples of {rows:,} rows", library, ours, theirs, floor)


def detection(bench: Bench) -> Iterator[Pair]:
    images = bench.size(5000, 20)
    folder = bench.project("detections", images)
    command = PROGRAMS / "coco_script.py", folder / "truth.json", folder / "found.json"
    theirs = bench.best(partial(python, *command))
    (folder / "printout.txt").write_text(theirs.output)
    ours = bench.check(folder, verified=12)
    yield bench.faster(f"mAP, {images:,} images", "pycocotools", ours, theirs, 35)


def _tenfold(bench: Bench, kind: str, size: int, verified: Callable[[int], int]) -> list[Run]:
    return [bench.check(bench.project(kind, n), verified(n)) for n in (size, size // 10)]


def parquet(bench: Bench) -> Iterator[Pair]:
    rows = bench.size(100_000_000, 10_000)
    ours, tenth = _tenfold(bench, "parquet_parts", rows, lambda _: _NUMBERS)
    pair = bench.grows(f"{rows:,} rows in Parquet parts", f"{rows // 10:,}", ours, tenth, 12)
    yield _also(pair, "under 2 GB", ours.megabytes < 2000)


def pdf(bench: Bench) -> Iterator[Pair]:
    pages = bench.size(100, 10)
    ours, tenth = _tenfold(bench, "long_pdf", pages, lambda pages: 2 * pages)
    pair = bench.grows(f"PDF of {pages} pages", str(pages // 10), ours, tenth, 12)
    yield _also(pair, "under 5 s", bench.seconds(ours) < 5)


def classes(bench: Bench) -> Iterator[Pair]:
    size = bench.size(1000, 30)
    ours, tenth = _tenfold(bench, "many_classes", size, lambda rows: 3 * rows)
    yield bench.grows(f"{size:,} classes", str(size // 10), ours, tenth, 10)


def models(bench: Bench) -> Iterator[Pair]:
    size = bench.size(50, 10)
    ours, tenth = _tenfold(bench, "many_models", size, lambda rows: 3 * rows)
    yield bench.grows(f"{size} models", str(size // 10), ours, tenth, 10)


def lock(bench: Bench) -> Iterator[Pair]:
    rows = bench.size(10_000_000, 1000)
    ours = bench.check(bench.project("locked_clone", rows), _NUMBERS)
    small = bench.check(bench.project("csv_rows", 1000), _NUMBERS)
    yield bench.grows(f"The lock of {rows:,} rows", "1,000 rows", ours, small, 1.2)


def review(bench: Bench) -> Iterator[Pair]:
    """Its workers are not our children, so the clock counts, as if every core were busy."""

    def timed(students: int) -> Run:
        folder = bench.project("submissions", students)
        command = ("-m", "metricaudit", "review", folder / "students", "-o", folder / "pages")
        run = python(*command)
        return replace(run, cpu=run.wall * min(os.cpu_count() or 1, 8))

    many = bench.size(42, 4)
    ours, few = (bench.best(partial(timed, students)) for students in (many, 2))
    each = (bench.seconds(ours) - bench.seconds(few)) / (many - 2)
    ratio, floors = f"{each:.2f} s for each further one", {"under 0.7 s": each < 0.7}
    yield Pair(f"`review` of {many} submissions", "itself at 2", ours, few, ratio, floors)


def repository(bench: Bench) -> Iterator[Pair]:
    files = bench.size(100_000, 1000)
    ours, tenth = _tenfold(bench, "repository", files, lambda _: _NUMBERS)
    yield bench.grows(f"No manifest, {files:,} files", f"{files // 10:,}", ours, tenth, 12)


def paper(bench: Bench) -> Iterator[Pair]:
    cells = bench.size(5000, 1000)
    ours, tenth = (
        bench.check(bench.project("long_paper", size) / "paper.md", 0)
        for size in (cells, cells // 10)
    )
    yield bench.grows(f"A paper with {cells:,} result cells", f"{cells // 10:,}", ours, tenth, 12)


def answers(bench: Bench) -> Iterator[Pair]:
    rows = bench.size(100_000, 1000)
    ours, tenth = _tenfold(bench, "scored_answers", rows, lambda _: 1)
    yield bench.grows(f"{rows:,} scored answers", f"{rows // 10:,}", ours, tenth, 12)


CASES = {
    case.__name__.replace("_", "-"): case
    for case in (
        small,
        large,
        rounded,
        pr_auc,
        ids,
        wrong,
        resamples,
        detection,
        parquet,
        pdf,
        classes,
        models,
        lock,
        review,
        repository,
        paper,
        answers,
    )
}
