import pytest

from tests.verify.report.papers import blamed, table

MAIN = table(
    """Model | Accuracy | BLEU | Recall
    LSTM | 71.25 | 24.31 | 60.12
    Transformer | 78.40 | 27.86 | 66.53
    FastNet (ours) | 82.17 | 29.45 | 69.08""",
    "Results on WMT.",
)


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("FastNet reaches an accuracy of 82.71%.", ["82.71%"]),
        ("We obtain a BLEU score of 29.54 on WMT.", ["29.54"]),
        ("Our method achieves 83.2% accuracy.", ["83.2%"]),
        ("The Transformer has a recall of 0.6563.", ["0.6563"]),
        ("FastNet scores 82.17, 29.45 and 69.80.", ["69.80"]),
        ("FastNet leads (69.08%), then the Transformer (66.53%) and LSTM (59.98%).", ["59.98%"]),
        ("FastNet achieves a recall of 82.17%.", ["82.17%"]),
        ("The LSTM reaches an accuracy of 78.40%.", ["78.40%"]),
        ("FastNet reaches an accuracy of 82.2%.", []),
        ("FastNet reaches an accuracy of 82.18%.", []),
        ("On rare words, FastNet reaches an accuracy of 81.53%.", []),
        ("FastNet reaches a validation accuracy of 82.71%.", []),
        ("Without pretraining, our accuracy is 80.93%.", []),
        (r"Smith et al. \cite{a} report an accuracy of 82.71%.", []),
        ("FastNet uses 82.71% of the memory.", []),
        ("FastNet beats the LSTM, whose accuracy is 71.25%.", []),
        ("FastNet is better than the baseline, which has an accuracy of 71.25%.", []),
    ],
)
def test_a_sentence_gives_a_cell_its_own_value(project, sentence, wrong):
    assert blamed(project, sentence, MAIN) == wrong


@pytest.mark.parametrize(
    ("rows", "wrong"),
    [
        ("Variant | Accuracy | BLEU | Recall\nFastNet | 82.17 | 29.54 | 69.08", ["29.54"]),
        (
            """Metric | FastNet | Half
            Accuracy | 82.17 | 80.0
            BLEU | 29.54 | 28.0
            Recall | 69.08 | 66.0""",
            ["29.54"],
        ),
        ("Variant | Accuracy | BLEU | Recall\nFastNet | 82.2 | 29.5 | 69.1", []),
        ("Variant | Accuracy | BLEU | Recall\nFastNet | 81.03 | 29.54 | 68.11", []),
        ("Variant | Accuracy | BLEU | Recall\nNo dropout | 82.17 | 29.54 | 68.11", []),
    ],
)
def test_a_row_that_two_tables_share_agrees(project, rows, wrong):
    assert blamed(project, MAIN, table(rows, "Ablation.")) == wrong
