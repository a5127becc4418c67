import pytest

from metricaudit.tasks.plain_words import out_of


@pytest.mark.parametrize(
    ("share", "words"),
    [
        (0, "none"),
        (1, "all"),
        (40 / 50, "8 of 10"),
        (40 / 70, "about 6 of 10"),
        (0.97, "97 of 100"),
        (0.9996, "9,996 of 10,000"),
        (1 / 300, "about 3 of 1,000"),
    ],
)
def test_a_share_never_rounds_to_none_or_all(share, words):
    assert out_of(share) == words
