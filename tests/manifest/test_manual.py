"""The manual's page on the manifest is complete, and its examples do what it says."""

import json
import re
from itertools import product

from metricaudit.checks.settings import check_options
from metricaudit.manifest.schema import schema_text
from tests.manifest.loading import loaded
from tests.support import REPOSITORY, table

PAGE = (REPOSITORY / "docs/manifest.md").read_text(encoding="utf-8")


def schema_keys(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        for name, part in schema.items():
            yield from schema_keys(part) if name != "policy" else ()


def test_every_key_is_on_the_page():
    assert set(schema_keys(json.loads(schema_text()))) <= set(re.findall(r"`(\w+)`", PAGE))


def test_the_fragments_load():
    manifest = loaded("".join(re.findall(r"(?s)```yaml\n(.*?)```", PAGE)))
    check_options(manifest.rules)
    assert manifest.pins and manifest.waivers and manifest.evaluations[0].claims


def test_three_data_sets_five_models_and_five_seeds(project):
    (text,) = (block for block in re.findall(r'(?s)\.yaml"\n(.*?)```', PAGE) if "{run}" in block)
    project.write("metricaudit.yaml", text)
    truth = [0, 1] * 50
    data_sets, models = ("agnews", "trec", "sst2"), ("roberta", "bert", "lstm", "cnn", "bow")
    for (d, data_set), (m, model), seed in product(
        enumerate(data_sets), enumerate(models), range(5)
    ):
        wrong = 20 * d + 3 * m + seed
        predicted = [1 - label for label in truth[:wrong]] + truth[wrong:]
        project.write(
            f"runs/{data_set}/{model}/seed{seed}.csv", table(label=truth, predicted=predicted)
        )
    project.write(
        "paper.md",
        """
        | Model | AG News | TREC | SST-2 |
        |---|---|---|---|
        | RoBERTa | 0.98 | 0.78 | 0.58 |
        | Bag of words | 0.86 | 0.66 | 0.56 |
        """,
    )
    claims = project.check("--select", "wrong-number")["claims"]
    assert [claim["verdict"] for claim in claims] == ["verified"] * 5 + ["mismatch"]
