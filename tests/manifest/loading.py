from textwrap import dedent

import pytest

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.manifest.load import load_manifest

START = "version: 1\ntask: binary\n"


def loaded(text, start=START):
    return load_manifest(Source.at("metricaudit.yaml"), start + dedent(text).lstrip("\n"))


def evaluation(text):
    (only,) = loaded(text).evaluations
    return only


def problems(text, start=START):
    with pytest.raises(AuditError) as caught:
        loaded(text, start)
    return caught.value.problems
