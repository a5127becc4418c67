"""The headline model's worst mistakes, as a table."""

from __future__ import annotations

from metricaudit.core.phrasing import figure
from metricaudit.metrics.mistakes import worst_mistakes
from metricaudit.metrics.results import Results
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.tables.grid import Grid


def mistakes_grid(results: Results, most: int) -> Grid | None:
    try:
        mistakes = worst_mistakes(results, results.headline, most)
    except NoValue:
        return None
    if not mistakes:
        return None
    header = ["Example", "Truth", "Answer"]
    rows = [[mistake.name, mistake.truth, mistake.prediction] for mistake in mistakes]
    if results.traits.has_spans:
        return Grid(
            "The sentences with the most mistakes", ["Example", "Missed", "Marked wrongly"], rows
        )
    if results.scored(results.headline).data.lists:
        return Grid("The queries whose first relevant document stands lowest", header, rows)
    if mistakes[0].size is None:
        return Grid("The first mistakes, since there are no scores to rank them by", header, rows)
    for row, mistake in zip(rows, mistakes, strict=True):
        row.append(figure(mistake.size or 0))
    if results.traits.has_stored_scores or results.traits.has_texts:
        header.append("Scored")  # under the metric's name, it would be read as a result
        filled = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
        header, *rows = map(list, zip(*filled, strict=True))
        return Grid("The examples with the worst scores", header, rows)
    if results.traits.has_unit:
        return Grid("The largest mistakes", [*header, "Off by"], rows)
    return Grid("The most confident mistakes", [*header, "Model's output"], rows)
