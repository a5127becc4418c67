"""Rewrite the catalogue in docs/rules.md from the pages in rules/."""

from collections.abc import Iterator
from pathlib import Path

from metricaudit.checks.engine import RULES, UNUSED_WAIVER
from metricaudit.checks.pages import FAMILIES, page

TARGET = Path(__file__).with_name("rules.md")
START = "<!-- The catalogue is written by docs/make_rules_page.py. -->\n"
END = "<!-- End of the catalogue. -->\n"


def catalogue() -> Iterator[str]:
    for family, heading in FAMILIES.items():
        yield f"\n### {heading}\n\n| Rule | Severity | Passes when |\n|---|---|---|\n"
        for own in map(page, (*RULES, UNUSED_WAIVER)):
            if own.family == family:
                link = f"[`{own.name}`](../rules/{own.name}.md)"
                severity = "off" if own.is_optional else own.severity
                yield f"| {link} | {severity} | {own.summary} |\n"


def updated(text: str) -> str:
    before, rest = text.split(START)
    return "".join([before, START, *catalogue(), "\n", END, rest.split(END)[1]])


if __name__ == "__main__":
    TARGET.write_text(updated(TARGET.read_text(encoding="utf-8")), encoding="utf-8")
