"""For hooks: the manifests that depend on a commit's files. No predictions are read."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import manifests_above, names_file, report_files
from metricaudit.documents.read import LATEX, read_document
from metricaudit.history.git import NoHistory, Repository
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import MANIFEST_NAMES, Manifest


def affected_manifests(changed: Sequence[Source]) -> list[Source]:
    manifests = [manifest for source in changed for manifest in manifests_above(source.parent)]
    deleted: list[Source] = []  # a hook is not told of these
    with suppress(NoHistory):
        repository = Repository(Path.cwd())
        paths = repository.files(*MANIFEST_NAMES)
        manifests += [Source(path) for path in paths if path.name in MANIFEST_NAMES]
        if manifests:
            deleted = [Source(path) for path in repository.tracked() if not path.exists()]
    return [
        source
        for source in dict.fromkeys(manifests)
        if source.is_file() and _depends_on(source, [*changed, *deleted])
    ]


def _depends_on(source: Source, files: Sequence[Source]) -> bool:
    if source in files:
        return True
    try:
        manifest = load_manifest(source)
    except AuditError:
        # A broken manifest should block only the commits that it has to do with.
        text = source.head(limits.YAML_BYTES).decode(errors="replace")
        return any(file.path.name in text for file in files)
    patterns = _patterns(manifest)
    if manifest.extends_file in files or any(
        names_file(manifest, patterns, file) for file in files
    ):
        return True
    return any(file.suffix in LATEX for file in files) and _includes(manifest, files)


def _patterns(manifest: Manifest) -> list[str]:
    patterns: list[str] = []
    for evaluation in manifest.evaluations:
        patterns += evaluation.reports
        for entry in filter(None, (*evaluation.entries, evaluation.split.train)):
            patterns += [*entry.files, *entry.truth_files]
    return patterns


def _includes(manifest: Manifest, files: Sequence[Source]) -> bool:
    """Whether a LaTeX report pulls in one of the files, or tries to."""
    with suppress(AuditError):
        lists = [report_files(manifest, evaluation) for evaluation in manifest.evaluations]
        for report in set().union(*lists):
            if report.suffix in LATEX:
                document = read_document(report)
                gaps = " ".join(gap.reason for gap in document.gaps)
                if any(file in document.included or file.path.stem in gaps for file in files):
                    return True
    return False
