"""One report, rendered to every format by real tools, gives the same claims and verdicts."""

import subprocess
import sys

import pytest

from tests.documents.files import pdf
from tests.support import confusion_table, tool

# With TP 40, FN 10, FP 30 and TN 920, recall is 0.8, precision 4/7, F1 2/3 and accuracy 0.96.
REPORT = """
    # Results

    On the test set, which was drawn from the same three factories as all the other data
    and labelled by the same people, the recall of the forest is **0.80** and its
    specificity is 96.8%. Its macro-F1 is 0.96.

    - Balanced accuracy: 0.884
    - Validation accuracy: 0.99

    # Comparison

    | Model  | Accuracy | Precision |
    |--------|---------:|----------:|
    | Forest |    0.960 |     0.571 |
    | Ridge  |    0.900 |     0.300 |

    # Each class

    ```
                precision  recall  f1-score  support

    legitimate       0.99    0.97      0.98      950
         fraud       0.57    0.80      0.77       50
    ```
"""
EXPECTED = [
    ("0.80", "recall", "verified"),
    ("96.8%", "specificity", "verified"),
    ("0.96", "f1", "mismatch"),
    ("0.884", "balanced_accuracy", "verified"),
    ("0.99", "accuracy", "unchecked"),
    ("0.960", "accuracy", "verified"),
    ("0.571", "precision", "verified"),
    ("0.900", "accuracy", "unchecked"),
    ("0.300", "precision", "unchecked"),
    ("0.99", "precision", "verified"),
    ("0.97", "recall", "verified"),
    ("0.98", "f1", "verified"),
    ("0.57", "precision", "verified"),
    ("0.80", "recall", "verified"),
    ("0.77", "f1", "mismatch"),
]


def pandoc(name, *options):
    command = [tool("pandoc"), "report.md", "--standalone", "--output", name, *options]
    subprocess.run(command, check=True, capture_output=True)
    return name


def pdflatex():
    command = [tool("pdflatex"), "-interaction=batchmode", pandoc("latex.tex")]
    for _ in range(2):  # a longtable finds its widths on the second run
        subprocess.run(command, check=True, capture_output=True)
    return "latex.pdf"


def libreoffice(project, name):
    profile = f"-env:UserInstallation={project.folder.as_uri()}/profile"
    command = [tool("soffice"), profile, "--headless", "--convert-to", "pdf", pandoc(name)]
    subprocess.run(command, check=True, capture_output=True)
    return "office.pdf"


RENDERINGS = {
    "Markdown": lambda project: "report.md",
    "HTML": lambda project: pandoc("a.html"),
    "LaTeX": lambda project: pandoc("a.tex"),
    "Word": lambda project: pandoc("a.docx"),
    "PowerPoint": lambda project: pandoc("a.pptx"),
    "notebook": lambda project: pandoc("a.ipynb"),
    "text": lambda project: pandoc("a.txt", "--to", "plain"),
    "reStructuredText": lambda project: pandoc("a.rst"),
    "PDF from pdflatex": lambda project: pdflatex(),
    "PDF from Writer": lambda project: libreoffice(project, "office.docx"),
    "PDF from Impress": lambda project: libreoffice(project, "office.pptx"),
}


@pytest.mark.parametrize("rendering", RENDERINGS)
def test_every_format_gives_the_same_claims_and_verdicts(project, rendering):
    project.write("report.md", REPORT)
    project.write("test.csv", confusion_table())
    project.manifest(f"""
        task: binary
        positive: 1
        classes: {{0: legitimate, 1: fraud}}
        threshold: 0.5
        predictions: [{{model: Forest, file: test.csv}}]
        reports: [{RENDERINGS[rendering](project)}]
    """)
    claims = [claim for claim in project.check()["claims"] if claim["kind"] == "metric"]
    assert [(claim["text"], claim["metric"], claim["verdict"]) for claim in claims] == EXPECTED

    # A lock finds them again once text is put before them, with the predictions gone.
    project.run("lock")
    (project.folder / "test.csv").unlink()
    project.write("report.md", "    # Aims\n\n    We sort parts by machine.\n" + REPORT)
    RENDERINGS[rendering](project)
    result = project.check()
    found = [claim["verdict"] for claim in result["claims"] if claim["kind"] == "metric"]
    assert found == [verdict.replace("verified", "logged") for *_, verdict in EXPECTED]
    assert "outdated-lock" not in {finding["rule"] for finding in result["findings"]}


@pytest.mark.parametrize(
    ("name", "content", "loaded"),
    [("a.md", "Recall is 0.91.", ["markdown_it"]), ("a.pdf", pdf([]), ["pypdfium2"])],
    ids=["Markdown", "PDF"],
)
def test_only_the_library_of_the_format_is_imported(project, name, content, loaded):
    project.write(name, content)
    libraries = {"markdown_it", "pypdfium2", "docx", "pptx", "pylatexenc", "pandas", "lxml"}
    program = (
        "import sys; from metricaudit.core.source import Source;"
        "from metricaudit.documents.read import read_document;"
        f"read_document(Source.at({name!r})); print(*{libraries} & sys.modules.keys())"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.split() == loaded, result.stderr
