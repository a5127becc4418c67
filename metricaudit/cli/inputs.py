"""The arguments that several commands share, and what they load."""

from typing import Annotated

from typer import Argument, Option

from metricaudit.cli.console import inform
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_manifest
from metricaudit.manifest.load import built_in_policy, load_policy
from metricaudit.manifest.model import Policy
from metricaudit.metrics.results import Results
from metricaudit.tasks.load import load_results

ManifestPath = Annotated[
    str, Argument(metavar="[PATH]", help="A manifest, or a folder. Default: the nearest manifest.")
]
PolicyFile = Annotated[
    str | None,
    Option(
        "--policy",
        metavar="FILE",
        help="House rules over the manifest: a file, or `paper`.",
    ),
]


def read_policy(path: str | None) -> Policy:
    if not path:
        return Policy()
    file = Source.at(path)
    return load_policy(built_in_policy(path, file) or file)


def load_evaluations(path: str) -> list[Results]:
    manifest, notices = find_manifest(Source.at(path)), list[str]()
    loaded = [
        load_results(manifest.folder, evaluation, notices)
        for evaluation in manifest.evaluations
        if evaluation.task
    ]
    inform(notices)
    if not any(results.sets for results in loaded):
        place = manifest.evaluations[0].where("predictions")
        help = "Add `predictions: [{file: ...}]`."
        raise AuditError("the manifest names no predictions", place, help)
    return [results for results in loaded if results.sets]
