from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from metricaudit.cli.check import PolicyFile, read_policy
from metricaudit.cli.console import COULD_NOT_AUDIT, FINDINGS, say, with_clear_errors
from metricaudit.core.phrasing import plural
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
    from metricaudit.output.review.pages import INDEX
    from metricaudit.review import review_all

    here = Source.at(".")
    paths = paths or [next(manifests_above(here), here).path]
    found = submissions(paths, Source.at(output).path)
    overviews = review_all(found, output, read_policy(policy))
    if broken := [own for own in overviews if own.outcome == "broken"]:
        say((for_terminal(f"error: {own.name}: {own.remark}") for own in broken), is_error=True)
    counts = Counter(own.outcome for own in overviews)
    words = {
        "passed": "passed",
        "unchecked": "with no number recomputed",
        "warnings": "with warnings",
        "errors": "with errors",
        "broken": "not audited",
    }
    parts = ", ".join(
        f"{counts[outcome]} {own}" for outcome, own in words.items() if counts[outcome]
    )
    say([for_terminal(f"{plural(len(overviews), 'submission')}: {parts}. Open {output / INDEX}")])
    if len(broken) == len(overviews):
        raise typer.Exit(COULD_NOT_AUDIT)
    if broken or counts["errors"]:
        raise typer.Exit(FINDINGS)
