"""The examples in docs/verdicts.md get the verdicts that it shows."""

import re

import pytest

from tests.support import REPOSITORY
from tests.verify.support import claims_in, fraud

PAGE = (REPOSITORY / "docs" / "verdicts.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^\| `(.+? .+?)` \| `(\w+)` \|(.*)$", PAGE, re.MULTILINE)


@pytest.mark.parametrize(("report", "verdict", "remark"), EXAMPLES)
def test_an_example(project, report, verdict, remark):
    if verdict == "impossible":
        claims = claims_in(project, report).values()
        [reason] = [claim["reason"] for claim in claims if claim["verdict"] == verdict]
        assert reason.startswith(remark.strip(" |"))
    else:
        [claim] = claims_in(project, report, fraud(project)).values()
        assert claim["verdict"] == verdict


def test_every_example_is_found():
    assert len(EXAMPLES) == 14
