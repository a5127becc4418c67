"""TP 40, FN 10, FP 30, TN 920: F1 is 2/3 for fraud, 0.8227 macro, 0.9631 weighted, 0.96 micro."""

import codecs
import os
import stat

import pytest

UNSAFE = ("--fix", "--unsafe-fixes")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("The F1 is 0.823.", "The macro F1 is 0.823."),
        ("We reach an F1-score of **0.963**.", "We reach a weighted F1-score of **0.963**."),
        ("**F1**: 0.667", "**Positive-class F1**: 0.667"),
        ("It has an AUC of 0.884.", "It has an ROC-AUC of 0.884."),
        (
            "| Model | F1 |\n|---|---|\n| SVM | 0.823 |\n",
            "| Model | Macro F1 |\n|---|---|\n| SVM | 0.823 |\n",
        ),
    ],
)
def test_a_safe_fix_names_the_one_variant_that_fits(project, fixed, before, after):
    assert fixed("report.md", before, "--fix") == after
    result = project.check()
    assert [claim["verdict"] for claim in result["claims"]] == ["verified"]
    assert "unnamed-variant" not in {finding["rule"] for finding in result["findings"]}


@pytest.mark.parametrize(
    "text",
    [
        "The F1 is 0.96.",  # weighted and micro both fit
        "The F1 is 0.31.",
        "The F1 is above 0.962.",
        "The macro-F1 is 0.72.",
        "The $F_1$ is 0.823.",
        "| Model | F1 |\n|---|---|\n| SVM | 0.823 |\n| BERT [3] | 0.911 |\n",
        "<!-- metricaudit: ignore[unnamed-variant] defined in the brief -->\nThe F1 is 0.823.",
    ],
)
def test_a_safe_fix_leaves_what_is_open(fixed, text):
    assert fixed("report.md", text, "--fix") == text


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("report.md", "Macro-F1 is **0.72**.", "Macro-F1 is **0.82**."),
        ("report.md", "Recall is 75.0% on the test set.", "Recall is 80.0% on the test set."),
        ("report.md", "Precision is .6500.", "Precision is .5714."),
        ("report.md", "Recall is 100 %.", "Recall is 80 %."),
        ("report.md", "The F1 is 0.31.", "The positive-class F1 is 0.67."),
        ("report.md", "The test set has 1,200 examples.", "The test set has 1,000 examples."),
        ("report.txt", "Recall: 0,75\n", "Recall: 0,80\n"),
        ("report.tex", r"Recall is \textbf{75.0\%}. % 75.0", r"Recall is \textbf{80.0\%}. % 75.0"),
        ("report.tex", r"Recall is $0{,}75$.", r"Recall is $0{,}80$."),
        (
            "report.tex",
            "\\newcommand{\\rec}{0.75}\nRecall is \\rec.\n",
            "\\newcommand{\\rec}{0.80}\nRecall is \\rec.\n",
        ),
    ],
)
def test_an_unsafe_fix_keeps_digits_percent_sign_and_markup(fixed, name, before, after):
    assert fixed(name, before, *UNSAFE) == after


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("report.md", "On the validation set the recall is 0.75."),
        ("report.md", "Macro-F1 is above 0.95."),
        ("report.md", "<!-- metricaudit: ignore[wrong-number] an old run -->\nRecall is 0.75."),
        ("report.tex", "\\newcommand{\\x}{0.80}\nRecall is \\x.\n\nPrecision is \\x.\n"),
        ("report.html", "<p>Recall is 0.75.</p>"),
    ],
)
def test_an_unsafe_fix_leaves_what_is_not_surely_wrong(fixed, name, text):
    assert fixed(name, text, *UNSAFE) == text


def test_unsafe_fixes_alone_change_nothing(fixed):
    assert fixed("report.md", "Recall is 0.75.", "--unsafe-fixes") == "Recall is 0.75."


@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_every_other_byte_stays(fixed, mark, codec):
    text = "# Résumé – café  \r\n\r\nA naïve test.\tRecall is {}.\r\n\nNo newline at the end"
    before, after = (mark + text.format(value).encode(codec) for value in ("0.75", "0.80"))
    assert fixed("report.md", before, *UNSAFE) == after


def test_an_included_file_is_fixed_where_it_stands(project, fixed):
    part = project.write("parts/results.tex", "Recall is 0.75.\n")
    assert fixed("report.tex", r"\input{parts/results}", *UNSAFE) == r"\input{parts/results}"
    assert part.read_text() == "Recall is 0.80.\n"


def test_diff_only_shows(project, fixed):
    text = "Intro.\n\nRecall is 0.75.\n"
    assert fixed("report.md", text, "--diff", *UNSAFE) == text
    shown = project.run("check", "--diff", "--unsafe-fixes")
    assert shown.stdout.splitlines()[-2:] == ["-Recall is 0.75.", "+Recall is 0.80."]
    assert "Would fix 1 wrong number in report.md" in shown.stderr
    assert "--unsafe-fixes would replace 1 wrong number" in project.run("check", "--diff").stderr


def test_links_and_permissions_survive(project, fixed):
    real = project.write("real/report.md", "")
    real.chmod(0o640)
    (project.folder / "report.md").symlink_to(real)
    fixed("report.md", "Recall is 0.75.", *UNSAFE)
    assert real.read_text() == "Recall is 0.80."
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_failed_write_leaves_the_file_whole(project, fixed, monkeypatch):
    fixed("report.md", "Recall is 0.75.")

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    result = project.run("check", *UNSAFE)
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
    assert (project.folder / "report.md").read_text() == "Recall is 0.75."
    assert not list(project.folder.glob(".metricaudit-*"))
