import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from metricaudit.checks.settings import Choices, setting_of
from metricaudit.cli.console import say, with_clear_errors, write_document
from metricaudit.cli.inputs import ManifestPath, load_evaluations
from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import plural
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_manifest
from metricaudit.metrics.results import Results
from metricaudit.output.escaping import for_file_name, for_terminal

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
    saved = {
        results: _save_plots(results, figures, format) if figures else [] for results in evaluations
    }
    required = setting_of("required-metrics", find_manifest(Source.at(path)), Choices()).options
    parts = list(draft(saved, [name for names in required.values() for name in names]))
    write_document(written(parts, format))
    sentences = [sentence for part in parts if isinstance(part, list) for sentence in part]
    gaps = sum(isinstance(sentence, Gap) for sentence in sentences)
    summary = f"Fill in the {plural(gaps, 'gap')} marked TODO."
    if figures:
        summary += f" Saved {plural(sum(map(len, saved.values())), 'plot')} in {figures}."
    say([for_terminal(summary)], is_error=True)


def _save_plots(results: Results, folder: Path, format: Format) -> "list[Figure]":
    from metricaudit.output.plots.by_task import plots_of
    from metricaudit.output.writeup.parts import Figure

    folder.mkdir(parents=True, exist_ok=True)
    name, kind = results.evaluation.name, "pdf" if format == "latex" else "svg"
    found = []
    for plot in plots_of(results):
        path = folder / f"{for_file_name(name) + '-' if name else ''}{plot.name}.{kind}"
        path.write_bytes(plot.saved(kind))
        found.append(Figure(path.as_posix(), plot.caption))
    return found
