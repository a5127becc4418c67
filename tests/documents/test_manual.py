import re

from metricaudit.documents.read import SUFFIXES
from tests.support import REPOSITORY

MANUAL = (REPOSITORY / "docs/reports.md").read_text(encoding="utf-8")


def test_every_ending_is_listed():
    assert [suffix for suffix in SUFFIXES if suffix and f"`{suffix}`" not in MANUAL] == []


def test_the_latex_example(project):
    project.write("report.tex", re.search(r'(?s)```latex title="report.tex"\n(.*?)```', MANUAL)[1])
    (claim,) = project.check("report.tex")["claims"]
    assert (claim["text"], claim["metric"], claim["location"]["line"]) == ("80.0%", "recall", 1)
