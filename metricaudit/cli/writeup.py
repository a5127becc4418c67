import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from metricaudit.checks.settings import Choices, setting_of
from metricaudit.cli.console import inform, say, with_clear_errors, write_document
from metricaudit.cli.inputs import ManifestPath, load_evaluations
from metricaudit.core.atomic import BLANK_SEAL, replace_sealed
from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_manifest
from metricaudit.metrics.results import Results
from metricaudit.output.escaping import for_file_names, for_terminal

if TYPE_CHECKING:
    from metricaudit.output.writeup.parts import Figure


Format = Literal["markdown", "latex"]


@with_clear_errors
def writeup(
    path: ManifestPath = ".",
    format: Annotated[Format, Option(help="The language to write in.")] = "markdown",
    figures: Annotated[
        Path | None, Option(metavar="DIR", help="Save the plots here, and refer to them.")
    ] = None,
) -> None:
    """Draft a results section from the predictions, on standard output."""
    from metricaudit.output.writeup.draft import draft
    from metricaudit.output.writeup.parts import Gap, written

    if figures and format == "latex" and re.search(r"[%#{}\\\n]", figures.as_posix()):
        raise AuditError(f"LaTeX cannot include files from `{figures}`", help="Use a plainer name.")
    evaluations = load_evaluations(path)
    for results in evaluations:
        results.scored(results.headline)  # fails clearly if that split has no predictions
    saved = _save_plots(evaluations, figures, format) if figures else {}
    required = setting_of("required-metrics", find_manifest(Source.at(path)), Choices()).options
    shown = {results: saved.get(results, []) for results in evaluations}
    parts = list(draft(shown, [name for names in required.values() for name in names]))
    write_document(written(parts, format))
    sentences = [sentence for part in parts if isinstance(part, list) for sentence in part]
    gaps = sum(isinstance(sentence, Gap) for sentence in sentences)
    summary = f"Fill in the {plural(gaps, 'gap')} marked TODO."
    if figures:
        summary += f" Saved {plural(sum(map(len, saved.values())), 'plot')} in {figures}."
    say([for_terminal(summary)], is_error=True)


def _save_plots(
    evaluations: Sequence[Results], folder: Path, format: Format
) -> "dict[Results, list[Figure]]":
    from metricaudit.output.plots.by_task import plots_of
    from metricaudit.output.writeup.parts import Figure

    folder.mkdir(parents=True, exist_ok=True)
    kind = "pdf" if format == "latex" else "svg"
    stems = for_file_names(results.evaluation.name or "" for results in evaluations)
    saved: dict[Results, list[Figure]] = {results: [] for results in evaluations}
    for results, stem in zip(evaluations, stems, strict=True):
        for plot in plots_of(results):
            path = folder / f"{stem + '-' if results.evaluation.name else ''}{plot.name}.{kind}"
            if notice := replace_sealed(path, plot.saved(kind, BLANK_SEAL)):
                inform([notice])
            saved[results].append(Figure(path.as_posix(), plot.caption, plot.is_wide))
    return saved
