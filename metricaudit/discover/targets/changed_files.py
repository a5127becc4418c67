"""For hooks: the manifests that a commit's files are governed by. No predictions are read."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import manifests_above, names, report_files
from metricaudit.documents.read import LATEX, read_document
from metricaudit.history.git import NoHistory, Repository
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import MANIFEST_NAMES, Manifest


def affected_manifests(changed: Sequence[Source]) -> list[Source]:
    found = [manifest for source in changed for manifest in manifests_above(source.parent)]
    lost: list[Source] = []
    with suppress(NoHistory):
        repository = Repository(Path.cwd())
        found += [
            Source(path)
            for path in repository.files(*MANIFEST_NAMES)
            if path.name in MANIFEST_NAMES
        ]
        lost = [Source(path) for path in repository.tracked() if not path.exists()] if found else []
    return [
        source
        for source in dict.fromkeys(found)
        if source.is_file() and _governs(source, [*changed, *lost])
    ]


def _governs(source: Source, files: Sequence[Source]) -> bool:
    if source in files:
        return True
    try:
        manifest = load_manifest(source)
    except AuditError:
        # A broken manifest should block only the commits that it has to do with.
        text = source.head(limits.YAML_BYTES).decode(errors="replace")
        return any(file.path.name in text for file in files)
    patterns = _patterns(manifest)
    if any(file == manifest.extends_file or names(manifest, patterns, file) for file in files):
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
    with suppress(AuditError):
        for report in {
            own for evaluation in manifest.evaluations for own in report_files(manifest, evaluation)
        }:
            if report.suffix in LATEX:
                document = read_document(report)
                gaps = " ".join(gap.reason for gap in document.gaps)
                if any(file in document.included or file.path.stem in gaps for file in files):
                    return True
    return False
