"""Each rule has one page, one function and one file of cases."""

import re
import runpy

import pytest

from metricaudit.checks.engine import RULES, UNUSED_WAIVER
from metricaudit.checks.findings import SEVERITIES
from metricaudit.checks.pages import FAMILIES, page
from metricaudit.core.resources import rule_names
from tests.checks.scenes import CASES
from tests.support import REPOSITORY

HEADINGS = ["What it checks", "Why it matters", "Example", "How to fix it", "Options"]


def test_pages_functions_and_cases_are_of_the_same_rules():
    assert sorted([*RULES, UNUSED_WAIVER]) == rule_names()
    assert sorted(path.stem for path in CASES.glob("*.yaml")) == rule_names()


@pytest.mark.parametrize("name", rule_names())
def test_a_page_is_complete(name):
    rule_page = page(name)
    assert rule_page.body.startswith(f"# {name}\n")
    assert re.findall(r"(?m)^## (.*)", rule_page.body) == HEADINGS
    assert all(map(rule_page.section, HEADINGS))
    assert (rule_page.family in FAMILIES, rule_page.severity in SEVERITIES) == (True, True)
    assert rule_page.summary
    assert rule_page.question.endswith("?")
    assert re.findall(r"- `(\w+)`:", rule_page.section("Options")) == list(rule_page.options)


@pytest.mark.parametrize("name", RULES)
def test_a_function_stands_with_its_pages_family(name):
    assert RULES[name].__module__.split(".")[2] == page(name).family


def test_the_catalogue_in_the_docs_is_current():
    script = runpy.run_path(REPOSITORY / "docs" / "make_rules_page.py")
    text = script["TARGET"].read_text(encoding="utf-8")
    assert script["updated"](text) == text, "run `python docs/make_rules_page.py`"
    assert sorted(re.findall(r"\(\.\./rules/([\w-]+)\.md\)", text)) == rule_names()
