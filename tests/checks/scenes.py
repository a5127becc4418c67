"""Projects built from the data in fixtures/rules, whose README gives the format."""

import re
import shutil
from functools import cache

import yaml

from tests.support import REPOSITORY, tool

CASES = REPOSITORY / "fixtures" / "rules"


@cache
def load(path):
    return yaml.load(
        path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )


def build(project, name="fraud", *layers, **changes):
    """Write the named project under each layer of changes, after committing its earlier states."""
    layers = (load(CASES / "projects" / f"{name}.yaml"), *layers, changes)
    commits = [step for layer in layers for step in layer.get("commits", ())]
    shas = []
    for number, step in enumerate(commits, 1):
        tool("git")
        _write(project, (*layers, step))
        shas.append(project.commit(f"Step {number}"))
    _write(project, layers)
    return shas


def findings_of(result, rule):
    return [finding for finding in result["findings"] if finding["rule"] == rule]


def status_of(result, rule):
    """The rule's status and reason, on the first evaluation."""
    ran = next(ran for ran in result["rules"] if ran["rule"] == rule)
    return ran["status"], ran["reason"]


def _write(project, layers):
    manifest, files = {}, {}
    for layer in layers:
        manifest |= layer.get("manifest", {})
        files |= layer.get("files", {})
        files |= {"report.md": layer["report"]} if "report" in layer else {}
    if manifest:
        declared = {key: value for key, value in manifest.items() if value is not None}
        files["metricaudit.yaml"] = yaml.safe_dump({"version": 1, **declared}, sort_keys=False)
    for old in set(project.folder.iterdir()) - {project.folder / ".git"}:
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    for name, text in files.items():
        if text is not None:
            project.write(name, (_rows(text) if name.endswith(".csv") else text).encode())


def _rows(text):
    header, *lines = text.strip().split("\n")
    repeats = (re.fullmatch(r"(?:(\d+) x )?(.*)", line).groups("1") for line in lines)
    rows = [row for times, row in repeats for _ in range(int(times))]
    return (
        header + "\n" + "".join(f"{row.replace('{n}', str(n))}\n" for n, row in enumerate(rows, 1))
    )
