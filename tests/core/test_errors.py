"""A message is for a person, whatever a library raised."""

import io
import zipfile
from pathlib import Path

import pytest

from metricaudit.core.errors import in_plain_words
from tests.support import confusion_table


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (OSError(22, "Invalid argument"), "Invalid argument"),
        (OSError(13, "Permission denied", Path("a.csv")), "a.csv: Permission denied"),
        (ValueError("[Errno 2] Failed to open\nthe details"), "Failed to open"),
        (KeyError(Path("a.csv")), "a.csv"),
        (EOFError(), "EOFError"),
    ],
)
def test_python_s_own_spelling_is_left_out(error, words):
    assert in_plain_words(error) == words


@pytest.mark.parametrize("damage", [slice(0, 20), slice(45, 60), slice(-6, -4)])
def test_a_broken_zip_is_explained(project, damage):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.md", "On the test set, recall is 0.80.")
        archive.writestr("test.csv", confusion_table())
    data = bytearray(file.getvalue())
    data[damage] = b"\xff" * len(data[damage])
    project.write("s01.zip", bytes(data))
    said = (
        project.run("review", "s01.zip", "-o", "out").output + Path("out/summary.csv").read_text()
    )
    assert "corrupt" in said
    assert "Errno" not in said
    assert "Path(" not in said
