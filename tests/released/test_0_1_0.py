"""What release 0.1.0 (commit 2335657) gave its users. Later releases may only add to it.

The files under 0.1.0/ are never edited. `surface.json` is what that release gave for `commands`,
`names` and `field_types` below.
"""

import csv
import json
import re
import shutil
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import metricaudit
from metricaudit.cli.commands import command_line

RELEASE = Path(__file__).with_name("0.1.0")
SURFACE = json.loads((RELEASE / "surface.json").read_text(encoding="utf-8"))
CHECK = "check sound flawed annotated causes --format json"


@pytest.fixture(autouse=True)
def projects(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE / "projects", tmp_path / "projects"))
    Path("empty").mkdir()


def run(line):
    return CliRunner().invoke(command_line(), line.split(), catch_exceptions=False)


def printed(line):
    result = run(line)
    assert result.exit_code < 2, result.stderr
    return json.loads(result.stdout)


def choices(command, flag):
    """Read from the help, since Typer's versions keep them in different places."""
    text = run(f"{command} --help".removeprefix("metricaudit")).stdout
    listed = re.search(rf"{flag} [\[<{{](\w+(?:\|[\w-]+)+)", text)
    return listed[1].split("|") if listed else []


@cache
def commands():
    """Each command's flags by spelling, and its arguments by position."""
    root, found = get_command(command_line()), defaultdict(dict)
    for name, command in {"metricaudit": root, **root.commands}.items():
        own = found[name]
        arguments = [param for param in command.params if param.param_type_name == "argument"]
        for param in command.params:
            spellings = [*param.opts, *param.secondary_opts]
            for key in [f"#{arguments.index(param) + 1}"] if param in arguments else spellings:
                own[key] = [
                    "required" if param.required else "optional",
                    "no value" if getattr(param, "is_flag", False) else "takes a value",
                    *["repeats"] * (param.multiple or param.nargs == -1),
                    *(f"choice {choice}" for choice in choices(name, key)),
                ]
    return found


def field_types(value, path="", found=None):
    """The types under each path of a JSON value. Any field may be null."""
    found = defaultdict(set) if found is None else found
    found[path] |= set() if value is None else {type(value).__name__}
    if isinstance(value, dict):
        for key, own in value.items():
            field_types(own, f"{path}.{key}", found)
    elif isinstance(value, list):
        for own in value:
            field_types(own, f"{path}[]", found)
    return found


def names(audit):
    found = {
        f"{part}.{field}": {own[field] for own in audit[part]}
        for part, fields in {
            "claims": ["kind", "relation", "verdict"],
            "findings": ["severity"],
            "rules": ["rule", "status"],
        }.items()
        for field in fields
    }
    return {**found, "causes": {cause for own in audit["claims"] for cause in own["causes"]}}


def assert_holds(value, expected):
    """The object has each JSON field as an attribute."""
    if isinstance(expected, list):
        for pair in zip(value, expected, strict=True):
            assert_holds(*pair)
    elif isinstance(expected, dict):
        for key, own in expected.items():
            if key in ("params", "notes") or (key in ("claims", "findings") and type(own) is dict):
                assert getattr(value, key) == own
            else:
                assert_holds(getattr(value, "class_" if key == "class" else key), own)
    else:
        assert value == expected


@pytest.mark.parametrize("name", SURFACE["commands"])
def test_flags_and_arguments(name):
    released, current = SURFACE["commands"][name], commands()
    assert name in current
    for key, traits in released.items():
        assert set(traits) - {"required"} <= set(current[name].get(key, ())), key
    assert {key for key, traits in current[name].items() if "required" in traits} <= set(released)


STATUSES = {
    0: [
        "--version",
        "--help",
        "check sound",
        "check sound/report.md",
        "check flawed --fail-on never",
        "check flawed --select missing-threshold,too-good",
        "metrics sound",
        "compare Forest SVM --manifest annotated",
        "writeup sound",
        "review sound -o out",
        "rule",
        "schema",
    ],
    1: [
        "check flawed",
        "check flawed --draft",
        "check flawed --format github",
        "check annotated --select doubtful-number --fail-on warning",
        "check sound --policy medical-screening.yaml",
    ],
    2: [
        "unknown",
        "check absent",
        "check sound --unknown",
        "check sound --select unknown",
        "init sound",
        "init empty",
        "metrics absent",
        "compare Forest unknown --manifest annotated",
        "writeup absent",
        "review sound",
        "review empty -o out",
        "rule unknown",
    ],
}


