from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from metricaudit.cli import COULD_NOT_AUDIT, FINDINGS
from metricaudit.cli.console import inform, say, with_clear_errors
from metricaudit.cli.inputs import PolicyFile, read_policy
from metricaudit.core.atomic import OutputFolder
from metricaudit.core.phrasing import listed, plural
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import manifests_above
from metricaudit.output.escaping import for_terminal


@with_clear_errors
def review(
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where the pages go.")],
    paths: Annotated[
        list[Path] | None,
        Argument(metavar="[PATH]...", help="Folders, zips or reports. Default: this project."),
    ] = None,
    policy: PolicyFile = None,
) -> None:
    """Write a page for each submission, for the person who marks it."""
    from metricaudit.discover.targets.submissions import submissions
    from metricaudit.output.review.overview import OUTCOMES
    from metricaudit.output.review.pages import INDEX
    from metricaudit.review import review_all

    here = Source.at(".")
    paths = paths or [next(manifests_above(here), here).path]
    folder = OutputFolder(output, "review")
    found, strays = submissions(paths, folder)
    inform([f"not taken for a submission: {listed(strays, most=20)}"] if strays else [])
    try:
        overviews = review_all(found, folder, read_policy(policy), strays)
    finally:
        inform(folder.notices)
    for overview in overviews:
        if overview.outcome == "broken":
            say([for_terminal(f"error: {overview.name}: {overview.remark}")], is_error=True)
    counts = Counter(overview.outcome for overview in overviews)
    parts = ", ".join(
        f"{counts[outcome]} {words.after_count}"
        for outcome, words in reversed(OUTCOMES.items())
        if counts[outcome]
    )
    say([for_terminal(f"{plural(len(overviews), 'submission')}: {parts}. Open {output / INDEX}")])
    if counts["broken"] == len(overviews):
        raise typer.Exit(COULD_NOT_AUDIT)
    if counts["broken"] or counts["errors"]:
        raise typer.Exit(FINDINGS)
