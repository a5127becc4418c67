"""Every key of version 1, read from files that are never edited."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from metricaudit.checks.settings import check_options
from metricaudit.core.reading import Reading
from metricaudit.core.source import Source
from metricaudit.manifest.load import load_manifest, load_policy
from metricaudit.manifest.model import Baseline
from metricaudit.manifest.schema import schema_text
from metricaudit.metrics.registry import METRICS

STORED = Path(__file__).with_name("stored")
SCHEMA = json.loads(schema_text())


@pytest.fixture(scope="module")
def manifest():
    return load_manifest(Source.at(STORED / "version-1.yaml"))


def test_the_task_and_its_choices(manifest):
    cards = manifest.evaluations[0]
    assert (cards.name, cards.aliases) == ("cards", ("card payments",))
    assert (cards.task, cards.positive) == ("binary", "1")
    assert cards.classes == {"0": ("legitimate",), "1": ("fraud", "fraudulent")}
    primary, threshold = cards.primary, cards.threshold
    assert primary.reading == Reading("fbeta", variant="binary", label="fraud").with_params(beta=2)
    assert (primary.reason, primary.decided) == (
        "A miss costs more than a false alarm.",
        "before_training",
    )
    assert (threshold.value, threshold.printed.text) == (0.5, "0.50")
    assert (threshold.chosen_on, threshold.reason) == ("validation", "It gave the lowest cost.")
    assert cards.baseline == Baseline("majority")
    assert (cards.costly_error, cards.review_capacity) == ("false_negative", 100)
    assert cards.reports == ("report.md", "slides/*.pptx")


def test_the_split(manifest):
    split = manifest.evaluations[0].split
    assert (split.name, split.method, split.uses, split.seed) == ("test", "time", 1, "42")
    assert split.prevalence == 0.05
    assert (split.train.files, split.train.sheet) == (("data/train.xlsx",), "Rows")
    assert (split.train.columns["time"], split.train.columns["group"]) == ("booked", "customer")


def test_the_entries(manifest):
    first, second = manifest.evaluations[0].entries
    assert (first.model, first.aliases, first.split) == ("Gradient Boosting", ("GBM",), "test")
    assert first.columns == {
        "truth": "is_fraud",
        "id": ["shop", "txn"],
        "group": "customer",
        "time": "paid",
        "slices": ["region"],
        "score": "p_fraud",
        "prediction": "flag",
        "count": "n",
    }
    assert first.threshold.value == 0.5
    assert second.files == ("results/rules-a.xlsx", "results/rules-b.xlsx")
    assert (second.split, second.sheet, second.missing) == ("validation", "2024", "wrong")
    assert second.truth_files == ("data/validation.csv",)
    assert (second.threshold.value, second.threshold.no_scores) == (None, True)


def test_the_claims(manifest):
    first, second = manifest.evaluations[0].claims
    assert (first.reading, first.number.text) == (Reading("recall", label="fraud"), "0.80")
    parts = {"evaluation": "cards", "model": "Rules", "split": "validation", "threshold": 0.3}
    expected = Reading("precision_at_k", variant="binary", slice="north", fold="2", **parts)
    assert (second.reading, second.number.text) == (expected.with_params(k=100), "41%")


def test_an_evaluation_overrides_the_defaults(manifest):
    _, receipts, reasons = manifest.evaluations
    assert (receipts.task, receipts.protocol, receipts.iou_type) == (
        "detection",
        "ultralytics",
        "segm",
    )
    assert (receipts.primary.reading.metric, receipts.primary.name) == ("other", "Dice")
    assert receipts.baseline == Baseline("Template matching", True, "The vendor's manual")
    assert (receipts.entries[0].split, receipts.reports) == ("cv", ("appendix.md",))
    assert {"fold": "part", "truth": "is_fraud"}.items() <= receipts.entries[0].columns.items()
    expected = Reading("map").with_params(iou=0.5, area="small", max_dets=10)
    assert [claim.reading for claim in receipts.claims] == [expected]
    assert (reasons.classes, reasons.claims) == ({"stolen": (), "no": ()}, ())
    assert reasons.threshold.value == {"stolen": 0.2, "no": 0.7}


def test_names_pins_rules_and_waivers(manifest):
    assert manifest.metric_aliases == {"recall": ("catch rate",), "map": ("overlap score",)}
    assert {pin.text: pin.reading for pin in manifest.pins} == {
        "0.90": Reading("f1", variant="macro", model="Rules", split="validation"),
        "0.44": Reading("mar", evaluation="receipts"),
    }
    assert {name: (rule.severity, rule.options) for name, rule in manifest.rules.items()} == {
        "missing-error-analysis": ("off", {}),
        "miscalibrated": ("error", {}),
        "missing-spread": (None, {"min_examples": 2000}),
    }
    (waiver,) = manifest.waivers
    assert (waiver.rule, waiver.reason, waiver.text) == (
        "too-good",
        "The task is synthetic.",
        "0.999",
    )


def test_the_policy(manifest):
    policy = load_policy(Source.at(STORED / "policy-1.yaml"))
    assert policy == manifest.extends
    assert not policy.allow_waivers
    assert {name: (rule.severity, rule.options) for name, rule in policy.rules.items()} == {
        "missing-confusion-matrix": ("error", {}),
        "outlier-errors": ("off", {}),
        "required-metrics": ("warning", {"metrics": ["recall", "specificity"]}),
    }
    check_options(policy.rules, manifest.rules)


def test_the_published_schema_serves_an_editor():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    text = (STORED / "version-1.yaml").read_text(encoding="utf-8")
    jsonschema.validate(json.loads(json.dumps(yaml.safe_load(text))), SCHEMA)


def test_the_schema_names_the_registry_s_metrics():
    assert set(SCHEMA["$defs"]["metric"]["enum"]) == set(METRICS)
    primary = SCHEMA["$defs"]["primary_metric"]
    assert set(primary["enum"]) == {*METRICS, "other"}
