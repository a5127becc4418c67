"""A fixed report renders as before, but for the mended words. Macro F1 is 0.823, ROC-AUC 0.884."""

import random
import re
import subprocess

import pytest

from tests.support import tool

# `«»` stands where a safe fix adds the variant. It must leave every other name alone.
EVERYWHERE = [
    "On the test set the «macro »F1 of the model is 0.823.",
    "On the test set the model reaches a high «ROC-»AUC (0.884).",
    "On the test set the model had test_auc: 0.884 at the end.",
]
RULED = """\
=====  =====  =====
Model  F1     AUC
=====  =====  =====
SVM    0.823  0.884
=====  =====  ====="""
GRID = """\
+-------+-------+
| Model | F1    |
+=======+=======+
| SVM   | 0.823 |
+-------+-------+"""
PIECES = {
    "report.md": [
        *EVERYWHERE,
        "With $k = 3$ and `fit()`, the **«macro »F1** is 0.823 [@smith].",
        "- The *«ROC-»AUC* is 0.884.",
        "| Model | «Macro »F1 | «ROC-»AUC |\n|---|---|---|\n| SVM | 0.823 | 0.884 |",
        "The [F1] is 0.823.\n\n[F1]: https://example.org/f1",
        "The [AUC][] is 0.884.\n\n[AUC]: https://example.org/auc",
        "## Test AUC of 0.884\n\nSee [above](#test-auc-of-0.884).",
        "$$\nAUC = 0.884\n$$",
        "We get $x +\nF1 = 0.823$ and \\( AUC = 0.884 \\).",
        "The `F1` is 0.823 and the <code>AUC</code> is 0.884.",
        '```json\n{"f1": 0.823, "auc": 0.884}\n```',
        "Output:\n\n    The F1 is 0.823",
        "Model  F1     AUC\n-----  -----  -----\nSVM    0.823  0.884",
        GRID,
    ],
    "report.rst": [
        *EVERYWHERE,
        "On the test set the :math:`F1` of the model is 0.823.",
        "On the test set the `AUC`_ of the model is 0.884.\n\n.. _AUC: https://example.org",
        "Output::\n\n   On the test set the F1 of the model is 0.823",
        ".. math::\n\n   AUC = 0.884",
        RULED,
        GRID,
    ],
    "report.tex": [
        *EVERYWHERE[:2],
        r"With $k = 3$ and $$x$$ and $a$$b$, the \textbf{«macro »F1} is 0.823.",
        r"\begin{itemize}\item The \emph{«ROC-»AUC} is 0.884.\end{itemize}",
        r"\begin{tabular}{lrr} Model & «Macro »F1 & «ROC-»AUC \\ SVM & 0.823 & 0.884 \end{tabular}",
        r"\begin{tabular}{l>{$}r<{$}} Model & F1 \\ SVM & 0.823 \end{tabular}",
        r"The \gls{auc} is 0.884 and the \ac{F1} is 0.823.",
        r"\newcommand{\fone}{F1} The \fone{} is 0.823. We define \fone{} below.",
        r"\newcommand{\term}[1]{#1\label{#1}} The \term{AUC} is 0.884.",
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} We get \be AUC = 0.884 \ee",
        "We get\n\\[ F_1 = 0.823 \\]",
        "We get $$ AUC = 0.884 $$ and $x +\nF1 = 0.823$.",
        "\\begin{align*}\nAUC &= 0.884\n\\end{align*}",
        r"The \verb|F1| is 0.823 and the \texttt{AUC} is 0.884.",
        "\\begin{verbatim}\nThe F1 is 0.823\n\\end{verbatim}",
    ],
}
_READERS = {"report.md": "markdown", "report.rst": "rst", "report.tex": "latex"}


def unfixed(text):
    return re.sub("«.*?»", "", text)


def rendered(name, text):
    command = [tool("pandoc"), "--from", _READERS[name], "--to", "html", "--mathjax", "--wrap=none"]
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


@pytest.mark.parametrize("name", PIECES)
def test_only_plain_words_are_mended(fixed, name):
    text = "\n\nNext.\n\n".join(PIECES[name]) + "\n"
    assert fixed(name, unfixed(text), "--fix") == re.sub("[«»]", "", text)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", PIECES)
def test_a_fixed_report_renders_as_before_but_for_the_mended_words(fixed, name, seed):
    choices = random.Random(seed)
    pieces = [*choices.sample(PIECES[name][1:], 6), EVERYWHERE[0]]
    choices.shuffle(pieces)
    before = unfixed("\n\n".join(pieces) + "\n").replace("\n", choices.choice(["\n", "\r\n"]))
    after = fixed(name, before, "--fix")
    assert after != before
    # Words may be added between tags, but not in a tag, a formula, code or a link.
    parts = re.split(r"(?s)(<(span|code|pre|a)\b.*?</\2>|<[^>]*>)", rendered(name, after))
    del parts[2::3]
    parts[::2] = [re.sub(r"[Mm]acro (?=F1)|ROC-(?=AUC)", "", words) for words in parts[::2]]
    assert "".join(parts) == rendered(name, before)


def test_a_number_in_an_aligned_table_keeps_its_width(fixed):
    text = "Model  Recall  Precision  Accuracy\nSVM    {}  {}       {}\n"
    before, after = text.format("100.0%", "5.1%", "91.0%"), text.format(" 80.0%", "5.1%", "96.0%")
    assert fixed("report.txt", before, "--fix", "--unsafe-fixes") == after
