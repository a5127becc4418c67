"""`task: text`, from files as people keep them to every command."""

import json
import sys

import pytest
import sacrebleu

from metricaudit.metrics.estimators.texts import translation
from tests.metrics.estimators.test_texts import corpus

REFERENCES = ["the cat sat on the mat", "a dog barks", "birds fly south", "it rains"]
ANSWERS = ["the cat sat on a mat", "", "birds fly south", 'it "rains" now']
WER = (1 + 3 + 0 + 2) / 14


def lines(texts):
    return "".join(f"{text}\n" for text in texts).encode()


def records(rows):
    return lines(map(json.dumps, rows))


def value(project, entry, metric="wer"):
    project.manifest(f"task: text\npredictions: [{entry}]")
    return next(
        row["value"] for row in project.json("metrics")["metrics"] if row["metric"] == metric
    )


def refusal(project, entry):
    project.manifest(f"task: text\npredictions: [{entry}]")
    result = project.run("metrics")
    assert result.exit_code == 2
    return " ".join(result.stderr.split())


@pytest.mark.parametrize(
    "saved",
    [
        lines(ANSWERS),
        lines(ANSWERS).rstrip(),
        lines(ANSWERS) + b"\n\n",
        b"\xef\xbb\xbf" + lines(ANSWERS).replace(b"\n", b"\r\n"),
        lines(ANSWERS).decode().encode("utf-16"),
    ],
)
def test_lines_of_any_suffix_keep_their_empty_answers(project, saved):
    project.write("hyps.test", saved)
    project.write("refs.cat", lines(REFERENCES))
    assert value(project, "{file: hyps.test, truth_file: refs.cat}") == pytest.approx(WER)


def test_only_a_line_feed_ends_a_line(project):
    project.write("hyp", lines(["a\u2028b \x0c c", "d"]))
    project.write("ref", lines(["a b c", "e"]))
    assert value(project, "{file: hyp, truth_file: ref}", "exact_match") == 1 / 2


def test_empty_references_are_left_out_only_to_make_the_lengths_agree(project):
    project.write("hyp", lines(ANSWERS))
    project.write("ref", lines([REFERENCES[0], "", *REFERENCES[1:]]))
    assert value(project, "{file: hyp, truth_file: ref}") == pytest.approx(WER)
    assert "left out the 1 empty line of ref" in project.run("metrics").stderr
    project.write("ref", lines([*REFERENCES, "one more"]))
    assert "hyp has 4 lines, but ref has 5" in refusal(project, "{file: hyp, truth_file: ref}")


def test_several_files_are_several_references(project):
    project.write("hyp", lines(ANSWERS))
    project.write("ref0", lines(REFERENCES))
    project.write("ref1", lines([ANSWERS[0], "", "", ""]))
    assert value(project, "{file: hyp, truth_file: ref*}", "exact_match") == 2 / 4


@pytest.mark.parametrize("layout", ["utt-{} {}", "{1} (utt-{0})"])
def test_transcripts_are_joined_by_their_ids(project, layout):
    project.write("hyp", lines(reversed([layout.format(*row) for row in enumerate(ANSWERS)])))
    project.write("ref", lines(layout.format(*row) for row in enumerate(REFERENCES)))
    assert value(project, "{file: hyp, truth_file: ref}") == pytest.approx(WER)


@pytest.mark.parametrize(
    "truth",
    [
        ["Rome", "Paris"],
        "['Rome', 'Paris']",
        "['Rome' 'Paris']",
        {"text": ["Rome", "Paris"], "answer_start": [0, 9]},
        [{"text": "Rome"}, {"text": "Paris"}],
    ],
)
def test_a_truth_may_list_its_references(project, truth):
    project.write("qa.jsonl", records({"gold": truth, "pred": one} for one in ("paris.", "", None)))
    entry = "{file: qa.jsonl, columns: {truth: gold, prediction: pred}}"
    assert value(project, entry, "exact_match") == 1 / 3


def test_a_text_in_brackets_is_no_list(project):
    project.write("a.csv", "reference,prediction\n[laughs] yes [noise],yes\n")
    assert value(project, "{file: a.csv}") == 2 / 3


def test_squads_own_files(project):
    questions = [
        {"id": "q1", "answers": [{"text": "the Nile"}, {"text": "Nile river"}]},
        {"id": "q2", "answers": []},
        {"id": "q3", "answers": [{"text": "1066"}]},
    ]
    project.write("dev.json", json.dumps({"data": [{"paragraphs": [{"qas": questions}]}]}))
    project.write("predictions.json", json.dumps({"q3": "in 1066", "q2": "", "q1": "Nile"}))
    f1 = value(project, "{file: predictions.json, truth_file: dev.json}", "f1")
    assert f1 == pytest.approx((1 + 1 + 2 / 3) / 3)


