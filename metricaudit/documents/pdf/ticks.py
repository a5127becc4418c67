"""The ticks of a plot's axes, which come out of a PDF as lines of evenly spaced numbers."""

from __future__ import annotations

from itertools import groupby

from metricaudit.documents.pdf.lines import PageLine


def without_ticks(lines: list[PageLine]) -> list[PageLine]:
    ticks: set[PageLine] = set()
    for _, run in groupby(lines, lambda line: bool(_numbers(line))):
        numbers = [(number, line) for line in run for number in _numbers(line)]
        for three in zip(numbers, numbers[1:], numbers[2:], strict=False):
            first, second, third = (number for number, _ in three)
            if first != second and abs(first - 2 * second + third) < 1e-9:
                ticks.update(line for _, line in three)
    return [line for line in lines if line not in ticks]


def _numbers(line: PageLine) -> list[float]:
    """None at all, unless the line holds nothing else."""
    try:
        return [float(word.rstrip("%").replace("−", "-")) for word in line.value.split()]
    except ValueError:
        return []
