"""What has changed since a lock was written."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from metricaudit.claims.statements import Claim
from metricaudit.evidence.lock.digests import changed_files, declared_settings
from metricaudit.evidence.lock.model import RIGHT, Lock, LockedNumber
from metricaudit.manifest.model import Manifest
from metricaudit.verify.verdicts import Verdict


@dataclass(frozen=True)
class LockChanges:
    lock: Lock
    found: Mapping[Claim, LockedNumber]
    files: Sequence[str]
    settings: Sequence[str]
    gone: Sequence[LockedNumber]  # they were right, and nothing guards them now


def changes_since(
    lock: Lock,
    manifest: Manifest,
    found: Mapping[Claim, LockedNumber],
    verdicts: Collection[Verdict],
) -> LockChanges:
    held = {found[one.claim].anchor for one in verdicts if one.claim in found and one.was_checked}
    right = {number.anchor: number for number in lock.numbers if number.state == RIGHT}
    gone = [number for anchor, number in right.items() if anchor not in held]
    settings = list(_changed_settings(lock, manifest))
    return LockChanges(lock, found, changed_files(manifest, lock), settings, gone)


def where_it_stood(number: LockedNumber) -> str:
    anchor = number.anchor
    words = anchor.words.replace("_", number.text or "_").replace("#", "…")
    return f"“{words}” in {anchor.report or 'the manifest'}"


def _changed_settings(lock: Lock, manifest: Manifest) -> Iterator[str]:
    for evaluation in manifest.evaluations:
        locked, now = lock.evaluation(evaluation.name), declared_settings(evaluation)
        if locked and locked.declared != now:
            yield f"the lock was written for {locked.declared}, and the manifest now has {now}"
