"""Read a piece of a report in memory, and write its claims in a short form."""

from pathlib import Path
from textwrap import dedent

from metricaudit.claims.doubts import Grade
from metricaudit.claims.extract import read_statements
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.core.source import Source
from metricaudit.documents.read import read_document

PLAIN = Lexicon()
DECLARED = Lexicon(
    models={"Forest": [], "SVM": [], "Gradient Boosting": ["GBM"]},
    classes={"1": ["1", "fraud"], "0": ["0", "legitimate"]},
    slices={"north": ["north"], "south": ["south"]},
    evaluations={"Cards": [], "Loans": []},
)


def statements(text, lexicon=PLAIN, name="report.md", pins=()):
    path = Path("/", name)
    content = dedent(text).lstrip("\n").encode()
    source = Source(path, snapshot={path: lambda: content})
    return read_statements(read_document(source), lexicon, pins)


def claims(text, lexicon=PLAIN, kind="metric", **options):
    return [claim for claim in statements(text, lexicon, **options).claims if claim.kind == kind]


def values(text, lexicon=PLAIN, kind="metric", **options):
    """As in `recall 0.44; precision 0.71`."""
    found = claims(text, lexicon, kind, **options)
    return "; ".join(f"{claim.reading.metric} {claim.number.text}".strip() for claim in found)


def parts(text, part, lexicon=DECLARED, kind="metric", **options):
    """One part of each claim's likeliest reading."""
    return [getattr(claim.reading, part) for claim in claims(text, lexicon, kind, **options)]


def is_firm(claim):
    return claim.doubt.grade == Grade.FIRM and not claim.alternatives