def test_lines_with_no_references_are_refused(project):
    project.write("hyp", lines(ANSWERS))
    assert "Add `truth_file`" in refusal(project, "{file: hyp}")


def test_the_missing_extra_is_named(project, monkeypatch):
    project.write("a.csv", "reference,prediction\nan unseen text,another unseen text\n")
    monkeypatch.setitem(sys.modules, "sacrebleu", None)
    translation._bleu_scorer.cache_clear()
    assert "needs the `text` extra" in refusal(project, "{file: a.csv}")


@pytest.fixture
def translations(project):
    """Two systems, and their references beside the source, with no manifest."""
    answers, streams = corpus(0, rows=80)
    answers, references = (
        [" ".join(text.split()) for text in side] for side in (answers, *streams)
    )
    systems = {"marian": answers, "moses": [" ".join(one.split()[2:]) for one in answers]}
    for name, texts in systems.items():
        project.write(f"outputs/{name}.hyp", lines(texts))
    project.write("data/test.ref", lines(references))
    project.write("data/test.src", lines(text[::-1] for text in references))
    bleu = {
        name: sacrebleu.corpus_bleu(texts, [references]).score for name, texts in systems.items()
    }
    rows = "".join(f"| {name} | {score:.2f} |\n" for name, score in bleu.items())
    project.write("README.md", f"# Results\n\n| Model | BLEU |\n|---|---|\n{rows}")
    return bleu


def verdicts(project):
    return [claim["verdict"] for claim in project.check()["claims"]]


def test_a_project_is_guessed_and_its_swapped_numbers_fail(project, translations):
    assert verdicts(project) == ["verified", "verified"]
    project.run("init", "--no-input")
    report = (project.folder / "README.md").read_text()
    project.write(
        "README.md", report.replace("marian", "@").replace("moses", "marian").replace("@", "moses")
    )
    assert not {"verified", "close"} & set(verdicts(project))


def test_every_command_works(project, translations):
    project.run("init", "--no-input")
    manifest = project.folder / "metricaudit.yaml"
    manifest.write_text(manifest.read_text() + "\nprimary: bleu\n")
    gap = (translations["marian"] - translations["moses"]) / 100
    assert f"a difference of {gap:.3f}" in " ".join(
        project.run("compare", "marian", "moses").stdout.split()
    )
    assert "The examples with the worst scores" in project.run("writeup").stdout
    project.run("review", ".", "--output", "review")
    pages = "".join(page.read_text() for page in project.folder.glob("review/**/*.html"))
    assert "The examples with the worst scores" in pages and "(empty)" in pages
    project.run("lock")
    for file in project.folder.glob("outputs/*"):
        file.unlink()
    assert verdicts(project) == ["logged", "logged"]


def test_a_table_is_guessed_with_a_column_that_tells_its_systems_apart(project):
    truths = [f"answer number {word}" for word in map("{0:x}y{0:o}".format, range(2000, 2030))]
    truths = [text.translate(str.maketrans("0123456789", "ghijklmnop")) for text in truths]
    rows = [
        {
            "question": "why",
            "mode": mode,
            "answer": [truth],
            "generated": truth if row < right else "no",
        }
        for mode, right in (("rag", 20), ("plain", 10))
        for row, truth in enumerate(truths)
    ]
    project.write("results.jsonl", records(rows))
    project.write("README.md", "| Model | EM |\n|---|---|\n| rag | 66.67 |\n| plain | 33.33 |\n")
    assert verdicts(project) == ["verified", "verified"]


def test_a_table_that_names_no_metric_is_tied_to_the_files_by_its_numbers(project):
    for model, right in (("kimi", 20), ("claude", 10)):
        rows = ({"gold": ["yes"], "pred": "yes" if row < right else "no"} for row in range(30))
        project.write(f"results/{model}.jsonl", records(rows))
    table = "| Task | kimi | claude |\n|---|---|---|\n| En.QA | 66.67% | 31.11% |\n"
    project.write("README.md", f"# Results\n\n{table}")
    assert verdicts(project) == ["verified", "mismatch"]


def test_a_number_may_be_of_texts_or_of_classes(project):
    project.write("answers.csv", "truth,answer\nthe cat,The cat\na dog,a bird\nfish,fish\n")
    project.write("classes.csv", "y_true,y_pred\n1,1\n0,1\n1,0\n0,0\n")
    project.write("report.md", "The accuracy is 0.912.\n")
    project.manifest("""
        reports: [report.md]
        evaluations:
          - name: questions
            task: text
            columns: {truth: truth, prediction: answer}
            predictions: [{file: answers.csv}]
          - name: spam
            task: binary
            predictions: [{file: classes.csv}]
    """)
    assert [claim["verdict"] != "verified" for claim in project.check()["claims"]] == [True]
