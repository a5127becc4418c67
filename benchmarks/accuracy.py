"""Run bare `check` on the public projects of accuracy.jsonl, and count against their labels."""

from __future__ import annotations

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import metricaudit

LABELS = Path(__file__).with_name("accuracy.jsonl")
DATA = Path(__file__).parent / "data" / "accuracy"

Number = tuple[int, int, str]  # line, column and text
_WARNINGS = ("doubtful-number", "differs-from-log")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="where the clones are kept")
    data = parser.parse_args().data
    totals: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for project in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        folder = data / project["repository"].replace("/", "+")
        if not folder.exists():
            _clone(project["repository"], project["commit"], folder)
        right, wrong = ([tuple(number) for number in project[kind]] for kind in ("right", "wrong"))
        totals[project["evidence"]].update(outcomes(folder, project["report"], right, wrong))
    print("| Evidence | Numbers | Accepted | Error | Warning | Silent |\n|---|---|--:|--:|--:|--:|")
    for evidence, counts in totals.items():
        for kind in ("right", "wrong", "planted"):
            row = [counts[kind, said] for said in ("accepted", "error", "warning", "silent")]
            print(f"| {evidence} | {sum(row)} {kind} | {' | '.join(map(str, row))} |")


def outcomes(
    folder: Path, report: str, right: list[Number], wrong: list[Number]
) -> Iterator[tuple[str, str]]:
    """Of the report as it is, then of each half of its right numbers made wrong."""
    said = _audit(folder, report)
    yield from (("right", said[number]) for number in right)
    yield from (("wrong", said[number]) for number in wrong)
    original = (folder / report).read_bytes()
    for half in filter(None, (right[::2], right[1::2])):
        lines = original.decode().split("\n")
        for line, column, text in half:
            old = lines[line - 1]
            lines[line - 1] = old[: column - 1] + moved(text) + old[column - 1 + len(text) :]
        (folder / report).write_bytes("\n".join(lines).encode())
        try:
            said = _audit(folder, report)
        finally:
            (folder / report).write_bytes(original)
        yield from (("planted", said[line, column, moved(text)]) for line, column, text in half)


def moved(text: str) -> str:
    """4% lower, and by three units of the last digit at least, in as many characters."""
    digits = "".join(filter(str.isdigit, text))
    step = max(round(int(digits) * Decimal("0.04")), 3)
    new = iter(str(int(digits) + (step if step > int(digits) else -step)).zfill(len(digits)))
    return "".join(next(new) if character.isdigit() else character for character in text)


def _audit(folder: Path, report: str) -> dict[Number, str]:
    said: dict[Number, str] = defaultdict(lambda: "silent")
    try:
        result = metricaudit.audit(folder)
    except metricaudit.AuditError:
        return said
    warned = {one for found in result.findings if found.rule in _WARNINGS for one in found.claims}
    for claim in result.claims:
        place = claim.location
        if Path(place.path).resolve() == (folder / report).resolve():
            number = place.line, place.column, claim.text.rstrip("\\% ")
            if claim.verdict in ("verified", "close", "logged"):
                said[number] = "accepted"
            elif claim.verdict != "unchecked" or claim.id in warned:
                said[number] = "warning" if claim.verdict == "unchecked" else "error"
    return said


def _clone(repository: str, commit: str, folder: Path) -> None:
    subprocess.run(["git", "clone", "-q", f"https://github.com/{repository}", folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "-q", commit], check=True)


if __name__ == "__main__":
    main()
