import pytest

from tests.claims.reading import claims
from tests.claims.tables.test_tables import table

MATRIX = table("|Predicted cat|Predicted dog", "Actual cat|512|55", "Actual dog|22|151")


def wrong_totals(text):
    counts = claims(text, kind="count")
    return [(claim.number.text, sum(claim.parts)) for claim in counts if claim.parts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The corpus has 5,572 messages (747 spam, 4,852 ham).", [("5,572", 5599)]),
        ("The corpus has 5,572 messages (747 spam, 4,825 ham).", []),
        (
            "Of 900 scans, 600 are training, 100 validation and 150 test scans.",
            [("900", 850)],
        ),
        (
            "Of 900 patients, 600 scans are for training, 100 for validation and 150 for testing.",
            [],
        ),
        ("We use 900 images: 600 for training and 200 for testing.", []),
        ("The study has 120 patients (60 female, 45 diabetic).", []),
        ("It has 242 cases (119 malignant) with 119 lesions.", []),
        (f"The test set has 640 images.\n\n{MATRIX}", [("640", 740)]),
        (f"The test set has 740 images.\n\n{MATRIX}", []),
        (f"The training set has 640 images.\n\n{MATRIX}", []),
        ("On the test set (N=640):\n\n- TP: 512, TN: 151\n- FP: 22, FN: 55", [("640", 740)]),
    ],
)
def test_a_stated_size_against_its_parts(text, expected):
    assert wrong_totals(text) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            ["Class|A|B|Total", "x|70|30|100", "y|35|15|55", "Total|105|45|150"],
            [("55", 50)],
        ),
        (["Class|A|B|Total", "x|70|30|100", "y|35|15|50"], []),
        (["Set|Classes|Total|A|B", "x|10|100|70|30", "y|4|50|35|15"], []),
        (
            ["Split|Images", "Train|700", "Validation|100", "Test|150", "Total|1000"],
            [("1000", 950)],
        ),
        (["Tag|Images", "sky|700", "sea|400", "Total|1000"], []),  # an image may have both
    ],
)
def test_a_total_that_departs_from_its_table(rows, expected):
    assert wrong_totals(table(*rows)) == expected