@pytest.mark.parametrize(
    ("line", "status"), [(line, status) for status, lines in STATUSES.items() for line in lines]
)
def test_exit_status(line, status):
    assert run(line).exit_code == status


def test_init_drafts_a_manifest():
    Path("drafted/metricaudit.yaml").unlink()
    assert run("init drafted --no-input").exit_code == 0
    assert Path("drafted/metricaudit.yaml").exists()


@pytest.mark.parametrize("line", SURFACE["fields"])
def test_json_fields_keep_their_types(line):
    output, released = printed(line), SURFACE["fields"][line]
    assert output.get("schema_version", 1) == 1
    current = field_types(output)
    assert not set(released) - set(current)
    for path, types in released.items():
        assert not types or set() < current[path] <= set(types), path


def test_names_of_rules_verdicts_causes_and_statuses():
    current = names(printed(CHECK))
    lost = {key: set(own) - current[key] for key, own in SURFACE["names"].items()}
    assert not any(lost.values()), lost
    assert [rule for rule in SURFACE["names"]["rules.rule"] if run(f"rule {rule}").exit_code] == []


def test_the_cause_stale():
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for line in ("init -q", "add drafted", "-c commit.gpgsign=false commit -q -m First"):
        subprocess.run([*git, *line.split()], check=True)
    Path("drafted/test.csv").write_text("y_true,y_pred\ncat,cat\ncat,dog\ndog,cat\nfox,fox\n")
    assert "stale" in names(printed("check drafted --format json"))["causes"]


def test_the_review_s_summary():
    assert run("review sound flawed empty --output out").exit_code == 1
    with open("out/summary.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert set(SURFACE["columns"]["review"]) <= set(rows[0])
    outcomes = {row["submission"]: row["outcome"] for row in rows}
    assert outcomes == {"sound": "passed", "flawed": "errors", "empty": "broken"}
    assert Path("out/index.html").exists()


def test_the_columns_of_metrics():
    header = next(csv.reader(run("metrics sound --format csv").stdout.splitlines()))
    assert set(SURFACE["columns"]["metrics"]) <= set(header)


def test_the_python_interface():
    assert {"audit", "AuditError", "__version__"} <= set(metricaudit.__all__)
    assert isinstance(metricaudit.__version__, str)
    result, output = metricaudit.audit(path="annotated"), printed("check annotated --format json")
    assert result.to_dict() == output
    assert_holds(result, output)
    with pytest.raises(metricaudit.AuditError) as raised:
        metricaudit.audit(Path("absent"))
    assert all(hasattr(raised.value.problems[0], own) for own in ("message", "location", "help"))


@pytest.mark.parametrize("project", SURFACE["accepted"])
def test_a_released_project_keeps_its_right_numbers(project):
    claims = printed(f"check {project} --format json")["claims"]
    accepted = {own["text"] for own in claims if own["verdict"] in ("verified", "close")}
    assert set(SURFACE["accepted"][project]) <= accepted


def test_pins_waivers_and_an_extended_policy_take_effect():
    audit = printed("check annotated --format json")
    readings = {(own["text"], own["metric"], own["model"]) for own in audit["claims"]}
    assert readings >= {
        ("0.80", "recall", "Forest"),
        ("96.8%", "specificity", "Forest"),
        ("0.950", "accuracy", "SVM"),
        ("0.667", "f1", "Forest"),
        ("0.600", "recall", "SVM"),
    }
    assert {(own["rule"], own["waived"]) for own in audit["findings"]} >= {
        ("wrong-number", "Quoted from the proposal."),
        ("wrong-number", "Quoted from the first submission."),
        ("wrong-number", "Quoted from the poster."),
        ("missing-primary-metric", "The client chooses it."),
    }
    assert {(own["rule"], own["severity"]) for own in audit["findings"]} >= {
        ("miscalibrated", "note"),
        ("required-metrics", "note"),
    }
    assert ("missing-error-analysis", "off") in {(o["rule"], o["status"]) for o in audit["rules"]}


def test_a_policy_sets_a_rules_severity():
    line = "check flawed --policy annotated/house.yaml --select missing-baseline --format json"
    assert [finding["severity"] for finding in printed(line)["findings"]] == ["warning"]


def test_the_example_policy_takes_effect():
    findings = printed("check annotated --policy medical-screening.yaml --format json")["findings"]
    assert not any(own["waived"] for own in findings)
    assert {(own["rule"], own["severity"]) for own in findings} >= {
        ("required-metrics", "error"),
        ("miscalibrated", "error"),
        ("missing-error-analysis", "warning"),
    }
