"""The arguments that several commands share, and what they load."""

from typing import Annotated

from typer import Argument, Option

from metricaudit.cli.console import inform
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_manifest, find_target, manifests_above
from metricaudit.manifest.load import built_in_policy, load_policy
from metricaudit.manifest.model import Manifest, Policy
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
    source, notices = Source.at(path), list[str]()
    manifest = _of_saved_files(source) or find_manifest(source)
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


def _of_saved_files(source: Source) -> Manifest | None:
    """What `save` wrote needs no manifest."""
    if not source.is_folder() or any(manifests_above(source)):
        return None
    from metricaudit.discover.project_files import project_files
    from metricaudit.discover.saved import is_saved  # slow to import

    return find_target(source).manifest if any(map(is_saved, project_files(source))) else None
