import json

import pytest

from metricaudit.core.source import Source
from metricaudit.evidence.logs.read import read_logs


@pytest.fixture
def read(tmp_path):
    """Write a file, as JSON unless it is text, and read its one log."""

    def read(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        [log] = read_logs(Source.at(path, tmp_path))
        return log

    return read


@pytest.fixture
def numbers(read):
    """Each entry of such a file as `name|name=digits`, and `@epoch` if it has one."""

    def numbers(name, content):
        return [
            f"{'|'.join(entry.names)}={entry.text}"
            + ("" if entry.epoch is None else f"@{entry.epoch:g}")
            for entry in read(name, content).entries
        ]

    return numbers
