import pytest

from tests.claims.reading import values
from tests.documents.files import lines, pdf


@pytest.mark.parametrize(
    ("line", "in_pdf"),
    [
        ("MAE = 1", []),
        ("MAE = 1.5", ["1.5"]),
        ("The fit is poor, with MAE = 2 in all.", ["2"]),
        ("Methods TPR FPR Acc .872 .055 .885 .928", []),
    ],
)
def test_pieces_of_formulas_and_tables_are_no_results(project, line, in_pdf):
    project.write("report.pdf", pdf(lines(line)))
    assert [claim["text"] for claim in project.check("report.pdf")["claims"]] == in_pdf


def test_typed_text_is_no_debris():
    assert values("MAE = 1") == "mae 1"


@pytest.mark.parametrize("setting", ["α ∈ {0.5, 0.1}", "ϵ: 0.2, 0.3", "λ ≤ 0.3"])
def test_the_values_of_a_symbol_are_no_results(setting):
    assert values(f"The recall is 0.8. We also tried {setting}.") == "recall 0.8"


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("The error rate is shown for ρ2 = 0.10.", ""),
        ("The MSE is 0.101 with a standard error of 0.043.", "mse 0.101"),
        ("The MSE is 0.290 (SE: 0.112).", "mse 0.290"),
        ("The recall is 80% when we train with a larger MR of 30%.", "recall 80%"),
        ("It improves the recall by 4.4% (3.0-5.5% at 95% CI).", ""),
    ],
)
def test_another_quantity_is_no_value_of_the_last_metric(text, results):
    assert values(text) == results
