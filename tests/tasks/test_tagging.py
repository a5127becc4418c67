"""`task: tagging`, from files as people keep them to every command."""

import json

import pytest
from seqeval.metrics import classification_report, f1_score
from seqeval.scheme import IOB2

from tests.metrics.estimators.test_entities import tagged

WORDS = [["Ada", "Byron", "left", "Rome"], ["Hello"], ["Paris", "waits"]]
TRUTH = [["B-PER", "I-PER", "O", "B-LOC"], ["O"], ["B-LOC", "O"]]
PREDICTED = [["B-PER", "O", "O", "B-LOC"], ["B-PER"], ["B-LOC", "O"]]
F1 = 2 * 2 / (3 + 4)
IDS = {"O": 0, "B-PER": 1, "I-PER": 2, "B-LOC": 3}


def conll(*columns, gap=" ", end="\n"):
    sentences = zip(*columns, strict=True)
    return "".join(
        "".join(gap.join(cells) + "\n" for cells in zip(*one, strict=True)) + end
        for one in sentences
    )


def records(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)


def numbered(sentences):
    return [[IDS[tag] for tag in tags] for tags in sentences]


SENTENCE_IDS = [[str(number)] * len(words) for number, words in enumerate(WORDS)]
LAYOUTS = {
    "conlleval": (
        {"a.txt": "-DOCSTART- O O\n\n" + conll(WORDS, TRUTH, PREDICTED)},
        "{file: a.txt}",
    ),
    "tabs": ({"a.tsv": conll(WORDS, TRUTH, PREDICTED, gap="\t")}, "{file: a.tsv}"),
    "by position": (
        {"a.out": conll(WORDS, PREDICTED, TRUTH, WORDS)},
        "{file: a.out, columns: {truth: 2, prediction: 1}}",
    ),
    "two files": (
        {"a.conll": conll(PREDICTED), "b.conll": "# text = Ada left\n" + conll(WORDS, TRUTH)},
        "{file: a.conll, truth_file: b.conll}",
    ),
    "a sentence a line": (
        {name: "\n".join(map(" ".join, tags)) for name, tags in (("a", PREDICTED), ("b", TRUTH))},
        "{file: a, truth_file: b}",
    ),
    "lists": ({"a.jsonl": records(tokens=WORDS, labels=TRUTH, preds=PREDICTED)}, "{file: a.jsonl}"),
    "a token a row": (
        {
            "a.csv": "sentence_id,word,label,pred\n"
            + conll(SENTENCE_IDS, WORDS, TRUTH, PREDICTED, gap=",", end="")
        },
        "{file: a.csv}",
    ),
    "numbers and padding": (
        {
            "a.jsonl": records(
                labels=[[-100, *row] for row in numbered(TRUTH)],
                preds=[[3, *row] for row in numbered(PREDICTED)],
            )
        },
        "{file: a.jsonl}",
    ),
}


def micro_f1(project):
    rows = project.json("metrics")["metrics"]
    return next(row["value"] for row in rows if (row["metric"], row["variant"]) == ("f1", "micro"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_f1(project, layout):
    files, entry = LAYOUTS[layout]
    for name, content in files.items():
        project.write(name, content)
    classes = "classes: {0: O, 1: B-PER, 2: I-PER, 3: B-LOC}\n" if "numbers" in layout else ""
    project.manifest(f"task: tagging\n{classes}predictions: [{entry}]")
    assert micro_f1(project) == pytest.approx(F1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Ada B-PER B-PER\nleft O\nRome B-LOC O\n", "a.txt:2"),
        (
            "a.jsonl",
            records(labels=[["O", "O"]] * 2, preds=[["O"]] * 2),
            "2 tags here, and the prediction 1",
        ),
        ("a.jsonl", records(labels=[[0, 1]] * 2, preds=[[0, 1]] * 2), "classes: {0: O"),
    ],
)
def test_bad_tags_are_refused_with_their_place(project, name, content, message):
    project.write(name, content)
    project.manifest(f"task: tagging\npredictions: [{{file: {name}}}]")
    result = project.run("metrics")
    assert result.exit_code == 2 and message in " ".join(result.stderr.split())


def test_parts_of_speech_are_scored_token_by_token(project):
    project.write("a.txt", "big ADJ ADJ\nred ADJ NOUN\nbus NOUN NOUN\n, , ,\n")
    project.manifest("task: tagging\npredictions: [{file: a.txt}]")
    assert micro_f1(project) == 3 / 4


def test_tokens_with_no_sentences_keep_their_spans_and_can_be_compared(project):
    truth, first = ([[tag for row in side for tag in row]] for side in tagged(0, "BI"))
    second = [["I-PER" if place % 20 in (0, 19) else tag for place, tag in enumerate(first[0])]]
    words = [["word"] * len(truth[0])]
    project.write("a.txt", conll(words, truth, first))
    project.write("b.txt", conll(words, truth, second))
    project.manifest("task: tagging\npredictions: [{file: a.txt}, {file: b.txt}]")
    assert micro_f1(project) == pytest.approx(f1_score(truth, first))
    gap = f1_score(truth, first) - f1_score(truth, second)
    assert f"a difference of {gap:.3f}" in " ".join(project.run("compare", "a", "b").stdout.split())


@pytest.mark.parametrize("options", [{}, {"mode": "strict", "scheme": IOB2}])
def test_seqevals_report_is_verified_with_no_manifest(project, options):
    truth, prediction = tagged(1, "BI")
    words = [[f"w{place}" for place in range(len(row))] for row in truth]
    project.write("output.txt", conll(words, truth, prediction))
    report = classification_report(truth, prediction, digits=4, **options)
    project.write("README.md", f"# Results\n\n```\n{report}```\n")
    audit = project.check()
    assert [claim["verdict"] for claim in audit["claims"]] == ["verified"] * 24
    assert "unnamed-variant" not in {finding["rule"] for finding in audit["findings"]}


def test_the_write_up_and_the_review_show_the_wrong_entities(project):
    project.write("a.txt", conll(WORDS, TRUTH, PREDICTED))
    project.manifest("task: tagging\npredictions: [{file: a.txt}]")
    project.run("review", ".", "--output", "review")
    pages = "".join(page.read_text() for page in project.folder.glob("review/**/*.html"))
    for shown in (project.run("writeup").stdout, pages):
        assert "PER “Ada Byron”" in shown and "PER “Hello”" in shown and "Rome" not in shown
