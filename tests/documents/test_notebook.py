import json

from tests.documents.files import cells, places, prose, read


def notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": cells})


def code(*outputs):
    return {"cell_type": "code", "source": ["recall = 0.55"], "outputs": outputs}


def test_markdown_and_outputs_are_read_and_source_code_is_not(project):
    content = notebook(
        {"cell_type": "markdown", "source": ["# Title\n", "Recall is **0.91**."]},
        {"cell_type": "raw", "source": "0.91"},
        code({"text": "loaded\n"}, {"text": ["F1: "]}, {"text": "0.91\n"}),
        code({"data": {"text/plain": "0.91"}}, {"output_type": "error", "evalue": "0.91"}),
    )
    document = read(project, "a.ipynb", content)
    assert prose(document) == ["Recall is 0.91.", "loaded\nF1: 0.91\n", "0.91\n"]
    assert [(at.cell, at.line, at.column) for at in places(document, "0.91")] == [
        (0, 2, 13),
        (2, 2, 5),
        (3, 1, 1),
    ]


def test_a_data_frame_is_read_once_from_its_html(project):
    html = "<style>td {top: 0.5}</style><table><tr><th><th>F1<tr><th>SVM<td>0.91</table>"
    output = {"data": {"text/html": [html], "text/plain": ["      F1\n", "SVM  0.91"]}}
    assert cells(read(project, "a.ipynb", notebook(code(output)))) == [["", "F1"], ["SVM", "0.91"]]


def test_the_older_format_with_worksheets(project):
    content = json.dumps({"worksheets": [{"cells": [code({"text": ["F1: 0.91\n"]})]}]})
    assert prose(read(project, "a.ipynb", content)) == ["F1: 0.91\n"]
