"""The questions of a data set in SQuAD's layout, as a table of ids and references."""

from __future__ import annotations

import json

from metricaudit.core.errors import reading_as
from metricaudit.core.source import Source
from metricaudit.predictions.readers.formats import read_json
from metricaudit.predictions.readers.lines import keyed_table
from metricaudit.predictions.readers.table import Table

_HEAD_BYTES = 2**16


def is_squad(source: Source) -> bool:
    head = source.head(_HEAD_BYTES)
    return source.suffix == ".json" and b'"paragraphs"' in head and b'"qas"' in head


def read_squad(source: Source) -> Table:
    articles = read_json(source)
    with reading_as("SQuAD data set", source.name):
        references = {
            str(question["id"]): json.dumps([answer["text"] for answer in question["answers"]])
            for article in articles["data"]
            for paragraph in article["paragraphs"]
            for question in paragraph["qas"]
        }
    return keyed_table(source, references)
